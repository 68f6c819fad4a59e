"""How much is copied for one run where files cannot be cloned, and what is said past that."""

import os
import re
from collections import Counter
from pathlib import Path

from ...core.errors import HoldsupError
from ...core.text import listing
from ..languages.environments import Kind
from .processes import OnOutput

# Past these, large files are shown read-only if there is a way. A build writes to its old output,
# and Node follows a link to a package back into the live tree, so those two get more.
_QUICK_BYTES = {Kind.BULK: 1 << 30, Kind.ENVIRONMENT: 1 << 30, Kind.OUTPUT: 4 << 30}
_QUICK_FILES = 25_000  # of data, which is copied anew for each run
_SMALL_BYTES = 64 << 10
_MOST_BYTES = 20 << 30
_MOST_FILES = 500_000
_DATABASE = re.compile(r"(?i)\.(db3?|sqlite3?|duckdb)([-.](wal|shm|journal))?$")
_DENIED = re.compile(
    rb"(?i)read-only|readonly ?(database|file)|permission ?denied|not permitted"
    rb"|unable to open database|\bE(ROFS|ACCES|PERM)\b"
)
_OVERLAP = 32  # bytes, for words that two chunks of output share

_WAY_OUT = "move it out of the project, or set `in_place = true` for the check"


class TooLarge(HoldsupError):
    def __init__(self, path: str, cause: str) -> None:
        super().__init__(f"no safe copy can be made, since {path} {cause}; {_WAY_OUT}")


class Allowance:
    def __init__(self, folder: Path) -> None:
        disk = os.statvfs(folder)
        free = disk.f_bavail * disk.f_frsize if disk.f_blocks else _MOST_BYTES
        self._room = free * 9 // 10  # the check needs some too
        self._held: Counter[Kind] = Counter()  # bytes, also of twins that an earlier run made
        self._written = 0
        self._files = 0

    def is_quick(self, kind: Kind, source: str, size: int) -> bool:
        if size <= _SMALL_BYTES:
            return True
        if self._written + size > min(self._room, _MOST_BYTES):
            return False
        is_within = self._held[kind] + size <= _QUICK_BYTES.get(kind, _MOST_BYTES)
        return is_within or bool(_DATABASE.search(source))

    def is_quick_to_enter(self, entries: int) -> bool:
        return self._files + entries <= _QUICK_FILES

    def hold(self, kind: Kind, size: int) -> None:
        self._held[kind] += size

    def write(self, path: str, size: int) -> None:
        self._written += size
        if self._written > _MOST_BYTES:
            raise TooLarge(path, f"takes its copy over {_MOST_BYTES >> 30} GB")
        if self._written > self._room:
            raise TooLarge(path, f"needs more than the {self._room >> 20:,} MB that are free")

    def enter(self, path: str, entries: int) -> None:
        self._files += entries
        if self._files > _MOST_FILES:
            raise TooLarge(path, f"takes its copy over {_MOST_FILES:,} ignored files")


class DeniedWrites:
    """Notices a check that may have failed because we kept it from a write."""

    def __init__(self, cause: str | None, on_output: OnOutput) -> None:
        self._cause = cause
        self._on_output = on_output
        self._tail = b""
        self._was_denied = False

    def watch(self, chunk: bytes) -> None:
        if self._cause and not self._was_denied:
            text = self._tail + chunk
            self._was_denied = bool(_DENIED.search(text))
            self._tail = text[-_OVERLAP:]
        self._on_output(chunk)

    def doubt(self) -> str | None:
        return f"a write was denied, and {self._cause}" if self._was_denied else None


def read_only_for_size(paths: list[str]) -> str | None:
    return (
        f"the copy has {listing(paths)} read-only, since that is too large to copy; {_WAY_OUT}"
        if paths
        else None
    )
