"""A `.git` of the copy's own, for tests that ask git. It borrows the user's objects."""

import shutil
from contextlib import suppress
from pathlib import Path

from ..snapshots.repository import ask, is_repository
from ..snapshots.store import GitError

BORROWED = ".git/borrowed"  # where the user's objects are to be mounted or linked


def make_repository(root: Path, folder: Path) -> Path | None:
    """Copy HEAD, refs and index, but no hook, remote or credential. Returns the objects' folder."""
    if not is_repository(root):
        return None
    places = ("--absolute-git-dir", "--git-common-dir", "--show-object-format")
    own, common, hashing = (
        ask(root, "rev-parse", *places).decode(errors="surrogateescape").split("\n")[:3]
    )
    twin = folder / ".git"
    for name in ("objects/info", "refs", "info"):
        (twin / name).mkdir(parents=True)
    (twin / "objects/info/alternates").write_text("../borrowed\n")
    extension = "" if hashing == "sha1" else f"[extensions]\nobjectFormat = {hashing}\n"
    version = f"[core]\nrepositoryFormatVersion = {int(bool(extension))}\n"
    (twin / "config").write_text(version + extension)
    (twin / "packed-refs").write_bytes(
        ask(root, "for-each-ref", "--format=%(objectname) %(refname)")
    )
    (twin / "HEAD").write_bytes(_head(root))
    shared = (root / common).resolve()
    for source in (Path(own, "index"), *Path(own).glob("sharedindex.*"), shared / "shallow"):
        with suppress(FileNotFoundError):
            shutil.copy2(source, twin)
    with suppress(FileNotFoundError):
        shutil.copy(shared / "info/exclude", twin / "info")
    return shared / "objects"


def _head(root: Path) -> bytes:
    try:
        return b"ref: " + ask(root, "symbolic-ref", "HEAD")
    except GitError:
        return ask(root, "rev-parse", "HEAD")
