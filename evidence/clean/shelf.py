"""The environments that are kept for a repository, each in a folder named by its digest.

Only one that has its mark is whole. Whoever makes, uses or removes one holds the repository's turn
to run.
"""

import hashlib
import json
import platform
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...core.disk import size_on_disk
from ...core.project import Project, make_private, write_private
from ...core.records import Tool
from ...core.worktrees import Repository
from ..languages.environments import environments
from ..languages.installing import Installation
from ..snapshots.checkout import remove
from ..source import Source
from ..workspaces.mirror import entries_of

FOLDER = "environments/v1"
_MARK = "ready"
_MOST_KEPT = 16


class Kept(NamedTuple):
    used: float  # seconds since the epoch; 0 for one that was never finished
    size: int
    folder: Path


def digest_of(installation: Installation, tools: Sequence[Tool], source: Source) -> str:
    """It does not depend on where the project lies, so two machines can compare it."""
    files = {
        path: hashlib.sha256(source.snapshots.read(source.digest, path) or b"").hexdigest()
        for path in sorted(installation.files)
    }
    system = [platform.system(), platform.machine()]
    versions = [[tool.name, tool.version] for tool in tools]
    parts = [installation.tool, installation.folder, installation.key(), files, versions, system]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def folder_for(project: Project, digest: str, *, isolated: bool) -> Path:
    """An isolated build has seen less of the machine, so neither stands in for the other."""
    shelf = make_private(Repository.of(project).state / FOLDER).resolve()
    return shelf / (digest[:24] + ("-isolated" if isolated else ""))


def is_whole(folder: Path) -> bool:
    return (folder / _MARK).is_file()


def mark_as_whole(folder: Path) -> None:
    write_private(folder / _MARK, b"%d\n" % size_on_disk(folder))


def unmark_if_written(folder: Path, parts: Iterable[str]) -> None:
    """An environment is made anew if one of these has changed since it was taken into use."""
    pending = [str(folder / part) for part in parts]
    copyings = [environment.copying for environment in environments()]
    with suppress(FileNotFoundError):
        used = (folder / _MARK).stat().st_mtime_ns
        while pending:
            for entry in entries_of(pending.pop()):
                if entry.is_dir(follow_symlinks=False):
                    if any(each.is_own_cache(entry.path) for each in copyings):
                        continue
                    pending.append(entry.path)
                if entry.stat(follow_symlinks=False).st_mtime_ns > used:
                    (folder / _MARK).unlink()
                    return


def mark_as_used(folder: Path) -> None:
    (folder / _MARK).touch()


def discard(folder: Path) -> None:
    """The mark goes first, so that a kill leaves nothing that looks whole."""
    (folder / _MARK).unlink(missing_ok=True)
    remove(folder)


def make_room_beside(folder: Path) -> None:
    """Each edit of a lock file adds one, and a day of those must not wait for `prune`."""
    kept = sorted(_kept_in(folder.parent), reverse=True)
    for number, each in enumerate(kept, start=1):
        if number >= _MOST_KEPT or not each.used:
            discard(each.folder)


def kept_for(state: Path) -> list[Kept]:
    """The least recently used first."""
    return sorted(_kept_in(state / FOLDER))


def _kept_in(shelf: Path) -> Iterator[Kept]:
    for folder in shelf.glob("*"):
        kept = None
        with suppress(OSError, ValueError):
            mark = folder / _MARK
            kept = Kept(mark.stat().st_mtime, int(mark.read_bytes()), folder)
        yield kept or Kept(0, size_on_disk(folder), folder)
