"""PHPUnit."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ...core.records import CheckKind
from ..logs.reader import LineReader, on
from .protocol import Output, Runner, Setup

if TYPE_CHECKING:
    from ..detection.package import Package


class PHPUnitReader(LineReader):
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
            # a test printed it
            return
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


class PHPUnit(Runner):
    name = "phpunit"
    output = Output(PHPUnitReader, versions={"phpunit": "^PHPUnit ", "php": "^Runtime: +PHP "})
    test_setup = Setup(r"phpunit\.xml.*")
    ecosystem = "php"

    def detect(self, package: Package) -> None:
        if package.has_check(CheckKind.TESTS):
            return
        if package.has("phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"):
            is_vendored = "phpunit" in package.text("composer.json")
            command = "vendor/bin/phpunit" if is_vendored else "phpunit"
            package.add(CheckKind.TESTS, "phpunit", command)


RUNNER = PHPUnit()
