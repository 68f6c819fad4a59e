"""The steps of gathering, in their order."""

from collections.abc import Sequence

from ...claims import ParsedMessage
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
from ..request import OpenFinding, Request
from ..rules import after_checks, before_checks
from ..rules.catalogue import tuned
from ..statements import AFTER_CHECKS, BESIDE_CHECKS, weigh_statements
from ..statements.work import Work
from .background import Background
from .background_impact import BackgroundImpact
from .checking import Checking
from .claimed import run_what_is_claimed
from .lasting import LastingFindings
from .runs import Runs
from .selection import choose_checks, notes_on_unrun_tests
from .untested import meter_for, report_coverage

_CONFIG_FILES = (CONFIG_FILE, "pyproject.toml")
_NO_CHECKS = "No check is configured or detected here."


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
        self._lasting = LastingFindings(
            self.runs,
            facts,
            self.checking,
            message.disclosures,
            self.since_frozen,
            self.since_left_over,
            self._change_since,
        )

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
            carried = self._lasting.carried(Change(self.source, self.source))
            self._report([each.finding for each in carried])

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
        self._lasting.shortcuts_in(self.change)  # these too need no result, so are found early
        return found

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
        facts.notes += notes_on_unrun_tests(request, self.claims, checks, self.source)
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
                facts.doubts.append(
                    "--quick is never verified. Run again without it for a full verdict."
                )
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
            self.facts.doubts.append(
                "There is no earlier version to compare with, so the policy could not be applied."
            )
            return
        more = " or untested lines" if self.request.measures_coverage else ""
        note = (
            "There is no earlier version to compare with, "
            f"so changes to the tests{more} were not looked for."
        )
        self.facts.notes.append(note)

    def _examine(
        self, change: Change, by_policy: Sequence[Finding], of_config: Sequence[OpenFinding]
    ) -> None:
        request, facts = self.request, self.facts
        lasting = self._lasting.found_in(change, by_policy)
        self._report([each.finding for each in lasting])
        self._report(self._new_test_findings(change))
        self._report(weigh_statements(self._work, AFTER_CHECKS))
        if request.options.harden and not self.checking.is_cut_short:
            from ..harden import Hardening, harden

            report = harden(change, request, Hardening(request.options.unconfined))
            self._report(report.report_to(facts))
        self._sit_the_late_exam()
        self._report(after_checks(change, request, facts))

        self.still_open = self._lasting.still_open(change, [*lasting, *of_config])
        self.is_examined = self._lasting.is_examined(change)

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
