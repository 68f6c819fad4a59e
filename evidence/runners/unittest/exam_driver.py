"""Runs as a script in the project's Python, on any Python 3: runs an exam's files with unittest.

With arguments, it hands the tests to that Django script, which sets up their database.
"""

import inspect
import os
import runpy
import sys
import traceback
import unittest
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..shared import python_events as events
else:
    import holdsup_events as events

# ruff: noqa: PTH100, PTH110, PTH118, PTH120, PTH122

PATHS: "dict[str, str]" = {}  # of the exam's modules, by their names


def import_file(path: str) -> Any:
    """Under the name that its packages give it, from the folder above those."""
    top, name = os.path.split(os.path.splitext(os.path.abspath(path))[0])
    while os.path.exists(os.path.join(top, "__init__.py")) and top != events.START:
        top, package = os.path.split(top)
        name = f"{package}.{name}"
    if top not in sys.path:
        sys.path.insert(0, top)
    package = name.rpartition(".")[0]
    if package:
        import_module(package)
    spec: Any = spec_from_file_location(name, os.path.abspath(path))
    module = sys.modules[name] = module_from_spec(spec)
    PATHS[name] = path
    spec.loader.exec_module(module)
    return module


def tests_of(module: Any) -> "list[Any]":
    """Plain functions too, since an exam may be written without a class."""
    tests: list[Any] = []
    members: dict[str, Any] = module.__dict__.copy()
    for name, value in members.items():
        if getattr(value, "__module__", None) != module.__name__:
            continue
        if inspect.isclass(value) and issubclass(value, unittest.TestCase):
            tests += map(value, unittest.TestLoader().getTestCaseNames(value))
        elif name.startswith("test") and is_plain(value):
            tests.append(unittest.FunctionTestCase(value))
    return tests


def is_plain(function: Any) -> bool:
    if not inspect.isfunction(function) or inspect.signature(function).parameters:
        return False
    return not (inspect.iscoroutinefunction(function) or inspect.isgeneratorfunction(function))


def load() -> unittest.TestSuite:
    tests: list[Any] = []
    for path in events.FILES:
        events.say(path, [], "started")
        try:
            tests += tests_of(import_file(path))
        except unittest.SkipTest as skip:
            events.say(path, [], "skipped", output=str(skip))
        except BaseException as error:
            output = traceback.format_exc()
            events.say(path, [], "unloaded", output=output, error=events.own_error(error))
        else:
            events.say(path, [], "left")
    for test in tests:
        say(test, "planned")
    return unittest.TestSuite(tests)


def say(test: Any, state: str, **more: Any) -> None:
    function = getattr(test, "_testFunc", None) or getattr(test, test._testMethodName)
    path = PATHS.get(type(test).__module__) or PATHS[function.__module__]
    path, names, line = events.place_of(function, path, [type(test).__name__, test._testMethodName])
    events.say(path, names, state, line=line, **more)


class Recorder(unittest.TestResult):
    """A test's subtests and its tear-down all count as that test."""

    def __init__(self, *_: Any, **__: Any) -> None:
        super().__init__()
        self.buffer = True
        self.ending: tuple[str, dict[str, str]] | None = None

    def startTest(self, test: Any) -> None:
        super().startTest(test)
        self.ending = None
        say(test, "started")

    def stopTest(self, test: Any) -> None:
        super().stopTest(test)
        if self.ending:
            say(test, self.ending[0], **self.ending[1])
        self.ending = None

    def note(self, test: Any, state: str, output: str = "", error: Any = None) -> None:
        more = {"output": output, "error": events.own_error(error)}
        if not isinstance(test, unittest.TestCase):
            self.note_fixture(test.id(), state, more)
        elif self.ending is None or (state == "failed" and self.ending[0] != "failed"):
            self.ending = state, more

    def note_fixture(self, name: str, state: str, more: "dict[str, str]") -> None:
        """Its name is as in `setUpClass (tests.test_cart.Tax)`."""
        where = name.partition("(")[2].rstrip(")")
        module, _, owner = (where, "", "") if where in PATHS else where.rpartition(".")
        if module in PATHS:
            events.say(PATHS[module], [owner] if owner else [], state, **more)

    def addSuccess(self, test: Any) -> None:
        self.note(test, "passed")

    def addError(self, test: Any, err: Any) -> None:
        super().addError(test, err)
        self.note(test, "failed", self.errors[-1][1], err[1])

    def addFailure(self, test: Any, err: Any) -> None:
        self.addError(test, err)

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err is not None:
            self.addError(test, err)

    def addSkip(self, test: Any, reason: str) -> None:
        self.note(test, "skipped", reason)

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        self.note(test, "skipped", "It is expected to fail, and does.")

    def addUnexpectedSuccess(self, test: Any) -> None:
        self.note(test, "failed", "It is expected to fail, and passed.")


def run_with_django(script: str) -> None:
    runner = import_module("django.test.runner").DiscoverRunner

    def build_suite(*_: Any, **__: Any) -> unittest.TestSuite:
        return load()

    def run_suite(_: Any, suite: unittest.TestSuite, **__: Any) -> Any:
        return suite.run(Recorder())

    runner.build_suite, runner.run_suite = build_suite, run_suite
    if script == "-":
        runpy.run_module("django", run_name="__main__")
    else:
        sys.path.insert(0, os.path.dirname(os.path.abspath(script)))
        runpy.run_path(script, run_name="__main__")


if __name__ == "__main__":
    sys.path[0] = events.START
    events.add_usual_folders()
    del sys.argv[0]
    if sys.argv:
        run_with_django(sys.argv[0])
    else:
        sys.argv.append("unittest")
        load().run(Recorder())
