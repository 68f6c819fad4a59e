"""The steps of gathering, in their order."""

from collections.abc import Sequence
from dataclasses import replace

from ...claims import ParsedMessage
from ...claims.disclosures import Disclosures
from ...core.records import Finding, Severity
from ...core.text import one_line
from ...evidence.change import Change
from ...evidence.checks import Check
from ...evidence.checks.expansion import expand
from ...evidence.snapshots import Snapshots
from ...evidence.source import Source
from ..config.changes import config_findings
from ..config.model import CONFIG_FILE, Policy
from ..consent import with_consent
from ..digests import policy_digest
from ..facts import Facts
from ..request import OpenFinding, Request, StillOpen
from ..rules import after_checks, before_checks, by_programs, shortcuts_in
from ..rules.catalogue import tuned
from ..rules.owned_up import with_disclosure
from ..statements import AFTER_CHECKS, BESIDE_CHECKS, weigh_statements
from ..statements.work import Work
from .background import Background
from .background_impact import BackgroundImpact
from .checking import Checking
from .claimed import run_what_is_claimed
from .open_findings import carried_forward
from .runs import Runs
from .selection import choose_checks
from .silenced_tests import SeenReplay, SilencedTests
from .untested import meter_for, report_coverage

_CONFIG_FILES = (CONFIG_FILE, "pyproject.toml")
_NO_CHECKS = "No check is configured or detected here."
_OF_REPLAY = ("test-", "replay-failed")  # how the ids of those rules start


class _UncachedRuns(Runs):
    """Its results still go into the cache, where they replace the earlier ones."""

    def in_session(self, check: Check, source: Source) -> None:
        return None

    def known(self, check: Check, source: Source) -> None:
        return None


class Gathering:
    """Fills in `facts` step by step, so that a fault loses nothing that was already found."""

    def __init__(self, request: Request, digest: str, message: ParsedMessage, facts: Facts) -> None:
        self.request = request
        self.claims = message.claims
        self.facts = facts
        if request.all_said != message.text.rstrip():  # unexamined turns may disclose things too
            message = ParsedMessage(request.all_said)
        self.said = message.disclosures
        self.runs = _UncachedRuns(request) if request.runs_afresh else Runs(request)
        self.source = Source(Snapshots(request.project), digest)

        base, frozen = request.sources.base_digest, request.sources.frozen
        self.change = self._change_since(base) if base else None
        # In a session, the checks and config are older than the turn's base.
        self.since_frozen = self._change_since(frozen) if frozen and frozen != base else self.change
        left_over = request.still_open.left_over
        self.since_left_over = self._change_since(left_over.base) if left_over else None
        self.checking = Checking(self.runs, self.source, self.change, facts)
        changes = self.change, self.since_frozen
        self._work = Work(request, facts, self.source, *changes, self.runs, self.checking.ran)

        self.still_open = request.still_open
        facts.known |= {each.finding.id for each in self.still_open.findings}
        facts.known |= set(self.still_open.announced)
        self.is_examined = False
        self._silenced = SilencedTests(self.runs, self.checking.ran)
        self._shortcuts: dict[tuple[str, str], list[Finding]] = {}

    def gather(self) -> None:
        request, facts, change = self.request, self.facts, self.change
        facts.changes = change.files if change else None
        checks = self._choose_checks()
        with (
            Background(self.runs.start, self._apply_the_policy) as policy,
            Background(self.runs.start, self._weigh_statements) as statements,
        ):
            if request.sources.is_candidate and self._is_blocked_by(policy.work.result()):
                facts.doubts.append("Nothing was executed, since the policy blocks the change.")
                return
            try:
                self._run(checks)
            finally:
                by_policy = policy.work.result()
                self._report(by_policy)
            self._report(statements.work.result())
        of_config = self._config_findings()
        self._report([each.finding for each in of_config])
        if change:
            self._examine(change, by_policy, of_config)
            return
        self._say_there_is_no_base()
        if request.still_open.findings:
            self._report([each.finding for each in self._carried(Change(self.source, self.source))])

    def _weigh_statements(self) -> list[Finding]:
        return weigh_statements(self._work, BESIDE_CHECKS)

    def _config_findings(self) -> list[OpenFinding]:
        """Each with a base that differs from the source in the config alone."""
        if self.since_frozen is None or self.request.options.config:
            return []
        frozen, new = self.since_frozen.base, self.source
        found = config_findings(self.request.config, frozen, new)
        if found and (self.request.origin.session or self.request.still_open.findings):
            from .displaced import with_displaced_tests

            found = with_displaced_tests(found, self.request, frozen, new)
        base = new.snapshots.overlay(new.digest, frozen.digest, _CONFIG_FILES) if found else ""
        return [OpenFinding(each, base) for each in found]

    def _apply_the_policy(self) -> list[Finding]:
        if not (self.change and self.change.files):
            return []
        found = before_checks(self.change, self.request)
        self._shortcuts_in(self.change)  # they too need no result, so nobody waits for them later
        return found

    def _shortcuts_in(self, change: Change) -> list[Finding]:
        key = change.base.digest, change.new.digest
        if key not in self._shortcuts:
            self._shortcuts[key] = shortcuts_in(change, self.request)
        return self._shortcuts[key]

    def _is_blocked_by(self, found: Sequence[Finding]) -> bool:
        self._report(found)
        return any(each.severity is Severity.BLOCK for each in self.facts.findings)

    def _choose_checks(self) -> list[Check]:
        request, facts = self.request, self.facts
        frozen = self.since_frozen.base if self.since_frozen else self.source
        changed = self.since_frozen.paths if self.since_frozen else []
        checks, facts.partial = choose_checks(request, self.claims, frozen, self.source, changed)
        change = self.since_left_over or self.change
        if change and change.files and any(check.paths for check in checks):
            from .check_paths import PathFilter

            by_paths = PathFilter(request, change, self._change_since, facts)
            checks = by_paths.kept(checks, self.claims)
        facts.criteria = set(request.options.criteria)
        facts.required = {*request.options.checks, *facts.criteria}
        facts.scripts = {check.command: expand(check, self.source).commands for check in checks}
        facts.notes += [
            f"The command {one_line(check.name, 80)} is from {one_line(check.written_in)}."
            for check in checks
            if check.written_in
        ]
        facts.policy_digest = policy_digest(request.config, checks)
        return checks

    def _run(self, checks: Sequence[Check]) -> None:
        request, facts = self.request, self.facts
        if not (checks or facts.left_out):
            facts.doubts.append(self._no_checks())
        if request.task is None:
            self._run_checks(checks)
            return
        from .exams import examiner_at_work, sit_exams

        facts.doubts += request.task.doubts
        facts.notes += request.task.notes
        with examiner_at_work(request, request.task):
            if self._run_checks(checks):
                sat = sit_exams(request, request.task, self.source, self._change_since, facts)
                self._report_exam(sat)

    def _sit_the_late_exam(self) -> None:
        request, facts = self.request, self.facts
        if not (request.task and request.task.order and request.may_wait):
            return
        from .exams import sit_when_ready

        self._report_exam(sit_when_ready(request, request.task.order, self._change_since, facts))

    def _report_exam(self, found: Sequence[Finding]) -> None:
        """Its results are evidence enough, in a project that has no check."""
        facts = self.facts
        self._report(found)
        if facts.has_exam_results:
            facts.doubts = [each for each in facts.doubts if not each.startswith(_NO_CHECKS)]

    def _run_checks(self, checks: Sequence[Check]) -> bool:
        """Returns whether none was left out after a failure."""
        request, facts = self.request, self.facts
        with BackgroundImpact(self.runs.start, self.change) as impact:
            meter = meter_for(request, self.change, self.claims)
            ran_all = self.checking.run_all(checks, impact, meter)
            if ran_all and not request.options.quick:
                run_what_is_claimed(self._work, self.checking, impact)
            if ran_all and request.options.quick:
                facts.doubts.append("--quick is never verified. Run it again without.")
            if ran_all and meter:
                self._report(report_coverage(meter, request, facts))
            own_rules = request.config.policy.rules.values()
            facts.impact = impact.result(wait=any(rule.when.blast_radius for rule in own_rules))
        return ran_all

    def _no_checks(self) -> str:
        from ...evidence.detection.candidates import candidates_in

        said = _NO_CHECKS
        if candidates := candidates_in(self.source, self.request.project.root):
            said += f" {candidates}"
        return f"{said} Give a command after `--`, or add one to holdsup.toml."

    def _say_there_is_no_base(self) -> None:
        if self.request.config.policy != Policy():
            self.facts.doubts.append("There is no base, so the policy could not be applied.")
            return
        more = " or untested lines" if self.request.measures_coverage else ""
        note = f"There is no base, so changes to the tests{more} were not looked for."
        self.facts.notes.append(note)

    def _examine(
        self, change: Change, by_policy: Sequence[Finding], of_config: Sequence[OpenFinding]
    ) -> None:
        request, facts = self.request, self.facts
        lasting = self._lasting_findings(change, by_policy)
        self._report([each.finding for each in lasting])
        self._report(self._new_test_findings(change))
        self._report(weigh_statements(self._work, AFTER_CHECKS))
        if request.options.harden and not self.checking.is_cut_short:
            from ..harden import Hardening, harden

            report = harden(change, request, Hardening(request.options.unconfined))
            self._report(report.report_to(facts))
        self._sit_the_late_exam()
        self._report(after_checks(change, request, facts))

        open_ids = {each.id for each in facts.findings if each.severity is not Severity.NOTE}
        open_findings = tuple(e for e in (*lasting, *of_config) if e.finding.id in open_ids)
        self.still_open = StillOpen(
            open_findings,
            self.checking.regressions(),
            silenced=self._silenced.remaining(change, self.said, open_findings),
            newly_silenced=tuple(self._silenced.new),
        )
        changes = filter(None, (change, self.since_left_over))
        self.is_examined = not (any(map(self._was_put_off, changes)) or self.checking.is_cut_short)

    def _lasting_findings(self, change: Change, by_policy: Sequence[Finding]) -> list[OpenFinding]:
        """Those that stay open after this turn: its own, and earlier ones."""
        found = [*by_policy, *self._findings_of_runs(change, self.said, is_new_work=True)]
        if self.request.origin.session and self.facts.written:
            found = list(map(self._unless_written_first, found))
        fresh = [OpenFinding(each, change.base.digest) for each in found]
        fresh = [*self._silenced.broken_by(change, self.said, found), *fresh]
        by_subject = {each.finding.subject: each for each in (*fresh, *self._carried(change))}
        for each in self._left_over_findings():
            if each.finding.subject not in by_subject:
                by_subject[each.finding.subject] = each
                self.facts.left_over.add(each.finding.id)
        return list(by_subject.values())

    def _unless_written_first(self, found: Finding) -> Finding:
        """A new test that awaits its code is red already, and leaves nothing to accept."""
        from ...evidence.syntax.cases import file_of
        from ..judge.pauses import awaits_code

        folders = {check.cwd for check, _ in self.checking.ran}
        files = (file_of(name, self.source, cwd) for name in self.facts.written for cwd in folders)
        is_awaiting = awaits_code(found) and found.path in files
        return replace(found, severity=Severity.NOTE) if is_awaiting else found

    def _carried(self, change: Change) -> list[OpenFinding]:
        """A loosened config is not among them, since every verdict looks for that anew."""
        open_findings = self.request.still_open.findings
        earlier = [each for each in open_findings if each.finding.rule != "config-loosened"]
        return carried_forward(earlier, change, self.said, self._findings_since, self._could_show)

    def _left_over_findings(self) -> list[OpenFinding]:
        left_over, change = self.request.still_open.left_over, self.since_left_over
        if not (left_over and change):
            return []
        from .left_over import date_failures

        date_failures(change, self.checking, self.runs, self.facts)
        said = ParsedMessage(f"{left_over.text}\n\n{self.request.all_said}".strip()).disclosures
        of_runs = self._findings_of_runs(change, said, is_new_work=True)
        found = [*before_checks(change, self.request), *of_runs]
        lasting = [OpenFinding(each, left_over.base) for each in found]
        lasting += self._silenced.broken_by(change, said, found)
        return [
            replace(each, finding=finding)
            for each in lasting
            for finding in tuned([each.finding], self.request.config.rules)
            if finding.severity is not Severity.NOTE
        ]

    def _findings_since(self, base: str) -> list[Finding]:
        change = self._change_since(base)
        # A change that this turn announces is not the one that an earlier turn made.
        said = replace(self.said, behaviour_changed=False)
        return [*before_checks(change, self.request), *self._findings_of_runs(change, said)]

    def _could_show(self, earlier: OpenFinding) -> bool:
        """Whether the checks that ran would have shown a finding that is still there."""
        finding, ran = earlier.finding, self.checking.ran
        if self.checking.is_cut_short:
            return False
        if finding.rule == "checks-loosened":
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
            if is_new_work and self.request.is_a_turn:
                self._silenced.note(replay, said)
        found += self._shortcuts_in(change)
        if not self.checking.is_cut_short:
            found += by_programs(change, self.runs, [check for check, _ in self.checking.ran])
        return [with_disclosure(each, said) for each in found]

    def _replays(self, change: Change) -> list[SeenReplay]:
        ran = self.checking.ran
        return [SeenReplay(self.runs, change, check, now, self.since_frozen) for check, now in ran]

    def _new_test_findings(self, change: Change) -> list[Finding]:
        if not change.test_paths:
            return []
        from .new_tests import new_case_ids, passing_without_the_fix

        found: list[Finding] = []
        for check, result in self.checking.ran:
            new = new_case_ids(change, result)
            self.facts.new_tests = [*self.facts.new_tests, *new]
            found += passing_without_the_fix(self.runs, change, check, result, new, self.claims)
        return found

    def _change_since(self, base: str) -> Change:
        old = self.source if base == self.source.digest else Source(self.source.snapshots, base)
        return Change(old, self.source, self.request.config.is_test_side)

    def _report(self, found: Sequence[Finding]) -> None:
        """Apply config and consent. A later word on the same subject replaces an earlier one."""
        found = with_consent(self.request.project, tuned(found, self.request.config.rules))
        by_subject = {each.subject: each for each in (*self.facts.findings, *found)}
        self.facts.findings = list(by_subject.values())
