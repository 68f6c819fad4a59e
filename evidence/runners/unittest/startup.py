"""Runs as `sitecustomize` in the project's Python: records each unittest test's outcome."""

import json
import os
import sys
import unittest
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent
# Set while a suite runs, so that a run inside a test, here or in a child, is not recorded.
RUNNING = "HOLDSUP_UNITTEST_RUNNING"

run_suite = unittest.TextTestRunner.run
add_success = unittest.TextTestResult.addSuccess


def note_success(result: Any, test: Any) -> None:
    result.__dict__.setdefault("holdsup_passed", []).append(test.id())
    add_success(result, test)


def describe(test: Any, outcome: str, output: str = "") -> "list[str | None]":
    name = getattr(test, "test_case", test).id()  # a subtest counts as its test
    if name.startswith("unittest.loader.") and outcome == "failed":
        return [name.split(".", 3)[-1], None, output]
    return [name, outcome, output]


def run_and_record(runner: Any, suite: Any) -> Any:
    if RUNNING in os.environ:
        return run_suite(runner, suite)
    report = FOLDER / f"unittest-{os.getpid()}-{id(suite)}.report"
    report.touch()
    os.environ[RUNNING] = "1"
    try:
        result: Any = run_suite(runner, suite)
    finally:
        os.environ.pop(RUNNING, None)
    cases = [[name, "passed", ""] for name in getattr(result, "holdsup_passed", ())]
    cases += [describe(test, "skipped") for test, _ in result.skipped + result.expectedFailures]
    cases += [describe(test, "failed", text) for test, text in result.failures + result.errors]
    cases += [describe(test, "failed", "unexpected success") for test in result.unexpectedSuccesses]
    report.write_text(json.dumps({"cases": cases, "unreached": 0}))
    return result


def run_hidden_sitecustomize() -> None:
    later = sys.path[sys.path.index(str(FOLDER)) + 1 :]
    spec = PathFinder.find_spec("sitecustomize", later)
    if spec and spec.loader:
        spec.loader.exec_module(module_from_spec(spec))


if __name__ == "sitecustomize":
    patched: Any = unittest
    patched.TextTestRunner.run = run_and_record
    patched.TextTestResult.addSuccess = note_success
    is_asked = (FOLDER / "holdsup_unittest_watching.py").exists() and RUNNING not in os.environ
    if is_asked and hasattr(sys, "addaudithook"):
        import_module("holdsup_unittest_watching").install()
    run_hidden_sitecustomize()
