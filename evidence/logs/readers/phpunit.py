"""PHPUnit."""

import re

from ..reader import LineReader, on


class PHPUnit(LineReader):
    runner = "phpunit"

    def reset(self) -> None:
        self.failing = False  # in a list of failures or errors, not of skipped or risky tests
        self.timed = False

    @on(r"PHPUnit \d+\.\S++ (?:by Sebastian|#)")
    def header(self) -> None:
        self.begin()
        self.open()

    @on(r"[.SIRWDN]*+[FE][.FESIRWDN]*+ ++\d+ / \d+ \(")
    def progress(self) -> None:
        self.open().red = "a test failed"

    @on(r"Time: .*, Memory: ")
    def finished(self) -> None:
        self.timed = True

    @on(r"There (?:was|were) \d+ (.+):$")
    def section(self, what: str) -> None:
        self.failing = what.rstrip("s") in ("failure", "error")

    @on(r"\d+\) ([\w\\]++::\w++(?: with data set (?:#\d+|\"[^\"\n]*+\"))?)")
    def failure(self, id: str) -> None:
        if self.current and self.failing:
            self.capture(id)

    @on(r" ✘ (.+)")
    def testdox_failure(self, name: str) -> None:
        if self.current and not self.timed:
            self.capture(name)

    @on(r"(?:FAILURES|ERRORS)!$")
    def failed(self) -> None:
        self.open().red = "a test failed"

    @on(r"(?:--$| ✔ |OK, but|WARNINGS!)")
    def rule(self) -> None:
        """Ends the output of the failure above."""

    @on(r"OK \((\d+) tests?, \d+ assertions?\)()$")
    @on(r"Tests: (\d+), Assertions: \d+(.*)\.$")
    def summary(self, tests: str, rest: str) -> None:
        if self.run.opened and not self.timed:
            return  # a test printed it
        counts = {word: int(n) for word, n in re.findall(r", (\w++): (\d{1,12})", rest)}
        failed = counts.get("Failures", 0) + counts.get("Errors", 0)
        skipped = counts.get("Skipped", 0) + counts.get("Incomplete", 0)
        run = self.close()
        run.count(int(tests) - failed - skipped, failed, skipped)
        if counts.get("Risky"):
            run.notes.append(f"PHPUnit calls {counts['Risky']:,} of the tests risky")

    @on(r"No tests executed!")
    def nothing(self) -> None:
        self.close().count(0)

    @on(r".{0,999}?(?:PHP )?(?:Fatal|Parse) error: ")
    def died(self) -> None:
        if self.current:
            self.capture("PHP fatal error")


READER = PHPUnit
