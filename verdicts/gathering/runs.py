"""Run a request's checks on any of its sources: the change, its base, or a replay."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ...core.commands import read_command
from ...core.records import Age, CaseOutcome, CheckKind, CheckResult, Outcome
from ...core.text import counted
from ...core.tools import is_an_analysers
from ...evidence.checks import Check
from ...evidence.checks.borrowing import needs_a_copy, run_with_loans
from ...evidence.checks.builds import Build
from ...evidence.checks.context import Instrument
from ...evidence.checks.expansion import expand
from ...evidence.checks.inputs import Inputs
from ...evidence.checks.programs import Program, ProgramResult, run_program
from ...evidence.checks.running import Job
from ...evidence.git import git
from ...evidence.layout import is_leftover
from ...evidence.runners import runner_named
from ...evidence.source import Source
from ...evidence.workspaces import copy_of, in_place
from ..recording import redacted
from ..request import Request
from .background import Start
from .failures import with_age
from .run_cache import CachedRun, RunCache
from .suite_notes import SuiteNotes

if TYPE_CHECKING:
    from .additions import AdditionsWatch

SETTLED = (Outcome.PASS, Outcome.FAIL, Outcome.EMPTY)
_MOST_RETRIED = 50  # more failures than this are no accident
_CHEAP_RERUN_SECONDS = 30


class Runs:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.isolation: str | None = None  # of the last run on the change itself
        self.ran_in_place: set[Check] = set()
        # For a check, the base since which tests were only added, and affected no old one.
        self.unaffected_since: dict[Check, str | None] = {}
        self.start = Start()
        self._builds: dict[tuple[Check, str], list[Build]] = {}
        self._inputs: dict[tuple[Check, str], Inputs] = {}  # as found since the last run

    def on_change(
        self,
        check: Check,
        source: Source,
        instruments: Sequence[Instrument] = (),
        watch: "AdditionsWatch | None" = None,
    ) -> list[CheckResult]:
        """The results that the verdict rests on."""
        session = self.request.origin.session
        live = self._may_run_in_place(check, source)
        if not instruments and (cached := self.in_session(check, source)):
            self.isolation = cached.isolation
            self.unaffected_since[check] = cached.unaffected_since
            note = "This result is reused from an earlier run with the same files and environment."
            return [replace(result, notes=(*result.notes, note)) for result in cached.results]
        period = self._inputs_of(check, source).beginning() if session and not live else None
        cache = self._cache(check, source) if period else None
        job = self._job(check, source)
        notes = SuiteNotes(self.request.project, check)
        fitted = (notes, self.start, *instruments, *filter(None, [watch]))
        results, self.isolation = self._execute(replace(job, instruments=fitted), "", live)
        if watch and watch.trace:
            self.request.on_output(f"# the added tests may affect others: {watch.trace}\n".encode())
        since = watch.base if watch and not watch.trace else None
        self.unaffected_since[check] = since
        notes.keep(of_kind(results, CheckKind.TESTS))
        if live:
            self.ran_in_place.add(check)
        results = self._retried(job, results)
        if cache and period and all(result.outcome in SETTLED for result in results):
            whole = all(ran_to_its_end(result, check, source) for result in results)
            cache.put(
                CachedRun(tuple(results), session, self.isolation, whole, since, period.ending())
            )
        return results

    def in_session(self, check: Check, source: Source) -> CachedRun | None:
        """This session's earlier run on the same source."""
        session = self.request.origin.session
        if not session or check.in_place:
            return None
        cached = self._cache(check, source).get()
        if cached and cached.session == session and self._still_holds(cached, check, source):
            return cached
        return None

    def steered(
        self,
        check: Check,
        source: Source,
        instrument: Instrument,
        purpose: str,
        most_seconds: float = 0,
    ) -> CheckResult:
        """A run of our own in a copy, which no later one reuses."""
        job = self._job(check, source)
        job = replace(
            job, instruments=(instrument,), timeout=min(job.timeout, most_seconds or job.timeout)
        )
        results, self.isolation = self._execute(job, purpose)
        return of_kind(results, CheckKind.TESTS) or results[0]

    def known(self, check: Check, source: Source) -> Sequence[CheckResult] | None:
        cached = self._cache(check, source).get()
        if cached and cached.whole and self._still_holds(cached, check, source):
            return cached.results
        return None

    def for_comparison(
        self, check: Check, source: Source, purpose: str, only: Collection[str] = ()
    ) -> Sequence[CheckResult]:
        """A run of our own, always in a copy. With `only`, other tests may be left out."""
        if known := self.known(check, source):
            return known
        job = replace(self._job(check, source), thorough=True, only=only)
        period = self._inputs_of(check, source).beginning()
        cache = self._cache(check, source)
        results, isolation = self._execute(job, purpose)
        if not only and all(result.outcome in SETTLED for result in results):
            cache.put(
                CachedRun(tuple(results), None, isolation, whole=True, period=period.ending())
            )
        return results

    def passing_on_retry(self, check: Check, source: Source, result: CheckResult) -> set[str]:
        """Run failed tests once more where the runner allows, and name those that pass."""
        failed = [f.id for f in result.failures if result.cases.get(f.id) is CaseOutcome.FAILED]
        if not failed or len(failed) > _MOST_RETRIED or not is_cheap_to_repeat(result):
            return set()
        job = replace(self._job(check, source), only=failed)
        again = of_kind(self._execute(job, "retry")[0], CheckKind.TESTS)
        if again is None or again.outcome not in SETTLED:
            return set()
        unlisted = CaseOutcome.PASSED if again.outcome is Outcome.PASS else None
        return {name for name in failed if again.cases.get(name, unlisted) is CaseOutcome.PASSED}

    def program(self, program: Program, source: Source, purpose: str) -> ProgramResult:
        """Run a command that is no check, in a copy."""
        self.request.on_output(f"$ # {purpose}\n".encode())
        on_output, confinement = self.request.on_output, self.request.confinement
        with copy_of(source.snapshots, source.digest, confinement, on_output) as workspace:
            return run_program(program, workspace, on_output)

    def _retried(self, job: Job, results: list[CheckResult]) -> list[CheckResult]:
        tests = of_kind(results, CheckKind.TESTS)
        if not (job.source and tests and tests.outcome is Outcome.FAIL):
            return results
        flaky = self.passing_on_retry(job.check, job.source, tests)
        marked = with_age(tests, flaky, Age.FLAKY)
        if flaky and len(flaky) == len(tests.failures):
            detail = f"{counted(len(flaky), 'test')} failed, then passed: flaky, or order-dependent"
            marked = replace(marked, outcome=Outcome.AMBIGUOUS, detail=detail)
        return [marked if result is tests else result for result in results]

    def _may_run_in_place(self, check: Check, source: Source) -> bool:
        if self.request.confinement.needs_a_copy or self.request.sources.is_candidate:
            return False
        if needs_a_copy(check, self.request.project.root, source):
            return False
        if check != self.request.given_check:
            return check.in_place
        # A linter may be set to fix what it finds.
        lines = map(read_command, expand(check, source).commands)
        return all(tool.kind is not CheckKind.LINT for line in lines for tool in line.tools)

    def _job(self, check: Check, source: Source | None) -> Job:
        builds = self._builds.setdefault((check, source.digest), []) if source else []
        timeout = self.request.time_limit(check.timeout)
        return Job(check, self.request.project.root, source, timeout, builds=builds)

    def _cache(self, check: Check, source: Source) -> RunCache:
        environment = self._inputs_of(check, source).fingerprint, self.request.confinement
        return RunCache(self.request.project, source.digest, check, environment)

    def _still_holds(self, cached: CachedRun, check: Check, source: Source) -> bool:
        return cached.period is not None and self._inputs_of(check, source).are_as_in(cached.period)

    def _inputs_of(self, check: Check, source: Source) -> Inputs:
        return self._inputs.setdefault((check, source.digest), Inputs(source, check))

    def without_snapshot(self, check: Check) -> list[CheckResult]:
        results, self.isolation = self._execute(self._job(check, None), "", live=True)
        return results

    def _execute(self, job: Job, purpose: str, live: bool = False) -> tuple[list[CheckResult], str]:
        request = self.request
        source = job.source
        if live or source is None:
            place = in_place(request.project, request.on_output, request.confinement)
        else:
            place = copy_of(source.snapshots, source.digest, request.confinement, request.on_output)
        with place as workspace:
            remark = f"  # {purpose}" if purpose else ""
            request.on_output(f"$ {job.check.command}{remark}\n".encode())
            results = run_with_loans(job, workspace, request.on_output)
            written = _changed_since(source) if live and source else workspace.rewritten()
        self._inputs.clear()
        if edited := self._source_among(written):
            results = [_unsettled(result, edited, live) for result in results]
        return [redacted(result) for result in results], workspace.isolation

    def _source_among(self, written: Sequence[str]) -> list[str]:
        if not written:
            return []
        committed = set((git(self.request.project.root, "ls-files", "-z") or "").split("\0"))
        return [path for path in written if not is_leftover(path, path in committed)]


def of_kind(results: Sequence[CheckResult], kind: CheckKind) -> CheckResult | None:
    return next((result for result in results if result.kind is kind), None)


def counterpart(results: Sequence[CheckResult], result: CheckResult) -> CheckResult | None:
    """The same result in another run of its check. Each analyser there has one of its own."""
    same_tool = [each for each in results if each.runner == result.runner]
    others = [each for each in results if not is_an_analysers(each)]
    return of_kind(same_tool, result.kind) or of_kind(others, result.kind)


def is_cheap_to_repeat(result: CheckResult) -> bool:
    """Whether a few of its tests can be run again without much of a wait."""
    if runner_named(result.runner).picks_single_tests:
        return True
    return (result.seconds or 0) < _CHEAP_RERUN_SECONDS


def ran_to_its_end(result: CheckResult, check: Check, source: Source) -> bool:
    """Whether a red run also went through the tests after its failures."""
    if result.outcome is not Outcome.FAIL or result.kind is not CheckKind.TESTS:
        return True
    all_loaded = all(failure.id in result.cases for failure in result.failures)
    cut_short = result.stopped_early or expand(check, source).stops_at_first_failure
    return all_loaded and not cut_short


def _changed_since(source: Source) -> list[str]:
    snapshots = source.snapshots
    return [change.path for change in snapshots.changes(source.digest, snapshots.take())]


def _unsettled(result: CheckResult, edited: Sequence[str], live: bool) -> CheckResult:
    """In place, anyone may have made the edit, so red is as stale as green."""
    if result.outcome is Outcome.PASS or (live and result.outcome in SETTLED):
        more = f" and {counted(len(edited) - 1, 'other file')}" if len(edited) > 1 else ""
        detail = f"{edited[0]}{more} changed while it ran"
        return replace(result, outcome=Outcome.AMBIGUOUS, detail=detail)
    return result
