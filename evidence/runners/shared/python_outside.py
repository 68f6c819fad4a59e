"""Runs inside the project's Python, 3.8 or newer: what a test does outside its process."""

from __future__ import annotations

import os
import sys
import tempfile
from typing import Any

# ruff: noqa: PTH100, PTH112 (a test may have put a fake in pathlib's place)

_STARTS_SOMETHING = {
    "subprocess.Popen", "os.system", "os.posix_spawn", "os.fork", "os.forkpty", "socket.connect",
}  # fmt: skip
# By event, how many of its first arguments are paths that it changes.
_CHANGES_FILES = {
    "open": 1, "os.remove": 1, "os.rename": 2, "os.link": 2, "os.symlink": 2, "os.mkdir": 1,
    "os.truncate": 1, "shutil.rmtree": 1, "sqlite3.connect": 1,
}  # fmt: skip
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT


class Outside:
    """Notices what is done outside the process, apart from in temporary folders of its own."""

    def __init__(self) -> None:
        self.is_on = False
        self.trace: str | None = None
        self.own: list[str] = []
        self._is_hooked = False
        tempfile.gettempdir()  # whose first call tries to write there

    def start(self) -> None:
        self.own = []
        self.is_on = True
        if not self._is_hooked:
            self._is_hooked = True
            sys.addaudithook(self._notice)

    def _notice(self, event: str, args: Any) -> None:
        if not self.is_on or self.trace:
            return
        if event in _STARTS_SOMETHING:
            self.trace = event
        elif event in ("tempfile.mkstemp", "tempfile.mkdtemp"):
            self.own.append(os.path.abspath(os.fsdecode(args[0])))
        elif event in _CHANGES_FILES and (event != "open" or args[2] & _WRITING):
            if event == "os.remove" and args[1] != -1:
                return  # a step of `rmtree`, whose top was noticed
            for path in args[: _CHANGES_FILES[event]]:
                if not isinstance(path, int):
                    self._changed(event, os.fsdecode(path))

    def _changed(self, event: str, given: str) -> None:
        path = os.path.abspath(given)
        if given in (os.devnull, ":memory:") or "__pycache__" in path or path.endswith(".pyc"):
            return
        if event in ("os.mkdir", "open") and os.path.isdir(path):
            return  # opening a folder is how a temporary file is made
        if not any(f"{path}/".startswith(f"{own}/") for own in self.own):
            self.trace = f"the file {path}"
