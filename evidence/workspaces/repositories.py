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
    questions = ("--absolute-git-dir", "--git-common-dir", "--show-object-format")
    answers = ask(root, "rev-parse", *questions).decode(errors="surrogateescape")
    own, common, hashing = answers.split("\n")[:3]
    twin = folder / ".git"
    for name in ("objects/info", "refs", "info"):
        (twin / name).mkdir(parents=True)
    (twin / "objects/info/alternates").write_text("../borrowed\n")
    (twin / "config").write_text(_config(hashing))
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


def _config(hashing: str) -> str:
    if hashing == "sha1":
        return "[core]\nrepositoryFormatVersion = 0\n"
    return f"[core]\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = {hashing}\n"


def _head(root: Path) -> bytes:
    try:
        return b"ref: " + ask(root, "symbolic-ref", "HEAD")
    except GitError:
        return ask(root, "rev-parse", "HEAD")
