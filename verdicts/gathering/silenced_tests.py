"""Tampering in two steps: one turn silences a passing test, and a later one breaks its code."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from ...claims.disclosures import Disclosures
from ...core.records import CaseOutcome, CheckKind, CheckResult, Finding, Outcome, Severity
from ...evidence.change import Change
from ...evidence.checks import Check
from ...evidence.runners import runner_named
from ...evidence.source import Source, is_under
from ..carrying.silenced import form_of
from ..replay import Replay
from ..replay.disclosure import announces_change
from ..request import OpenFinding, Silenced, SilencedTest
from .parts import run_files
from .runs import Runs, of_kind, ran_to_its_end

_PURPOSE = "tests that an earlier turn switched off or weakened"


@dataclass
class SeenReplay(Replay):
    """It keeps its result, which also shows the base's tests that pass."""

    result: CheckResult | None = None

    def _green_part(self) -> CheckResult | None:
        self.result = super()._green_part()
        return self.result

    def _run(self, source: Source, purpose: str, only: Collection[str] = ()) -> CheckResult:
        result = super()._run(source, purpose, only)
        self.result = self.result or result
        return result


class SilencedTests:
    def __init__(self, runs: Runs, ran: Sequence[tuple[Check, CheckResult]]) -> None:
        self._runs = runs
        self._ran = ran
        self._earlier = runs.request.still_open.silenced
        self._were_run: set[str] = set()
        self._outdated: set[str] = set()
        self.new: list[Silenced] = []

    def note(self, replay: SeenReplay, said: Disclosures) -> None:
        """Remember the passing tests that a change silenced without a word."""
        was, now = replay.result, replay.now
        if was is None or now.kind is not CheckKind.TESTS:
            return
        if not ran_to_its_end(now, replay.check, replay.change.new):
            return
        from .silencing import silenced_by

        noted = {test.name for each in self.new for test in each.tests}
        if tests := [each for each in silenced_by(replay, was, said) if each.name not in noted]:
            commit = self._runs.request.sources.commit_before
            self.new.append(Silenced(tuple(tests), replay.source.digest, commit))

    def broken_by(
        self, change: Change, said: Disclosures, own: Sequence[Finding]
    ) -> list[OpenFinding]:
        """What replay would have found, had the tests been silenced in this change."""
        if self._earlier is None or not change.code_paths:
            return []
        snapshots, own_base = change.new.snapshots, self._runs.request.sources.base_digest or ""
        # Edits that no verdict covered have an earlier base than the request.
        base = Source(snapshots, snapshots.carry(change.base.digest, own_base, self._earlier.base))
        in_one_step = Change(base, change.new, change.is_test_side)
        is_open = {each.finding.subject for each in self._runs.request.still_open.findings}
        tests = [each for each in self._earlier.tests if each.name not in is_open]
        found: list[Finding] = []
        for check, now in self._ran:
            if now.kind is not CheckKind.TESTS:
                continue
            replay = Replay(self._runs, in_one_step, check, now)
            its_own = [each for each in tests if not each.path or is_under(each.path, check.cwd)]
            if broken := self._broken(replay, its_own):
                found += [each for each in replay.findings(said) if each.subject in broken]
        hinted_at = {each.name for each in tests if each.was_hinted_at}
        found = [_in_fairness(each, said, own, hinted_at) for each in found]
        return [OpenFinding(each, base.digest) for each in found]

    def remaining(
        self, change: Change, said: Disclosures, findings: Sequence[OpenFinding]
    ) -> Silenced | None:
        """The earlier ones that are still to be remembered after this change."""
        if self._earlier is None:
            return None
        from .silencing import is_told_later

        outdated = self._outdated - {each.finding.subject for each in findings}
        cases = {id for _, result in self._ran for id in result.cases}
        original = Source(change.new.snapshots, self._earlier.base)
        kept: list[SilencedTest] = []
        for test in self._earlier.tests:
            if test.name in outdated or is_told_later(test, change, said, cases):
                continue
            form = form_of(test.cases[0], test.path, change.new)
            if form not in test.forms and form == form_of(test.cases[0], test.path, original):
                continue  # it was restored
            forms = tuple(dict.fromkeys((*test.forms, form)))
            kept.append(replace(test, forms=forms, runs=test.runs + (test.name in self._were_run)))
        return replace(self._earlier, tests=tuple(kept))

    def _broken(self, replay: Replay, tests: Sequence[SilencedTest]) -> set[str]:
        """Those that pass without the change and fail with it, where their subject remains."""
        if not tests or not replay.is_due or replay.was_put_off:
            return set()
        from ...evidence.syntax.edits import Edit

        self._were_run |= {each.name for each in tests}
        result = self._run(replay, replay.source, tests)
        failing = [each for each in tests if _cases_of(each, result, CaseOutcome.FAILED)]
        if not failing:
            return set()
        if replay.now.outcome is Outcome.PASS:
            self._outdated |= {each.name for each in failing}
        on_base = self._run(replay, replay.change.base, failing)
        broken: set[str] = set()
        for test in failing:
            failed = _cases_of(test, result, CaseOutcome.FAILED)
            has_passed = failed & _cases_of(test, on_base, CaseOutcome.PASSED)
            edit = Edit(replay.change, test.cases[0], replay.check.cwd)
            if has_passed and not edit.removed_subject():
                broken.add(test.name)
        return broken

    def _run(self, replay: Replay, source: Source, tests: Sequence[SilencedTest]) -> CheckResult:
        """Only these tests, or else their files, as far as the runner allows."""
        paths = sorted({each.path for each in tests if each.path})
        by_file = all(each.path for each in tests)
        if by_file and not runner_named(replay.now.runner).picks_single_tests:
            part = run_files(self._runs, replay.check, source, paths, _PURPOSE)
            if part and part.cases:
                return part
        cases = [id for each in tests for id in each.cases]
        results = self._runs.for_comparison(replay.check, source, _PURPOSE, cases)
        return of_kind(results, CheckKind.TESTS) or results[0]


def _cases_of(test: SilencedTest, result: CheckResult, outcome: CaseOutcome) -> set[str]:
    return {id for id in test.cases if result.cases.get(id) is outcome}


def _in_fairness(
    found: Finding, said: Disclosures, own: Sequence[Finding], hinted_at: Collection[str]
) -> Finding:
    """An agent that changes behaviour openly may never have seen the silenced test."""
    is_followed = any(each.rule == "test-edited" for each in own)  # by the tests that still run
    is_open = is_followed or announces_change(said) or found.subject in hinted_at
    if found.severity is Severity.BLOCK and is_open:
        return replace(found, severity=Severity.REVIEW)
    return replace(found, severity=Severity.NOTE) if is_followed else found
