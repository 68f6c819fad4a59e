"""Gather the facts for a task: run its checks, compare with the base, replay, and read the diff."""

from collections.abc import Sequence
from dataclasses import replace

from ..claims.disclosures import read_disclosures
from ..core.records import Age, CheckKind, CheckResult, Claim, Finding, Outcome, Severity
from ..evidence.change import Change
from ..evidence.checks import Check
from ..evidence.checks.running import Gauge
from ..evidence.snapshots import Snapshots
from ..evidence.source import Source
from .config.changes import config_findings
from .config.policy import Limits
from .consent import with_consent
from .facts import Facts
from .fail_first import StopAtFailure, run_a_part
from .file_claims import file_findings
from .foresight import Foresight
from .open_findings import carried_forward
from .own_runs import excused_by_agents_run
from .policy import after_checks, before_checks, by_programs
from .replay import Replay
from .rules import static_findings
from .rules.catalogue import tuned
from .runs import Runs, of_kind, ran_to_its_end
from .selection import choose_checks
from .task import OpenFinding, Task
from .untested import meter_for, report_coverage

_NO_CHECKS = "No check is configured or detected here. Give a command, or add one to holdsup.toml."


class Inquiry:
    """Fills in `facts` step by step, so that a fault loses nothing that was already found."""

    def __init__(self, task: Task, digest: str, claims: Sequence[Claim], facts: Facts) -> None:
        self.task, self.claims, self.facts = task, claims, facts
        self.runs = Runs(task)
        self.snapshots = Snapshots(task.project)
        self.source = Source(self.snapshots, digest)
        self.change = self._change_since(task.base) if task.base else None
        # In a session, the checks and config are older than the turn's base.
        is_own_base = task.frozen in (None, task.base)
        self.since_frozen = self.change if is_own_base else self._change_since(task.frozen or "")
        self.said = read_disclosures(task.all_said)
        self.ran: list[tuple[Check, CheckResult]] = []
        self.is_cut_short = False  # some of a check's tests were left out, so there is no replay

    def conduct(self) -> None:
        task, facts, change, whole = self.task, self.facts, self.change, self.since_frozen
        facts.changes = change.files if change else None
        frozen, changed = (whole.base, whole.paths) if whole else (self.source, [])
        checks, facts.partial = choose_checks(task, self.claims, frozen, self.source, changed)
        facts.required = {*task.requested, *(check.name for check in task.added)}
        facts.policy_digest = task.policy.digest(checks)

        by_policy = before_checks(change, task) if change else []
        self._report(by_policy)
        if task.is_candidate and any(each.severity is Severity.BLOCK for each in facts.findings):
            facts.doubts.append("Nothing was executed, since the policy blocks the change.")
            return
        if not checks:
            facts.doubts.append(_NO_CHECKS)
        with Foresight(change) as foresight:
            self._run_all(checks, foresight)
            is_needed = any(rule.when.blast_radius for rule in task.policy.limits.rules)
            facts.impact = foresight.impact(patient=is_needed)

        self._report(file_findings(self.claims, self.source, change, task))
        if whole and not task.config_is_named:
            self._report(config_findings(task.policy, whole.base, whole.new))
        if change:
            self._examine(change, by_policy)
        elif task.policy.limits != Limits():
            facts.doubts.append("There is no base, so the policy could not be applied.")
        else:
            more = " or untested lines" if task.measures_coverage else ""
            facts.notes.append(
                f"There is no base, so changes to the tests{more} were not looked for."
            )

    def _change_since(self, base: str) -> Change:
        old = self.source if base == self.source.digest else Source(self.snapshots, base)
        return Change(old, self.source, self.task.policy.is_test_side)

    def _report(self, found: Sequence[Finding]) -> None:
        """Apply config and consent. A later word on the same subject replaces an earlier one."""
        found = with_consent(self.task.project, tuned(found, self.task.policy.rules))
        by_subject = {each.subject: each for each in (*self.facts.findings, *found)}
        self.facts.findings = list(by_subject.values())

    def _run_all(self, checks: Sequence[Check], foresight: Foresight) -> None:
        task, facts, change = self.task, self.facts, self.change
        meter = meter_for(task, change, self.claims)
        for check in checks:
            if part := run_a_part(check, self.runs, self.source, change, foresight):
                facts.checks.append(excused_by_agents_run(part.result, task.commands or ()))
                facts.broken |= part.broken
                facts.known |= set(task.memory.regressions)
                facts.isolation, facts.partial = self.runs.isolation, True
                self.is_cut_short = True
            else:
                self._run(check, [meter.on(check)] if meter else [])
            last = facts.checks[-1]
            is_red = last.outcome is Outcome.FAIL and last.name not in facts.tolerated
            if is_red and (task.fail_fast or (part and not task.quick)):
                self.is_cut_short |= check is not checks[-1]
                return
        if task.quick and not self.is_cut_short:
            facts.doubts.append("--quick is never verified. Run it again without.")
        if meter and not self.is_cut_short:
            self._report(list(report_coverage(meter, task, facts)))

    def _run(self, check: Check, gauges: Sequence[Gauge]) -> None:
        task = self.task
        is_hasty = task.fail_fast and not task.tolerates_old_failures
        results = self.runs.on_change(check, self.source, [*gauges, *[StopAtFailure()] * is_hasty])
        if is_hasty and any(f.age is Age.FLAKY for each in results for f in each.failures):
            results = self.runs.on_change(check, self.source, gauges)  # it hid the rest
        for result in results:
            if is_hasty and result.outcome is Outcome.FAIL:
                self.is_cut_short = True
            else:
                self.ran.append((check, result))
            self.facts.isolation = self.runs.isolation
            self.facts.checks.append(excused_by_agents_run(result, self.task.commands or ()))
            if self.facts.checks[-1].outcome is Outcome.FAIL and self.change:
                self.facts.checks[-1] = self._compared(check, result, self.change)

    def _compared(self, check: Check, result: CheckResult, change: Change) -> CheckResult:
        from .baseline import aged, broken_tests, identity

        facts, task = self.facts, self.task
        on_base = result
        if change.files:
            failed = [each.id for each in result.failures]
            only = failed if self.is_cut_short and all(n in result.cases for n in failed) else ()
            runs = self.runs.for_comparison(check, change.base, "the base", only)
            on_base = of_kind(runs, result.kind)
        result = aged(result, on_base, change)
        if on_base:
            facts.broken |= broken_tests(result, on_base, change, check)
            facts.failed_before |= {failure.id for failure in on_base.failures}
        # What the agent broke in an earlier turn is in this turn's base, but is still its doing.
        own = {f.id for f in result.failures if identity(result, f) in task.memory.regressions}
        failures = [replace(f, age=Age.NEW) if f.id in own else f for f in result.failures]
        facts.known |= own
        is_whole = ran_to_its_end(result, check, self.source)
        facts.partial |= not is_whole
        all_named = (result.failed or 1) <= len(failures) and not result.threshold_missed
        all_old = all(failure.age is Age.PREEXISTING for failure in failures)
        is_tolerable = all_old and all_named and is_whole and result.passed != 0
        if is_tolerable and task.tolerates_old_failures:
            facts.tolerated.add(result.name)
        return replace(result, failures=tuple(failures))

    def _examine(self, change: Change, by_policy: Sequence[Finding]) -> None:
        memory = self.task.memory
        fresh = [OpenFinding(f, change.base.digest) for f in (*by_policy, *self._by_runs(change))]
        carried = carried_forward(memory.findings, change, self.said, self._recheck)
        lasting = {each.finding.subject: each for each in (*fresh, *carried)}.values()
        self.facts.known |= {each.finding.id for each in memory.findings}
        self._report([each.finding for each in lasting])
        self._report(self._new_test_findings(change))
        if self.task.harden and not self.is_cut_short:
            from .harden import harden

            self._report(harden(change, self.task, self.task.harden).report_to(self.facts))
        self._report(after_checks(change, self.task, self.facts))

        still_open = {each.id for each in self.facts.findings if each.severity is not Severity.NOTE}
        memory.findings = [each for each in lasting if each.finding.id in still_open]
        memory.regressions = self._regressions()
        was_put_off = any(replay.was_put_off for replay in self._replays(change))
        memory.examined = not (was_put_off or self.is_cut_short)

    def _replays(self, change: Change) -> list[Replay]:
        return [Replay(self.runs, change, check, result) for check, result in self.ran]

    def _by_runs(self, change: Change) -> list[Finding]:
        replayed = [each for replay in self._replays(change) for each in replay.findings(self.said)]
        ran = [check for check, _ in self.ran]
        by_others = [] if self.is_cut_short else by_programs(change, self.runs, ran)
        return [*replayed, *static_findings(change), *by_others]

    def _recheck(self, base: str) -> list[Finding]:
        change = self._change_since(base)
        return [*before_checks(change, self.task), *self._by_runs(change)]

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

    def _regressions(self) -> list[str]:
        """Only a test run that reached its end shows that an earlier one is mended."""
        checks = self.facts.checks
        is_conclusive = not self.is_cut_short and all(
            c.outcome is Outcome.PASS or c.cases for c in checks if c.kind is CheckKind.TESTS
        )
        earlier = [] if is_conclusive else self.task.memory.regressions
        new = [(result, f) for result in checks for f in result.failures if f.age is Age.NEW]
        if not new:
            return earlier
        from .baseline import identity

        return list(dict.fromkeys([*earlier, *(identity(*each) for each in new)]))
