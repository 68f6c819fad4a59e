"""One run of one tool, as far as a log tells of it."""

from enum import Enum

from ...core.records import CaseOutcome, CheckKind, Outcome
from ...core.redact import redact
from ...core.text import counted, printable
from .limits import MAX_BRIEF_CHARS, MAX_ID_CHARS, MAX_OUTPUT_CHARS, Budget

PASSED, FAILED, SKIPPED = CaseOutcome.PASSED, CaseOutcome.FAILED, CaseOutcome.SKIPPED

Counts = tuple[int, int, int]  # passed, failed and skipped
_MOST_OVERRULED = 100


class Role(Enum):
    CONSOLE = "what a tool printed as it ran"
    REPORT = "an XML or JSON report, which may repeat a console run"
    WRAPPER = "a launcher or a CI job: it matters only where it failed or did not end"
    COVERAGE = "a total or a missed threshold, which belongs to the nearest run of tests"
    HEADING = "the start of another package or environment"
    MIXED = "a part of the log that several commands printed at once"
    WITHHELD = "a launcher's word that tests passed, whose output it did not show"


def _kept(id: str) -> str:
    id = id if id.isprintable() else printable(id)
    return id if len(id) <= MAX_ID_CHARS else redact(id, stop=MAX_ID_CHARS)[:MAX_ID_CHARS]


class Run:
    def __init__(self, runner: str, kind: CheckKind, role: Role, at: int, budget: Budget) -> None:
        self.runner = runner
        self.kind = kind
        self.role = role
        self.start = self.end = at  # offsets into its stream
        self.opened = False  # something before the summary proves that the tool ran
        self.closed = False  # its closing line was seen
        self.passed: int | None = None
        self.failed: int | None = None
        self.skipped: int | None = None
        self.executed = False  # tests ran, though the log does not count them
        self.cases: dict[str, CaseOutcome] = {}
        self.failures: dict[str, str] = {}
        self.failed_twice = 0  # in `failed` again, for a tear-down that failed after its test
        self.unlisted = 0  # failures past the limit
        self._last_unlisted = ""
        self._room: dict[str, int] = {}  # for the output of each failure that is kept in brief
        self.red = ""  # why it failed, where the counts do not say
        self.stopped = ""  # why it did not reach its end
        self.missing = ""  # why it could not start
        self.doubt = ""  # why it is not green, though it ended and found no error
        self.warnings: set[int] = set()  # a hash of each, since two reports may tell of one
        self.form = ""  # which of its tool's outputs it is, where one run leaves several
        self.threshold = ""  # the coverage threshold that it missed
        self.coverage: float | None = None
        self.notes: list[str] = []
        self.place = ""  # the job, package or environment
        self.package = ""  # where a package manager or a task runner names it
        self.setting = ""  # its folder or interpreter, which only some logs show
        self.units: set[str] = set()  # its files, packages or binaries
        self.launched = 0  # the commands that a launcher started
        self.source = 0  # which of several logs
        self.file = ""  # the name of that log
        self.is_of_any_runner = False  # a report in a format that does not say who wrote it
        self._overruled: list[Counts] = []
        self._budget = budget

    def count(self, passed: int, failed: int = 0, skipped: int = 0) -> None:
        self.passed = max(passed, 0)
        self.failed = failed
        self.skipped = skipped

    def recount(self, passed: int, failed: int, skipped: int) -> None:
        """Overrule any earlier summary. In mixed output, that was another command's."""
        self._overruled = self.summaries[-_MOST_OVERRULED:]
        self.count(passed, failed, skipped)

    def add(self, passed: int = 0, failed: int = 0, skipped: int = 0) -> None:
        self.count(
            (self.passed or 0) + passed, (self.failed or 0) + failed, (self.skipped or 0) + skipped
        )

    def tally(self, outcome: CaseOutcome, number: int = 1) -> None:
        if outcome is PASSED:
            self.add(passed=number)
        elif outcome is FAILED:
            self.add(failed=number)
        else:
            self.add(skipped=number)

    def case(self, id: str, outcome: CaseOutcome) -> None:
        """Record a test. Of two with one id, a failure is never overwritten."""
        if outcome is FAILED:
            self.fail(id)
            return
        budget = self._budget
        if budget.cases > 0 and budget.case_chars > 0 and (id := _kept(id)) not in self.failures:
            budget.cases -= 1
            budget.case_chars -= len(id)
            self.cases[id] = outcome

    def record(self, id: str, outcome: CaseOutcome, output: str = "") -> None:
        """Count a test and record it, for a report that has no totals of its own."""
        self.tally(outcome)
        if outcome is FAILED:
            self.fail(id, output)
        else:
            self.case(id, outcome)

    def fail(self, id: str, output: str = "") -> None:
        """Record a failure, or add to the output of one."""
        id = _kept(id)
        if id not in self.failures:
            if self._budget.failures <= 0:
                self.red = self.red or "more failures than are listed"
                self.unlisted += id != self._last_unlisted
                self._last_unlisted = id
                return
            self._budget.failures -= 1
            if self._budget.outputs > 0:
                self._budget.outputs -= 1
            else:
                self._room[id] = MAX_BRIEF_CHARS
            self.failures[id] = ""
            if self.kind is CheckKind.TESTS:
                self.cases[id] = FAILED
        if id in self._room:
            output = self._in_brief(id, output)
        kept = self.failures[id]
        if len(kept) + len(output) <= MAX_OUTPUT_CHARS:
            self.failures[id] = kept + output
        elif len(kept) < MAX_OUTPUT_CHARS:
            whole = redact(kept + output, stop=MAX_OUTPUT_CHARS)
            # Padded, or what comes later would be added after the gap.
            self.failures[id] = whole[:MAX_OUTPUT_CHARS].ljust(MAX_OUTPUT_CHARS, "\n")

    def _in_brief(self, id: str, output: str) -> str:
        """Whole lines only: a part of a secret would no longer be recognised."""
        room = self._room[id]
        self._room[id] = max(room - len(output), 0)
        return output if len(output) <= room else output[:room].rpartition("\n")[0]

    def drop_failure(self, id: str) -> str:
        """Take a failure back, and return its output."""
        if (id := _kept(id)) in self.failures:
            self._budget.failures += 1
            self._budget.outputs += self._room.pop(id, None) is None
            self.cases.pop(id, None)
        return self.failures.pop(id, "")

    def drop_failures(self) -> None:
        for id in list(self.failures):
            self.drop_failure(id)
        self.red = ""
        self.unlisted = self.failed_twice = 0

    def unit(self, name: str) -> None:
        if name and name not in self.units and not self._budget.full:
            self._budget.cases -= 1
            self._budget.case_chars -= len(name)
            self.units.add(name)

    def retried(self, tests: int) -> None:
        if tests:
            self.notes.append(f"{counted(tests, 'test')} passed only on a retry")

    def take_in(self, other: "Run") -> None:
        """Add all that another run shows, apart from its counts and how it ended."""
        for id, outcome in other.cases.items():
            if outcome is FAILED or self.cases.get(id, SKIPPED) is SKIPPED:
                self.cases[id] = outcome
        for id, output in other.failures.items():
            self.failures.setdefault(id, output)
        self.unlisted += other.unlisted
        self.failed_twice += other.failed_twice
        self.units |= other.units
        self.notes += other.notes
        self.red = self.red or other.red
        self.missing = self.missing or other.missing
        self.threshold = self.threshold or other.threshold

    def relate_to(self, folders: list[str]) -> None:
        """Make relative the ids that start with one of these folders."""
        for folder in folders:
            if any(id.startswith(folder) for id in (*self.failures, *self.cases, *self.units)):
                self.cases = {id.removeprefix(folder): v for id, v in self.cases.items()}
                self.failures = {id.removeprefix(folder): v for id, v in self.failures.items()}
                self.units = {unit.removeprefix(folder) for unit in self.units}

    @property
    def is_of_tests(self) -> bool:
        """Whether it is a test runner's own output."""
        return self.kind is CheckKind.TESTS and self.role in (Role.CONSOLE, Role.REPORT)

    @property
    def summaries(self) -> list[Counts]:
        if self.passed is None:
            return self._overruled
        return [*self._overruled, (self.passed, self.failed or 0, self.skipped or 0)]

    @property
    def is_uncounted(self) -> bool:
        return self.executed and not self.passed

    @property
    def total(self) -> int | None:
        if self.passed is None or self.is_uncounted:
            return None
        return self.passed + (self.failed or 0) + (self.skipped or 0)

    @property
    def broken(self) -> bool:
        return bool(self.failed or self.failures or self.red)

    @property
    def may_not_have_started(self) -> bool:
        """It is red or breaks off, with no failed test, lint error or threshold to say why."""
        if self.failed or self.threshold or (self.failures and self.kind is not CheckKind.TESTS):
            return False
        return self.broken or not (self.closed or self.stopped or self.cases or self.passed)

    @property
    def outcome(self) -> Outcome:
        if self.broken or self.threshold:
            return Outcome.FAIL
        if self.missing:
            return Outcome.ERROR
        if self.stopped or not self.closed:
            return Outcome.INCOMPLETE
        if self.doubt:
            return Outcome.AMBIGUOUS
        if self.kind is CheckKind.TESTS and not (self.passed or self.executed):
            return Outcome.EMPTY
        return Outcome.PASS
