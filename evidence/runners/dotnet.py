"""dotnet test: VSTest's console and terminal loggers, and Microsoft.Testing.Platform."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ...core.records import CheckKind
from ..logs.limits import Budget
from ..logs.reader import LineReader, on
from ..logs.run import FAILED, PASSED, SKIPPED, Run
from .protocol import Output, Runner

if TYPE_CHECKING:
    from ..detection.package import Package

_OUTCOMES = {"passed": PASSED, "succeeded": PASSED, "failed": FAILED, "skipped": SKIPPED}


def _counts(text: str) -> dict[str, int]:
    return {word.lower(): int(n) for word, n in re.findall(r"(\w++): ++(\d{1,12})", text)}


class DotnetReader(LineReader):
    runner = "dotnet"

    def __init__(self, budget: Budget) -> None:
        super().__init__(budget)
        self.waiting = 0  # assemblies that have started and given no summary; they run in parallel
        self.listing: Run | None = None  # the run whose counts follow, one a line

    @on(r"Test run for (.+)")
    def header(self, assembly: str) -> None:
        self.open().unit(assembly)
        self.waiting += 1

    @on(r"  (Passed|Skipped) (\S.*?)(?: \[[^\]\n]*s\])?$", chatty=True)
    def passed(self, word: str, name: str) -> None:
        if self.current:
            self.run.case(name, PASSED if word == "Passed" else SKIPPED)

    @on(r"  Failed (\S.*) \[[^\]\n]*s\]$")
    @on(r"failed (\S.*) \([\d ms]++\)$")
    def failed(self, name: str) -> None:
        if self.current or self.line().startswith(" "):
            self.capture(name)

    @on(r"(?:.*TESTERROR:)? ++([\w.]++(?:\(.*\))?) \([\d<ms ]++\): Error", needs=("): Error Mess",))
    def terminal_failure(self, name: str) -> None:
        self.capture(name)

    @on(r" *+(\S+\.[cf]s)\(\d+,\d+\): error [CF]S\d+")
    def not_compiled(self, path: str) -> None:
        self.open().fail(path, self.line() + "\n")
        self.run.red = "the build failed"

    def _assembly_ended(self, red: bool) -> Run:
        self.waiting = max(0, self.waiting - 1)
        run = self.run if self.waiting else self.close()
        run.add()
        if red:
            run.red = run.red or "the test run failed"
        return run

    @on(r"(Passed|Failed|Skipped)! +- (Failed: .*Total: +\d.*)")
    @on(r"()Test summary: (total: .*)")
    def summary(self, word: str, text: str) -> None:
        counts = _counts(text)
        if not word:  # the total of the whole solution
            self.waiting = 0
            self.open().count(0)
        passed = counts.get("passed", 0) + counts.get("succeeded", 0)
        run = self._assembly_ended(word == "Failed")
        run.add(passed, counts.get("failed", 0), counts.get("skipped", 0))

    @on(r"Test Run (Successful|Failed)\.$")
    @on(r"Test run summary: (Passed|Failed|Zero)")
    def long_summary(self, word: str) -> None:
        self.listing = self._assembly_ended(word == "Failed")

    @on(r" +([Pp]assed|succeeded|[Ff]ailed|[Ss]kipped): (\d+)$")
    def count(self, word: str, number: str) -> None:
        if self.listing and self.at - self.listing.end < 300:
            self.listing.tally(_OUTCOMES[word.lower()], int(number))

    @on(r"(?:No test is available in|No test matches the given)")
    def nothing(self) -> None:
        self._assembly_ended(False)

    @on(r"(?:The active test run was aborted|Test Run (?:Aborted|Canceled))")
    def aborted(self) -> None:
        (self.last or self.close()).red = "the test host crashed or was stopped"

    @on(r"Build (?:FAILED\.|failed with \d)")
    def build_failed(self) -> None:
        run = self.last or self.close()
        run.red = run.red or "the build failed"


class Dotnet(Runner):
    name = "dotnet"
    output = Output(DotnetReader, versions={"vstest": "^VSTest version "})
    ecosystem = "dotnet"
    manifests = r".*\.(?:slnx?|[cf]sproj)"

    def detect(self, package: Package) -> None:
        own = [path for path in package.files if "/" not in path]
        is_solution = any(path.endswith((".sln", ".slnx")) for path in own)
        projects = package.text(*(path for path in own if path.endswith((".csproj", ".fsproj"))))
        if is_solution:
            package.cover_nested()
        if is_solution or re.search(r"Test\.Sdk|MSTest", projects):
            package.add(CheckKind.TESTS, "dotnet test", "dotnet test")
        if is_solution or projects:
            package.add(CheckKind.BUILD, "dotnet build", "dotnet build")


RUNNER = Dotnet()
