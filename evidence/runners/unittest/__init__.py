"""Python's unittest, and Django's runner on top of it."""

from __future__ import annotations

import posixpath
import re
from pathlib import Path
from typing import TYPE_CHECKING

from ....core.records import CheckKind
from ...logs.reader import LineReader, on
from ...logs.run import FAILED, PASSED, SKIPPED
from ..protocol import Output, Runner, Setup
from ..shared import python

if TYPE_CHECKING:
    from ...checks.context import RunContext
    from ...detection.package import Package
    from ...exams.running import Examining


_TEST = r"(\w++) \(([\w.]++)\)"
_RESULT = r"(ok|FAIL|ERROR|skipped .*|expected failure|unexpected success)"
_FIXTURE = re.compile(r"\.(setUp|tearDown)(Class|Module)$")
_SAMPLED_TESTS = 5


def _id(name: str, where: str) -> str:
    """Before Python 3.11 the brackets hold only the class."""
    if "loader._FailedTest" in where or "ModuleSkipped" in where:
        return where.partition("_FailedTest.")[2] or name
    return where if where.endswith(f".{name}") else f"{where}.{name}"


class UnittestReader(LineReader):
    runner = "unittest"

    def reset(self) -> None:
        self.running = ""  # a test whose result is still to come
        self.ran: int | None = None
        self.dots = 0

    @on(rf"{_TEST} \.\.\. {_RESULT}$")
    def verbose(self, name: str, where: str, result: str) -> None:
        self.open()
        self._record(_id(name, where), result)

    @on(rf"{_TEST}(?: \.\.\..*)?$")
    def started(self, name: str, where: str) -> None:
        if name.startswith("test") and "." in where:
            self.open()
            self.running = _id(name, where)

    @on(rf"(?:[^\n]{{0,200}} \.\.\. )?{_RESULT}$")
    def result(self, result: str) -> None:
        if self.current and self.running:
            self._record(self.running, result)
            self.running = ""
        else:
            self.keep_capturing()

    def _record(self, id: str, result: str) -> None:
        if result == "ok":
            self.run.case(id, PASSED)
        else:
            self.run.case(id, SKIPPED if result.startswith(("skipped", "expected")) else FAILED)

    @on(r"(?:FAIL|ERROR|UNEXPECTED SUCCESS): ([\w.]++) \(([\w.]++)\)")
    def failure(self, name: str, where: str) -> None:
        if self.above() == "=" * 70:
            self.capture(_id(name, where))
            self.running = ""

    @on(r"={70}$")
    def rule(self) -> None:
        """Ends the output of the failure above."""

    @on(r"Ran (\d+) tests? in [\d.]++s$")
    def count(self, tests: str) -> None:
        above = self.before().removesuffix("\n" + "-" * 70)
        if not self.run.opened or self.above() == "-" * 70:
            self.ran = int(tests)
            if self.above() == "-" * 70 and (not self.ran or above.endswith(tuple(".sxuFE"))):
                self.open()
                marks = above.rpartition("\n")[2]
                self.dots = 0 if marks.strip(".sx") else marks.count(".")

    @on(r"(OK|FAILED|NO TESTS RAN)(?: \(([a-z =\d,]++)\))?$")
    def verdict(self, word: str, details: str) -> None:
        if not self.current or self.ran is None:
            self.keep_capturing()
            return
        ran, self.ran = self.ran, None
        run = self.run
        counts = {key: int(n) for key, n in re.findall(r"(\w[a-z ]+)=(\d{1,12})", details)}
        if word != "FAILED" and (run.failures or len(run.cases) > ran + counts.get("skipped", 0)):
            return  # a test printed it
        if self.running and len(run.cases) != ran - 1:
            return
        failed = sum(counts.get(key, 0) for key in ("failures", "errors", "unexpected successes"))
        skipped = counts.get("skipped", 0) + counts.get("expected failures", 0)
        run.count(self._passed(ran, failed, skipped), failed, skipped)
        if word == "FAILED":
            run.red = "unittest failed"
        self.close()

    def _passed(self, ran: int, failed: int, skipped: int) -> int:
        """A class or module that is skipped or fails in its set-up is counted, but not as run."""
        run = self.run
        if run.failures:
            failed = len([id for id in run.failures if not _FIXTURE.search(id)])
        named = list(run.cases.values()).count(PASSED)
        dots = self.dots if self.dots <= ran else 0
        return max(named, dots, ran - failed - skipped)

    @on(r"KeyboardInterrupt$")
    def interrupted(self) -> None:
        if self.current and self.current.opened:
            self.run.stopped = "interrupted"


def _needs_nothing_else(tests: str) -> bool:
    return "unittest" in tests and not re.search(r"^def test|\bpytest\b", tests, re.MULTILINE)


def _discovery_arguments(package: Package, test: str) -> str:
    """By itself, unittest looks only in the top folder and in packages."""
    top = test.partition("/")[0]
    if top == test or package.has(f"{top}/__init__.py"):
        return ""
    return f" discover -s {posixpath.dirname(test)}"


class _UnittestProbe(python.PythonProbe):
    def install(self, context: RunContext) -> None:
        context.copy(Path(__file__).with_name("startup.py"), "sitecustomize.py")
        python.install_hiding(context)
        python.put_on_import_path(context, context.folder)
        if context.additions:
            python.install_watch(context)
            context.copy(Path(__file__).with_name("watching.py"), "holdsup_unittest_watching.py")


class Unittest(Runner):
    name = "unittest"
    output = Output(
        UnittestReader, tests_print_first=True, has_one_summary=True, wrong_value="AssertionError"
    )
    # At the root, a module of the runner's name is imported in place of the real one.
    test_setup = Setup(paths=r"unittest(?:\.py|/.*\.py)")
    probe = _UnittestProbe()
    reach = python.WatchedAdditions()
    ecosystem = python.ECOSYSTEM
    manifests = rf"{python.MANIFESTS}|manage\.py"

    def detect(self, package: Package) -> None:
        from ..pytest import is_asked_for

        if not python.needs_a_runner(package) or is_asked_for(package):
            return
        interpreter = python.interpreter(package)
        tests = python.test_modules(package)
        if package.has("manage.py"):
            package.add(CheckKind.TESTS, "django", f"{interpreter} manage.py test")
        elif _needs_nothing_else(package.text(*tests[:_SAMPLED_TESTS])):
            arguments = _discovery_arguments(package, tests[0])
            package.add(CheckKind.TESTS, "unittest", f"{interpreter} -m unittest{arguments}")

    def examining(self) -> Examining:
        from .exam import EXAMINING

        return EXAMINING


RUNNER = Unittest()
