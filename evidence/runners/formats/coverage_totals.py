"""Coverage totals and missed thresholds, from any tool."""

from ....core.records import CheckKind
from ...logs.reader import LineReader, on
from ...logs.run import Role
from ..protocol import Output, Runner

_PERCENT = r"(\d+(?:\.\d+)?)"


class CoverageReader(LineReader):
    runner = "coverage"
    kind = CheckKind.OTHER
    role = Role.COVERAGE

    @on(rf"TOTAL(?: ++\d+){{2,4}} ++{_PERCENT}%$")  # coverage.py
    @on(rf"All files *+\|(?:[ \d.]++\|){{3}} *+{_PERCENT}")  # Istanbul, by lines
    @on(rf"Lines ++: {_PERCENT}%")
    @on(rf"[#ℹ] all files *+\| *+{_PERCENT}")  # node:test
    @on(rf"total:[ \t]++\(statements\)[ \t]++{_PERCENT}%")  # go tool cover
    @on(rf"{_PERCENT}% coverage, \d+/\d+ lines")  # tarpaulin
    @on(rf"Line [Cc]overage: (?:\d+ / \d+ \()?{_PERCENT}%")  # SimpleCov
    @on(rf"Coverage report generated .* LOC \({_PERCENT}%\)")
    @on(rf"  Lines: ++{_PERCENT}% \(")  # PHPUnit
    def total(self, percent: str) -> None:
        self.close().coverage = float(percent)

    @on(r"FAIL Required test coverage of (\S+)% not reached\. Total coverage: (\S+)%")
    def under_required(self, required: str, percent: str) -> None:
        self.close().threshold = f"coverage {percent}% is under {required}%"

    @on(r"(?:ERROR: )?(Coverage failure: total of .+)")
    @on(r"Jest: (.*(?:threshold.* not met|does not meet|uncovered count not met).*)")
    @on(r"ERROR: ((?:Coverage for|Uncovered) .* (?:does not meet|exceed).*)")
    @on(r"[#ℹ] Error: (.* coverage does not meet threshold.*)")
    @on(r"((?:Line|Branch) coverage \(.*\) is below the expected minimum.*)")
    def missed(self, why: str) -> None:
        self.close().threshold = why


class CoverageTotals(Runner):
    name = "coverage"
    output = Output(CoverageReader)


RUNNER = CoverageTotals()
