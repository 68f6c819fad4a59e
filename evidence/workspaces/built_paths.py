"""Notice an ignored file whose twin still names the live tree, as a built program may."""

import os
import re
from array import array
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ...core.project import replace_file
from ..languages.environments import Ignored, Kind
from ..layout import is_prose
from .mirror import entries_of

_MOST_BYTES = 1 << 30
_CHUNK_BYTES = 1 << 20
_PATH_BYTES = 1024
_NATIVE = re.compile(r"\.(so(\.\d+)*|dylib)$")


class Unturned(NamedTuple):
    """A file whose twin holds the same bytes."""

    source: str
    ignored: Ignored
    status: os.stat_result


class BuiltPaths:
    """Reads each file once: those that name nothing are remembered from run to run."""

    def __init__(self, root: Path, memory: Path) -> None:
        self._root = root
        self._memory = memory
        self._leads_there: dict[bytes, bool] = {}

    def danger_in(self, files: list[Unturned]) -> str | None:
        """Why one of these may lead a check to the live tree."""
        known = self._recall()
        clean: set[int] = set()
        danger = None
        room = _MOST_BYTES
        for file in filter(_may_steer_a_write, files):
            status = file.status
            room -= status.st_size
            if room < 0:
                danger = (
                    f"{_name(file)} was not searched for your project folder's path, "
                    "since there is too much to search"
                )
                break
            state = hash((status.st_ino, status.st_size, status.st_ctime_ns))
            if state not in known and self._is_named_in(file.source):
                danger = f"{_name(file)} names your project folder by its absolute path"
                break
            clean.add(state)
        if not clean <= known:
            with suppress(OSError):
                replace_file(self._memory, array("q", clean).tobytes(), 0o600)
        return danger

    def _recall(self) -> set[int]:
        try:
            return set(array("q", self._memory.read_bytes()))
        except (OSError, ValueError):
            return set()

    def _is_named_in(self, path: str) -> bool:
        with suppress(OSError), open(path, "rb", buffering=0) as file:  # noqa: PTH123
            text = b""
            while chunk := file.read(_CHUNK_BYTES):
                text = text[-_PATH_BYTES:] + chunk
                ends = (found.end() for found in self._last_name.finditer(text))
                if any(self._ends_in_root(text[max(end - _PATH_BYTES, 0) : end]) for end in ends):
                    return True
        return False

    def _ends_in_root(self, text: bytes) -> bool:
        """Compilers pack strings end to end, so any slash may start the path."""
        text = text[max(map(text.rfind, b"\0\n\"'`")) + 1 :]
        for slash in re.finditer(b"/", text):
            path = text[slash.start() :]
            if path not in self._leads_there:
                self._leads_there[path] = False
                with suppress(OSError):
                    self._leads_there[path] = self._root.samefile(os.fsdecode(path))
            if self._leads_there[path]:
                return True
        return False

    @cached_property
    def _last_name(self) -> re.Pattern[bytes]:
        """The root's own name, where it may end a path to the root."""
        name = re.escape(f"/{self._root.name}")
        if len(self._root.parts) > 2:
            rest = rf"(?:(?<={re.escape(str(self._root))})|(?![\w.-]))"
        else:  # a path as short as `/app` is as likely to be a URL's
            tops = "|".join(re.escape(entry.name) for entry in entries_of(str(self._root)))
            rest = rf"(?=\x00|/(?:{tops}))"
        return re.compile(os.fsencode(name + rest))


def _may_steer_a_write(file: Unturned) -> bool:
    """Installers note the project's path in nearly every environment, and never write by it."""
    if file.ignored.kind is Kind.ENVIRONMENT:  # its interpreter's own writes are watched
        return bool(file.status.st_mode & 0o100 or _NATIVE.search(file.source))
    if file.ignored.kind is Kind.PACKAGES:
        return file.source.rindex("/") > len(str(file.ignored.source))
    return not is_prose(file.source)


def _name(file: Unturned) -> str:
    return file.ignored.path + file.source.removeprefix(str(file.ignored.source))
