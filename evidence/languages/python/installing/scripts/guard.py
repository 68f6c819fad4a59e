"""Runs pip or Poetry so that it fetches, and starts no build.

    guard.py pip|poetry FOLDER_WITH_THE_TOOL FOLDER_FOR_WHAT_IS_CAUGHT ARGUMENTS...

Both run a package's code only in another process, so an audit hook decides which may start.
"""

from __future__ import annotations

import os
import runpy
import shutil
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

REFUSAL = "holdsup starts no build during a fetch"


def _guard(tool: str, caught: Path) -> None:
    own = (sys.executable, os.environ.get("VIRTUAL_ENV", "") + "/bin/python")

    def notice(event: str, args: tuple[Any, ...]) -> None:
        if event != "subprocess.Popen":
            return
        words, folder = [os.fsdecode(word) for word in args[1]], args[2]
        if folder and tool == "pip":  # it has unpacked a source, which is built later and offline
            shutil.copytree(folder, caught / "source", symlinks=True)
            os._exit(0)
        is_a_question = words[0] in own and words[1:2] in (["-I"], ["-sS"], ["-W"])
        is_a_question = is_a_question and "-m" not in words
        if folder or not (is_a_question or Path(words[0]).name == "keyring"):
            raise FileNotFoundError(f"{REFUSAL}: {words[0]}")

    sys.addaudithook(notice)


def _only_download(caught: Path) -> None:
    """Poetry has no command for this. Where its code has moved, this fails before it starts."""

    def leave_unbuilt(_: object, archive: Path, *_args: object, **_options: object) -> Path:
        return archive

    def put_aside(_: object, archive: Path) -> None:
        shutil.copy(archive, caught)

    chef = import_module("poetry.installation.chef").Chef
    installer = import_module("poetry.installation.wheel_installer").WheelInstaller
    if not (hasattr(chef, "prepare") and hasattr(installer, "install")):
        sys.exit("error: --clean does not know this version of Poetry")
    chef.prepare, installer.install = leave_unbuilt, put_aside


def main(tool: str, home: str, caught: str, *arguments: str) -> None:
    sys.path += filter(None, [home])
    if tool == "poetry":
        _only_download(Path(caught))
    _guard(tool, Path(caught))
    sys.argv = [tool, *arguments]
    runpy.run_module(tool, run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
