"""Where a project's copies lie: at a path that needs no quotes, since many scripts use none.

That is `copies` in its state folder, or else `copies` is a link to a private folder elsewhere.
"""

import os
import re
import stat
from contextlib import suppress
from pathlib import Path

from ...core.hashes import path_key
from ...core.project import Project, make_private
from .checkout import remove

_NEEDS_QUOTES = re.compile(r"[^\w./+@-]+")
# A sandboxed agent may write /tmp, so that comes last.
_SHARED_FOLDERS = ("/var/tmp", "/tmp")


def is_plain(path: Path) -> bool:
    return not _NEEDS_QUOTES.search(str(path))


def plain_name(name: str) -> str:
    return _NEEDS_QUOTES.sub("-", name)


def copies_folder(project: Project) -> Path:
    """Its real path. It is made on first use, and again if a cleaner has removed it."""
    entry = project.folder().resolve() / "copies"
    if entry.is_symlink():
        if not _is_ours(entry):
            return entry.resolve()  # the user has moved the copies to another disk
        folder = entry.readlink()
        if folder.name == path_key(entry) and _is_private(folder.parent):
            return make_private(folder)
        entry.unlink()
    if is_plain(entry) or not (shelf := _private_shelf()):
        return make_private(entry)
    remove(entry)  # an earlier release kept them here
    _remove_orphans(shelf)
    folder = shelf / path_key(entry)
    remove(_owner_of(folder))
    _owner_of(folder).symlink_to(entry)
    entry.symlink_to(folder)
    return make_private(folder)


def remove_copies(project: Project) -> None:
    entry = project.state.resolve() / "copies"
    if _is_ours(entry):
        folder = entry.readlink()
        if folder.name == path_key(entry) and _is_private(folder.parent):
            remove(folder)
            remove(_owner_of(folder))
    remove(entry)


def set_copies_aside(project: Project) -> Path:
    """Quicker than removing them. Returns the folder that is then to be removed."""
    folder = project.state / "copies"
    copies = list(folder.iterdir())
    aside = make_private(folder / f"unwanted-{os.urandom(4).hex()}")
    for each in copies:
        each.rename(aside / each.name)
    return aside


def _is_ours(entry: Path) -> bool:
    """Whether it is a link that we made, here or where the state folder was before a move."""
    return entry.is_symlink() and bool(
        re.search(r"/(?:holdsup/copies|holdsup-copies-\d+)/[0-9a-f]{12}$", str(entry.readlink()))
    )


def _owner_of(folder: Path) -> Path:
    """A link back to the state folder, which shows whether the copies are still wanted."""
    return folder.with_suffix(".owner")


def _private_shelf() -> Path | None:
    import platformdirs

    shared = (Path(each).resolve() / f"holdsup-copies-{os.getuid()}" for each in _SHARED_FOLDERS)
    for shelf in (platformdirs.user_cache_path().resolve() / "holdsup/copies", *shared):
        with suppress(OSError):
            if is_plain(shelf) and _is_private(make_private(shelf)):
                return shelf
    return None


def _is_private(folder: Path) -> bool:
    """In a shared folder, somebody else may have taken the name first."""
    try:
        status = folder.lstat()
    except OSError:
        return False
    is_ours = stat.S_ISDIR(status.st_mode) and status.st_uid == os.getuid()
    return is_ours and not status.st_mode & 0o077 and os.access(folder, os.W_OK)


def _remove_orphans(shelf: Path) -> None:
    """No prune will reach the copies of a state folder that was deleted."""
    for owner in shelf.glob("*.owner"):
        with suppress(OSError):
            if not owner.readlink().parent.exists():
                remove(owner.with_suffix(""))
                owner.unlink()
