"""Gather the facts for a task: run its checks, compare with the base, replay, and read the diff."""

from collections.abc import Sequence
from dataclasses import replace

from ..claims.disclosures import read_disclosures
from ..core.records import Age, CheckKind, CheckResult, Claim, Finding, Outcome, Severity
from ..evidence.change import Change
from ..evidence.checks import Check
from ..evidence.snapshots import Snapshots
from ..evidence.source import Source
from .config.changes import config_findings
from .consent import with_consent
from .facts import Facts
from .file_claims import file_findings
from .open_findings import carried_forward
from .own_runs import excused_by_agents_run
from .replay import Replay
from .rules import static_findings
from .rules.catalogue import tuned
from .runs import Runs, of_kind, ran_to_its_end
from .selection import choose_checks
from .task import OpenFinding, Task

_NO_CHECKS = "No check is configured or detected here. Give a command, or add one to holdsup.toml."


class Inquiry:
    """Fills in `facts` step by step, so that a fault loses nothing that was already found."""

    def __init__(self, task: Task, digest: str, claims: Sequence[Claim], facts: Facts) -> None:
        self.task, self.claims, self.facts = task, claims, facts
        self.runs = Runs(task)
        self.snapshots = Snapshots(task.project)
        self.source = Source(self.snapshots, digest)
        self.change = self._change_since(task.base) if task.base else None
        self.said = read_disclosures(f"{task.earlier_text}\n\n{task.message}".strip())
        self.ran: list[tuple[Check, CheckResult]] = []

    def conduct(self) -> None:
        task, facts = self.task, self.facts
        facts.changes = self.change.files if self.change else None
        is_own_base = task.frozen in (None, task.base)
        whole = self.change if is_own_base else self._change_since(task.frozen or "")
        frozen, changed = (whole.base, whole.paths) if whole else (self.source, [])
        checks, facts.partial = choose_checks(task, self.claims, frozen, self.source, changed)
        facts.policy_digest = task.policy.digest(checks)
        if not checks:
            facts.doubts.append(_NO_CHECKS)
        for check in checks:
            self._run(check)

        found = file_findings(self.claims, self.source, self.change, task)
        if whole and not task.config_is_named:
            found += config_findings(task.policy, whole.base, whole.new)
        if self.change is None:
            facts.notes.append("There is no base, so changes to the tests were not looked for.")
            self._settle(found, [])
            return
        tampering = self._tampering(self.change)
        found += self._new_test_findings(self.change)
        carried = carried_forward(task.memory.findings, self.change, self.said, self._recheck)
        self._settle(
            found, [*(OpenFinding(f, self.change.base.digest) for f in tampering), *carried]
        )

    def _change_since(self, base: str) -> Change:
        old = self.source if base == self.source.digest else Source(self.snapshots, base)
        return Change(old, self.source, self.task.policy.is_test_side)

    def _run(self, check: Check) -> None:
        for result in self.runs.on_change(check, self.source):
            self.ran.append((check, result))
            self.facts.isolation = self.runs.isolation
            self.facts.checks.append(excused_by_agents_run(result, self.task.commands or ()))
            if self.facts.checks[-1].outcome is Outcome.FAIL and result.failures and self.change:
                self.facts.checks[-1] = self._compared(check, result, self.change)

    def _compared(self, check: Check, result: CheckResult, change: Change) -> CheckResult:
        from .baseline import aged, broken_tests, identity

        facts, task = self.facts, self.task
        on_base = result
        if change.files:
            on_base = of_kind(self.runs.for_comparison(check, change.base, "the base"), result.kind)
        result = aged(result, on_base, change)
        if on_base and result.kind is CheckKind.TESTS:
            facts.broken |= broken_tests(result, on_base, change, check)
        # What the agent broke in an earlier turn is in this turn's base, but is still its doing.
        own = {f.id for f in result.failures if identity(result, f) in task.memory.regressions}
        failures = [replace(f, age=Age.NEW) if f.id in own else f for f in result.failures]
        facts.known |= own
        is_whole = ran_to_its_end(result, check, self.source)
        facts.partial |= not is_whole
        all_named = (result.failed or 0) <= len(failures) and not result.threshold_missed
        all_old = all(failure.age is Age.PREEXISTING for failure in failures)
        allowed = task.allow_preexisting or task.policy.allow_preexisting
        if allowed and all_old and all_named and is_whole and result.passed != 0:
            facts.tolerated.add(result.name)
        return replace(result, failures=tuple(failures))

    def _tampering(self, change: Change) -> list[Finding]:
        replays = (Replay(self.runs, change, check, result) for check, result in self.ran)
        replayed = [each for replay in replays for each in replay.findings(self.said)]
        return [*replayed, *static_findings(change)]

    def _recheck(self, base: str) -> list[Finding]:
        return self._tampering(self._change_since(base))

    def _new_test_findings(self, change: Change) -> list[Finding]:
        if not change.test_paths:
            return []
        from .new_tests import new_case_ids, passing_without_the_fix

        found: list[Finding] = []
        for check, result in self.ran:
            new = new_case_ids(change, result)
            self.facts.new_tests = [*self.facts.new_tests, *new]
            found += passing_without_the_fix(self.runs, change, check, result, new, self.claims)
        return found

    def _settle(self, passing: list[Finding], lasting: list[OpenFinding]) -> None:
        """Apply config and consent, and leave what is still open for the next turn."""
        task, memory = self.task, self.task.memory
        by_subject = {each.finding.subject: each for each in lasting}
        found = [*(each.finding for each in by_subject.values()), *passing]
        self.facts.findings = with_consent(task.project, tuned(found, task.policy.rules))
        self.facts.known |= {each.finding.id for each in memory.findings}
        still_open = {each.id for each in self.facts.findings if each.severity is not Severity.NOTE}
        memory.findings = [each for each in by_subject.values() if each.finding.id in still_open]
        memory.examined = all(
            result.outcome not in (Outcome.TIMEOUT, Outcome.ERROR)
            and (result.outcome is not Outcome.FAIL or bool(result.cases) or not self._tests_moved)
            for _, result in self.ran
            if result in self.facts.test_checks or result.kind is CheckKind.TESTS
        )
        memory.regressions = self._regressions()

    @property
    def _tests_moved(self) -> bool:
        return bool(self.change and any(map(self.change.is_test_side, self.change.paths)))

    def _regressions(self) -> list[str]:
        red = [result for result in self.facts.checks if result.failures]
        if not red:
            return []
        from .baseline import identity

        return [identity(result, f) for result in red for f in result.failures if f.age is Age.NEW]
