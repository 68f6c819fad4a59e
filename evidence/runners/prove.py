"""prove, Perl's TAP harness. With -v it shows the TAP too, which its totals already cover."""

from ..logs.reader import LineReader, on
from ..logs.run import PASSED, SKIPPED
from .protocol import Output, Runner, Setup


class ProveReader(LineReader):
    runner = "prove"

    def reset(self) -> None:
        self.script = ""
        self.failed = self.skipped = 0

    @on(r"(?:\[[\d:]++\] )?(\S+\.t) \.{2,}+(?: (ok|skipped)\b)?")
    def next_script(self, path: str, word: str) -> None:
        run = self.open()
        self.script = path
        run.unit(path)
        if word:
            run.case(path, PASSED if word == "ok" else SKIPPED)

    @on(r"ok$")
    def script_passed(self) -> None:
        if self.current:
            self.run.case(self.script, PASSED)

    @on(r"(?:not )?ok \d+.*# (?:skip|SKIP|TODO)")
    def skipped_test(self) -> None:
        self.skipped += 1

    @on(r"(?:Dubious, test returned|Failed \d+/\d+ subtests)")
    def script_failed(self) -> None:
        if self.current:
            self.run.fail(self.script)

    @on(r"(\S++) ++\(Wstat: (\d+).* Tests: \d+ Failed: (\d+)\)")
    def report(self, path: str, status: str, failed: str) -> None:
        self.open()
        self.script = path
        self.failed += int(failed)
        if int(status) or int(failed):
            self.capture(path)

    @on(r"  Parse errors: ")
    def misread(self) -> None:
        self.capture(self.script)

    @on(r"Files=\d+, Tests=(\d+), ")
    def totals(self, tests: str) -> None:
        self.run.count(int(tests) - self.failed - self.skipped, self.failed, self.skipped)

    @on(r"Result: (PASS|FAIL|NOTESTS)$")
    def verdict(self, word: str) -> None:
        if self.current and self.current.passed is not None:
            self.close().red = "a test script failed" if word == "FAIL" else ""

    @on(r"(?:FAILED--|Bailout called\. +)Further testing stopped")
    def bailed(self) -> None:
        (self.last or self.open()).red = "a test script bailed out"


class Prove(Runner):
    name = "prove"
    output = Output(ProveReader)
    test_setup = Setup(r"\.proverc")


RUNNER = Prove()
