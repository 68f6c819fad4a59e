"""The Fortran Package Manager, and test-drive inside it. A green run prints no summary."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ...core.records import CheckKind
from ..logs.diagnostics import report
from ..logs.reader import LineReader, on
from ..logs.run import FAILED, PASSED, SKIPPED, Run
from .protocol import Output, Runner, Setup

if TYPE_CHECKING:
    from ..detection.package import Package

_NO_SUMMARY = "fpm prints no summary, so only its exit code shows that the tests ended"
_NOT_STARTED = (
    r"<ERROR>:failed command .*",  # the compiler is missing
    r"<ERROR>.*Error while fetching git repository.*",
)
_OUTCOMES = {"PASSED": PASSED, "EXPECTED FAIL": PASSED, "SKIPPED": SKIPPED}
_PLACE = r"(?m)^(?:\./)*(\S+):(\d+):[\d-]+:$"
_THE_BUILD = r"(?s)\A.*(?:Project compiled successfully\.|Project is up to date)\n"
_BACKTRACE = r"(?m)^(?:#\d+ +0x|\tat |Error termination|Backtrace for|<ERROR> Execution).*\n?"


class FpmReader(LineReader):
    runner = "fpm"
    is_built = False  # other build tools run test-drive too, and have readers of their own
    errors: Run | None = None

    def reset(self) -> None:
        self.suite = ""
        self.running: set[str] = set()
        self.programs: list[str] = []  # those that failed
        self.explained = 0  # how many programs ended by counting their failed tests

    @on(r"\[ *+\d+%\] Project compiled successfully")
    @on(r"Project is up to date$")
    def built(self) -> None:
        self.is_built = True
        self.errors = None

    @on(r"(?:Fatal )?Error: (.*)")
    def compiler_error(self, message: str) -> None:
        """gfortran gives the place first, then quotes the line."""
        above = self.before()
        places = list(re.finditer(_PLACE, above))
        if places and re.search(r"\n +\| [^\n]*$", above):
            place = places[-1]
            errors = self._build()
            id = report(errors, place[1], place[2], "", message.removesuffix(" at (1)"))
            errors.fail(id, f"{above[place.start() :]}\n{self.line()}")

    @on(r'<ERROR> Compilation failed for object " ?(.+?) ?"$')
    def not_built(self, target: str) -> None:
        errors = self._build()
        if not errors.failures:
            errors.fail(target, _printed_last(self.before()))

    @on(r"<ERROR> ?\*cmd_\w+\*:? ?((?:Package|Model|Targets?) error.*)")
    def not_understood(self, problem: str) -> None:
        self._build().red = problem

    @on(r"# (?:Testing|Suite): (.+)")
    def suite_started(self, name: str) -> None:
        self.suite = f"{name.strip()}: "

    @on(r"  Starting (.+) \.\.\. \(\d+/\d+\)$")
    def started(self, name: str) -> None:
        if self.is_built:
            suite = self.suite
            self.open()
            self.suite = suite
            self.running.add(self.suite + name)

    @on(r" {7}\.\.\. (.+) \[(PASSED|FAILED|SKIPPED|EXPECTED FAIL|UNEXPECTED PASS)\]$")
    def ended(self, name: str, word: str) -> None:
        if not self.is_built:
            return
        run, id = self.open(), self.suite + name
        self.running.discard(id)
        run.record(id, _OUTCOMES.get(word, FAILED))
        if word not in _OUTCOMES:
            self.capture(id)

    @on(r" *+\d+ test\(s\) failed")
    def counted(self) -> None:
        self.explained += 1

    @on(r'<ERROR> Execution (?:failed )?for object " ?(.+?) ?"')
    def program_failed(self, name: str) -> None:
        run = self.open()
        self.programs.append(name)
        if len(self.programs) > self.explained or not run.failures:
            for program in set(self.programs).difference(run.failures):
                run.fail(program, _printed_last(self.before()))

    @on(r"<ERROR> ?\*cmd_run\*: ?stopping due to failed executions")
    def stopped(self) -> None:
        run = self.close()
        run.red = "" if run.failures else "a test program failed"
        if run.passed is not None:
            run.count(run.passed, len(run.failures), run.skipped or 0)

    @on(r"(?:<INFO> )?No tests to run$")
    def nothing(self) -> None:
        self.close().count(0)

    def finish(self) -> list[Run]:
        if self.current and self.running:
            self.current.stopped = f"its program ended in the middle of {min(self.running)}"
        elif self.current:
            self.current.stopped = _NO_SUMMARY
        return super().finish()

    def _build(self) -> Run:
        if self.errors is None:
            self.errors = self.aside(self.role)
            self.errors.kind = CheckKind.BUILD
            self.errors.closed = True
        return self.errors


def _printed_last(text: str) -> str:
    """fpm does not say where one program's output ends and the next one's starts."""
    own = re.sub(_BACKTRACE, "", re.sub(_THE_BUILD, "", text))
    return "\n".join(own.strip().split("\n")[-15:])


class Fpm(Runner):
    name = "fpm"
    output = Output(
        FpmReader,
        not_started="|".join(_NOT_STARTED),
        no_summary=_NO_SUMMARY,
        builds_tests=True,
    )
    test_setup = Setup(keys={"fpm.toml": [("test",), ("build", "auto-tests")]})
    ecosystem = "fpm"
    manifests = r"fpm\.toml"

    def detect(self, package: Package) -> None:
        if not package.has("fpm.toml"):
            return
        # Many have another build too, which serves where fpm is not installed.
        if package.has("CMakeLists.txt", "Makefile") and not package.program("fpm"):
            return
        package.add(CheckKind.TESTS, "fpm", "fpm test")
        package.add(CheckKind.BUILD, "fpm build", "fpm build")


RUNNER = Fpm()
