"""CTest."""

from ..reader import LineReader, on
from ..run import PASSED, SKIPPED


class CTest(LineReader):
    runner = "ctest"

    @on(r"Test project (.+)")
    def header(self, folder: str) -> None:
        self.begin()
        self.open().setting = folder

    @on(r" *+(?:\d+/\d+ )?Test +#\d+: (.+?) \.*+ *+(Passed|\*\*\*.*?) +[\d.]++ sec$")
    def test(self, name: str, status: str) -> None:
        run = self.open()
        run.forgive(name)  # --repeat until-pass
        if status == "Passed":
            run.case(name, PASSED)
        elif "Skipped" in status or "Disabled" in status:
            run.case(name, SKIPPED)
        else:
            self.capture(name)

    @on(r" +Start +\d+: ")
    def started(self) -> None:
        """Ends the output of the failure above."""

    @on(r"\d+% tests passed(?:, (\d+) tests? failed)? out of (\d+)$")
    def summary(self, failed: str, total: str) -> None:
        run = self.close()
        # The total leaves out disabled tests, and counts skipped ones as passed.
        skipped = sum(outcome is SKIPPED for outcome in run.cases.values())
        passed = len(run.cases) - skipped - len(run.failures)
        if len(run.cases) < int(total):
            passed = int(total) - int(failed or 0) - skipped
        run.count(passed, int(failed or 0), skipped)

    @on(r"[ \t]++\d+ - (.+) \((?!Skipped|Disabled)[A-Za-z _]++\)(?: .*)?$")
    def listed(self, name: str) -> None:
        if self.last and self.last.failed:
            self.last.fail(name)

    @on(r"No tests were found!!!")
    def nothing(self) -> None:
        self.close().count(0)


READER = CTest
