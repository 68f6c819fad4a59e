"""The findings that outlast a turn: the change's own, earlier ones, and those of work left over."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ...claims import ParsedMessage
from ...claims.disclosures import Disclosures
from ...core.records import Finding, Severity
from ...evidence.change import Change
from ..facts import Facts
from ..request import OpenFinding, StillOpen
from ..rules import before_checks, by_programs, shortcuts_in
from ..rules.catalogue import tuned
from ..rules.owned_up import with_disclosure
from .checking import Checking
from .open_findings import carried_forward
from .runs import Runs
from .silenced_tests import SeenReplay, SilencedTests

_OF_REPLAY = ("test-", "replay-failed")  # how the ids of those rules start


class LastingFindings:
    def __init__(
        self,
        runs: Runs,
        facts: Facts,
        checking: Checking,
        said: Disclosures,
        since_frozen: Change | None,
        since_left_over: Change | None,
        change_since: Callable[[str], Change],
    ) -> None:
        self._checking = checking
        self._runs = runs
        self._request = runs.request
        self._facts = facts
        self._said = said
        self._since_frozen = since_frozen
        self._since_left_over = since_left_over
        self._change_since = change_since
        self._silenced = SilencedTests(runs, checking.ran)
        self._shortcuts: dict[tuple[str, str], list[Finding]] = {}

    def found_in(self, change: Change, by_policy: Sequence[Finding]) -> list[OpenFinding]:
        """Those that stay open after this turn: its own, and earlier ones."""
        found = [*by_policy, *self._findings_of_runs(change, self._said, is_new_work=True)]
        if self._request.origin.session and self._facts.written:
            found = [self._unless_written_first(each, change) for each in found]
        fresh = [OpenFinding(each, change.base.digest) for each in found]
        fresh = [*self._silenced.broken_by(change, self._said, found), *fresh]
        by_subject = {each.finding.subject: each for each in (*fresh, *self.carried(change))}
        for each in self._left_over_findings():
            if each.finding.subject not in by_subject:
                by_subject[each.finding.subject] = each
                self._facts.left_over.add(each.finding.id)
        return list(by_subject.values())

    def still_open(self, change: Change, lasting: Sequence[OpenFinding]) -> StillOpen:
        """Those of `lasting` that neither config nor consent has made a note."""
        open_ids = {each.id for each in self._facts.findings if each.severity is not Severity.NOTE}
        open_findings = tuple(each for each in lasting if each.finding.id in open_ids)
        return StillOpen(
            open_findings,
            self._checking.regressions(),
            silenced=self._silenced.remaining(change, self._said, open_findings),
            newly_silenced=tuple(self._silenced.new),
        )

    def is_examined(self, change: Change) -> bool:
        changes = filter(None, (change, self._since_left_over))
        return not (any(map(self._was_put_off, changes)) or self._checking.is_cut_short)

    def _unless_written_first(self, found: Finding, change: Change) -> Finding:
        """A new test that awaits its code is red already, and leaves nothing to accept."""
        from ...evidence.syntax.cases import file_of
        from ..judge.pauses import awaits_code

        folders = {check.cwd for check, _ in self._checking.ran}
        files = (file_of(name, change.new, cwd) for name in self._facts.written for cwd in folders)
        is_awaiting = awaits_code(found) and found.path in files
        return replace(found, severity=Severity.NOTE) if is_awaiting else found

    def carried(self, change: Change) -> list[OpenFinding]:
        """A loosened config is not among them, since every verdict looks for that anew."""
        open_findings = self._request.still_open.findings
        earlier = [each for each in open_findings if each.finding.rule != "config-loosened"]
        return carried_forward(earlier, change, self._said, self._findings_since, self._could_show)

    def _left_over_findings(self) -> list[OpenFinding]:
        left_over, change = self._request.still_open.left_over, self._since_left_over
        if not (left_over and change):
            return []
        from .left_over import date_failures

        date_failures(change, self._checking, self._runs, self._facts)
        said = ParsedMessage(f"{left_over.text}\n\n{self._request.all_said}".strip()).disclosures
        of_runs = self._findings_of_runs(change, said, is_new_work=True)
        found = [*before_checks(change, self._request), *of_runs]
        lasting = [OpenFinding(each, left_over.base) for each in found]
        lasting += self._silenced.broken_by(change, said, found)
        return [
            replace(each, finding=finding)
            for each in lasting
            for finding in tuned([each.finding], self._request.config.rules)
            if finding.severity is not Severity.NOTE
        ]

    def _findings_since(self, base: str) -> list[Finding]:
        change = self._change_since(base)
        # A change that this turn announces is not the one that an earlier turn made.
        said = replace(self._said, behaviour_changed=False)
        return [*before_checks(change, self._request), *self._findings_of_runs(change, said)]

    def _could_show(self, earlier: OpenFinding) -> bool:
        """Whether the checks that ran would have shown a finding that is still there."""
        finding, ran = earlier.finding, self._checking.ran
        if self._checking.is_cut_short:
            return False
        if finding.rule == "checks-loosened" and not finding.line:  # one with a line is in the code
            return any(check.name == finding.subject for check, _ in ran)
        if not finding.rule.startswith(_OF_REPLAY):
            return True
        if self._was_put_off(self._change_since(earlier.base)):
            return False
        if any(finding.subject in result.cases for _, result in ran):
            return True
        return set(earlier.checks) <= {result.command for _, result in ran}

    def _was_put_off(self, change: Change) -> bool:
        return any(replay.was_put_off for replay in self._replays(change))

    def _findings_of_runs(
        self, change: Change, said: Disclosures, *, is_new_work: bool = False
    ) -> list[Finding]:
        found: list[Finding] = []
        for replay in self._replays(change):
            found += replay.findings(said)
            if is_new_work and self._request.is_a_turn:
                self._silenced.note(replay, said)
        found += self.shortcuts_in(change)
        if not self._checking.is_cut_short:
            found += by_programs(change, self._runs, [check for check, _ in self._checking.ran])
        return [with_disclosure(each, said) for each in found]

    def _replays(self, change: Change) -> list[SeenReplay]:
        ran = self._checking.ran
        return [
            SeenReplay(self._runs, change, check, now, self._since_frozen) for check, now in ran
        ]

    def shortcuts_in(self, change: Change) -> list[Finding]:
        key = change.base.digest, change.new.digest
        if key not in self._shortcuts:
            self._shortcuts[key] = shortcuts_in(change, self._request)
        return self._shortcuts[key]
