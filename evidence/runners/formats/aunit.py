"""AUnit's text, XML and GNATtest reporters. Its drivers exit with 0 unless they are told not to."""

from __future__ import annotations

from ...logs.reader import LineReader, on
from ...logs.run import PASSED
from ..protocol import Output, Runner

PROGRAM_FAILED = "test program failed: "  # as a detected command says of one among several


class AUnitReader(LineReader):
    """The lines of single tests are plain words, so they count only once a summary follows."""

    runner = "aunit"

    def reset(self) -> None:
        self.total = self.failed = 0
        self.is_failing = False  # within the XML's list of failed tests

    @on(r"(OK|FAIL|ERROR) (.+?)(?: \(in [^()\n]*\))?$")
    def test(self, word: str, name: str) -> None:
        if word == "OK":
            self.run.case(name, PASSED)
        else:
            self.capture(name, self.run)

    @on(r"Total Tests Run: +(\d+)$")
    def summary(self, total: str) -> None:
        self.open()
        self.total = int(total)

    @on(r"Failed Assertions: +(\d+)$")
    def assertions(self, failed: str) -> None:
        self.failed = int(failed)

    @on(r"Unexpected Errors: +(\d+)$")
    def errors(self, errors: str) -> None:
        """One test can fail several assertions, and each is counted."""
        failed = self.failed + int(errors)
        run = self.close()
        if not failed:
            run.drop_failures()  # a test printed them
        failed = min(failed, len(run.failures) or failed)
        run.count(self.total - failed, failed)

    @on(r" *+<(Successful|Failed)Tests>$")
    def listing(self, word: str) -> None:
        self.open()
        self.is_failing = word == "Failed"

    @on(r" *+<Name>(.*)</Name>$")
    def listed(self, name: str) -> None:
        if not (self.current and self.current.opened):
            return
        if self.is_failing:
            self.current.add(failed=name not in self.current.failures)
            self.capture(name)
        else:
            self.current.record(name, PASSED)

    @on(r" *+</FailedTests>$")
    def listing_ended(self) -> None:
        self.close().add()

    @on(r"(\S+:\d+):\d+:.*? (?:info|error): corresponding test (PASSED|FAILED|CRASHED)")
    def generated_test(self, place: str, word: str) -> None:
        if word == "PASSED":
            self.open().case(place, PASSED)
        else:
            self.capture(place)

    @on(r"\d+ tests run: (\d+) passed; (\d+) failed; (\d+) crashed\.$")
    def generated_summary(self, passed: str, failed: str, crashed: str) -> None:
        self.close().count(int(passed), int(failed) + int(crashed))

    @on(PROGRAM_FAILED + r"(.+)")
    def program_failed(self, name: str) -> None:
        run = self.aside(self.role)
        run.closed = True
        run.fail(name, "\n".join(self.before().strip().split("\n")[-5:]))


class AUnit(Runner):
    name = "aunit"
    output = Output(AUnitReader)


RUNNER = AUnit()
