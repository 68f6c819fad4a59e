"""Runs inside the project's Python, on any Python 3: writes down how an exam's tests fare."""

import json
import os
import sys
import time
import traceback
from typing import Any

# ruff: noqa: PTH100, PTH112, PTH118, PTH120, PTH123 (a test may have replaced parts of pathlib)

FOLDER = os.path.dirname(os.path.abspath(__file__))
START = os.path.realpath(".")

with open(os.path.join(FOLDER, "exam.json"), encoding="utf-8") as options:
    OPTIONS = json.load(options)

FILES: "list[str]" = [os.path.normpath(each) for each in OPTIONS["files"]]
EXAM: "dict[str, str]" = {os.path.realpath(each): each for each in OPTIONS["exam"]}
_EVENTS = os.open(os.path.join(FOLDER, "events.jsonl"), os.O_WRONLY | os.O_CREAT | os.O_APPEND)
_LIBRARY = os.path.dirname(os.__file__)
_write, _dumps, _now, _real = os.write, json.dumps, time.time, os.path.realpath


def say(path: str, names: "list[str]", state: str, **more: Any) -> None:
    event = {"path": path, "names": names, "state": state, "time": _now(), **more}
    _write(_EVENTS, _dumps(event).encode() + b"\n")


def in_exam(file: str) -> "str | None":
    return EXAM.get(_real(os.path.join(START, file)))


def place_of(function: Any, path: str, names: "list[str]") -> "tuple[str, list[str], int]":
    """Where a test is written, which for an inherited one is not where it was collected."""
    for _ in range(20):
        function = getattr(function, "__wrapped__", function)
    code = getattr(function, "__code__", None)
    home = in_exam(code.co_filename) if code else None
    if code is None or home is None or "<" in function.__qualname__:
        return path, names, 0
    return home, function.__qualname__.split("."), code.co_firstlineno


def own_error(error: "BaseException | None") -> str:
    """Its message, unless it was raised inside the project's code."""
    while error is not None:
        files = [frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__)]
        files = [each for each in files if not _is_a_helper(each)]
        if files and in_exam(files[-1]):
            return f"{type(error).__name__}: {error}"
        if files:
            return ""
        error = error.__cause__ or error.__context__  # a runner has wrapped it
    return ""


def _is_a_helper(file: str) -> bool:
    """Importing and mocking are done on behalf of the caller."""
    is_installed = "-packages/" in file
    is_of_a_runner = is_installed and any(f"/{each}" in file for each in ("_pytest", "pluggy"))
    return (
        file.startswith(("<", FOLDER))
        or is_of_a_runner
        or (is_installed and "mock" in file)
        or (file.startswith(_LIBRARY) and not is_installed)
    )


def add_usual_folders() -> None:
    """Last on the path, for a project whose settings were not written for an exam's place."""
    for folder in (START, os.path.join(START, "src")):
        if os.path.isdir(folder) and folder not in sys.path:
            sys.path.append(folder)
