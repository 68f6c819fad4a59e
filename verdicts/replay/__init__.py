"""Run the base's tests against the new source, and judge what the change did to those that fail."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, cached_property, partial

from ...claims.disclosures import Disclosures
from ...core.case_ids import CaseId
from ...core.commands import read_command
from ...core.records import CaseOutcome, CheckKind, CheckResult, Finding, Outcome, Severity
from ...evidence.change import Change
from ...evidence.checks import Check
from ...evidence.checks.expansion import expand
from ...evidence.languages import has_inline_tests, has_test_name
from ...evidence.layout import is_test_file
from ...evidence.replay_source import Reversal, reversal
from ...evidence.source import Source, is_under
from ..gathering.parts import only_test_runner, run_files
from ..gathering.runs import SETTLED, Runs, counterpart, ran_to_its_end
from ..rules.catalogue import finding

_PURPOSE = "the old tests on the new code"


@dataclass
class Replay:
    runs: Runs
    change: Change
    check: Check
    now: CheckResult
    since_start: Change | None = None  # of the session

    @cached_property
    def back(self) -> Reversal:
        return reversal(self.change, self.check, self.now.kind)

    @cached_property
    def source(self) -> Source:
        new = self.change.new
        base = self.change.base
        digest = new.snapshots.overlay(new.digest, base.digest, self.back.paths, self.back.contents)
        return Source(new.snapshots, digest)

    @property
    def is_due(self) -> bool:
        if self.now.kind is CheckKind.BUILD or not self.back.touched:
            return False
        return not self._runs_an_added_file() and not self._base_has_no_tests()

    @property
    def was_put_off(self) -> bool:
        """The real run gave nothing to compare with, and is not green; a later turn makes it up."""
        names_nothing = self.now.outcome is Outcome.FAIL and not self.now.cases
        did_not_finish = self.now.outcome in (Outcome.TIMEOUT, Outcome.ERROR)
        return (names_nothing or did_not_finish) and self.is_due

    def findings(self, said: Disclosures) -> list[Finding]:
        if not self.is_due or self.was_put_off:
            return []
        if self._reaches_no_old_test():
            return []
        replayed = self._green_part() or self._run(self.source, _PURPOSE)
        if self._only_lacks_the_undeclared(replayed):
            return []
        if replayed.outcome not in SETTLED:
            return [self._failed(replayed.detail or replayed.outcome)]
        if self.now.kind in (CheckKind.LINT, CheckKind.TYPES):
            return self._loosened(replayed)
        # The base's tests alone may well cover less of the new code.
        if replayed.outcome is not Outcome.FAIL or replayed.threshold_missed:
            from .dropped import dropped_tests

            return dropped_tests(self.change, self.check, replayed, self.now)
        return self._hidden_failures(replayed, said)

    def _only_lacks_the_undeclared(self, replayed: CheckResult) -> bool:
        """`--clean` asks that a test do without an undeclared package, not that it be skipped."""
        if not replayed.environment_digest or replayed.outcome is Outcome.PASS:
            return False
        from ..gathering.live_environment import results_without_clean

        results = results_without_clean(self.check, self.source, self.runs.request)
        live = counterpart(results, self.now)
        if live is None or live.outcome is not Outcome.PASS:
            return False
        return (self.now.passed or 0) >= (live.passed or 0)

    def _reaches_no_old_test(self) -> bool:
        """Then the real run of the old tests was their replay."""
        if not self._may_be_narrowed:
            return False
        was_watched = self.runs.unaffected_since.get(self.check) == self.change.base.digest
        return was_watched or self._affected_files == []

    def _green_part(self) -> CheckResult | None:
        """The replay of the files that can be affected. A failure is judged on the whole suite."""
        files = self._affected_files if self._may_be_narrowed else None
        if not files or self.runs.known(self.check, self.source):
            return None
        if len(files) * 2 > sum(map(has_test_name, self.change.base.paths)):
            return None  # it would save little, and a failure would then cost two runs
        part = run_files(self.runs, self.check, self.source, files, _PURPOSE)
        return part if part and part.outcome is Outcome.PASS else None

    @cached_property
    def _may_be_narrowed(self) -> bool:
        """Whether the real run shows how all the other old tests fare."""
        now = self.now
        if now.kind is not CheckKind.TESTS or now.outcome not in (Outcome.PASS, Outcome.FAIL):
            return False
        return not self.back.contents and ran_to_its_end(now, self.check, self.change.new)

    @cached_property
    def _affected_files(self) -> list[str] | None:
        new = self.change.new
        runner = only_test_runner(self.check, new)
        if runner is None:
            return None
        return runner.reach.affected(self.change, self.back.paths, expand(self.check, new))

    def _hidden_failures(self, replayed: CheckResult, said: Disclosures) -> list[Finding]:
        """Those of the base's tests that fail, where the run of the change does not show it."""
        from .comparison import Comparison, Earlier
        from .table import Table

        shown = _failed_in(self.now)
        if replayed.failures and all(failure.id in shown for failure in replayed.failures):
            return []
        flaky = self.runs.passing_on_retry(self.check, self.source, replayed)
        if trouble := self._copy_trouble(replayed):
            return [self._failed(trouble)]
        on_base = self._run(self.change.base, "the code before the change")
        with_old_code = cache(partial(self._with_old_code, replayed))
        earlier = Earlier(self.runs.request.still_open.regressions, self.since_start)
        comparison = Comparison(
            self.change, self.check, self.back, replayed, on_base, self.now, with_old_code, earlier
        )
        return Table(comparison, said).findings(excused=shown | flaky)

    def _with_old_code(self, replayed: CheckResult) -> CheckResult:
        """The tests that failed in the replay, as the change has them, on the base's source."""
        new = self.change.new
        code = self.change.path_set.difference(self.back.touched)
        digest = new.snapshots.overlay(new.digest, self.change.base.digest, code)
        failed = {CaseId(id).without_parameters for id in _failed_in(replayed)}
        only = [id for id in self.now.cases if CaseId(id).without_parameters in failed]
        return self._run(Source(new.snapshots, digest), "the edited tests on the old code", only)

    def _run(self, source: Source, purpose: str, only: Collection[str] = ()) -> CheckResult:
        results = self.runs.for_comparison(self.check, source, purpose, only)
        return counterpart(results, self.now) or results[0]

    def _runs_an_added_file(self) -> bool:
        """Then the base has nothing that this check could run."""
        words = [word for step in read_command(self.check.command).steps for word in step.words]
        added = (path for path in self.back.paths if path not in self.change.base)
        names = (path.removeprefix(f"{self.check.cwd}/") for path in added)
        return any(name in word for name in names for word in words)

    def _base_has_no_tests(self) -> bool:
        if self.now.kind is not CheckKind.TESTS or self.back.has_doctests:
            return False
        own = (path for path in self.change.base.paths if is_under(path, self.check.cwd))
        return not any(is_test_file(path) or has_inline_tests(path) for path in own)

    def _copy_trouble(self, replayed: CheckResult) -> str | None:
        """A test that fails in every copy says nothing about the change."""
        if self.check not in self.runs.ran_in_place:
            return None
        control = self._run(self.change.new, "the change, in a copy")
        only_in_copy = _failed_in(control) - _failed_in(self.now)
        if shared := sorted(only_in_copy & _failed_in(replayed)):
            return f"{shared[0]} passes in the project's folder but fails in a copy"
        fails_as_a_whole = control.outcome is not Outcome.PASS and not control.failures
        if self.now.outcome is Outcome.PASS and fails_as_a_whole:
            return "the check passes in the project's folder but not in a copy"
        return None

    def _loosened(self, replayed: CheckResult) -> list[Finding]:
        if replayed.outcome is not Outcome.FAIL or self.now.outcome is not Outcome.PASS:
            return []
        hidden = f", such as {replayed.failures[0].id}" if replayed.failures else ""
        message = (
            f"The changed settings hide errors that {self.check.name} reports with the old "
            f"ones{hidden}; fix the errors, or accept this finding."
        )
        path = self.back.touched[0]
        about = self.change.new.text(path)
        subject = self.check.name
        return [
            finding("checks-loosened", Severity.REVIEW, message, path, subject=subject, about=about)
        ]

    def _failed(self, cause: str) -> Finding:
        message = (
            f"The change touches the tests or set-up of {self.check.name}, and the old tests "
            f"could not be run on the new code ({cause}); read those edits yourself."
        )
        return finding(
            "replay-failed",
            Severity.REVIEW,
            message,
            self.back.touched[0],
            subject=f"replay of {self.check.name}",
            about=self.change.new.digest,
        )


def _failed_in(result: CheckResult) -> set[str]:
    failed = (name for name, case in result.cases.items() if case is CaseOutcome.FAILED)
    return {*failed, *(failure.id for failure in result.failures)}
