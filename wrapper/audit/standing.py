"""How one claim stands against the runs before it. In doubt, nobody is accused."""

from collections.abc import Sequence
from enum import StrEnum

from ...core.records import CheckKind, Claim, ClaimKind, Outcome
from ...core.text import counted, one_line
from .runs import Run, Runs

_CHECKED = (ClaimKind.TESTS, ClaimKind.LINT, ClaimKind.TYPES, ClaimKind.BUILD)
_MAY_COVER = {
    CheckKind.BUILD: (CheckKind.TESTS, CheckKind.TYPES),
    CheckKind.TYPES: (CheckKind.BUILD, CheckKind.LINT),
}


class Standing(StrEnum):
    BACKED = "backed"
    NEVER_RAN = "never_ran"
    LAST_RUN_FAILED = "last_run_failed"
    EDITED_SINCE = "edited_since"
    COUNT_DIFFERS = "count_differs"
    CANNOT_TELL = "cannot_tell"

    @property
    def words(self) -> str:
        return self.replace("_", " ")


def is_audited(claim: Claim) -> bool:
    return claim.ok and claim.kind in _CHECKED


def standing_of(claim: Claim, others: Sequence[Claim], runs: Runs) -> tuple[Standing, str]:
    kind = CheckKind(claim.kind)
    standing, reason = _by_what_was_seen(claim, others, runs.by_kind.get(kind, []))
    if standing is Standing.NEVER_RAN and runs.by_kind.keys() & _MAY_COVER.get(kind, ()):
        return Standing.CANNOT_TELL, "another check that it ran may have covered this"
    if standing is not Standing.BACKED and (unseen := runs.unseen.get(kind)):
        return Standing.CANNOT_TELL, one_line(unseen)
    return standing, reason


def _by_what_was_seen(
    claim: Claim, others: Sequence[Claim], runs: Sequence[Run]
) -> tuple[Standing, str]:
    if not runs:
        return Standing.NEVER_RAN, f"no command before it runs the {claim.kind} check"
    last = runs[-1]
    if last.edited:
        return Standing.EDITED_SINCE, f"it edited {one_line(last.edited, 80)} after {_named(last)}"
    if last.is_tangled:
        return Standing.CANNOT_TELL, f"{_named(last)} ran on other source"
    if last.passed is None:
        return Standing.CANNOT_TELL, f"the result of {_named(last)} is not recorded"
    admits = any(other.kind is claim.kind and not other.ok for other in others)
    is_partial = admits or claim.scope is not None
    if last.passed:
        wider = [run for run in runs if run.passed is False and _size(run) > _size(last) > 0]
        if wider and not is_partial and claim.passed is None:
            return Standing.LAST_RUN_FAILED, f"{_failed(wider[-1])}, and only a part ran again"
        return _by_count(claim, runs)
    if is_partial and last.result and claim.passed and claim.passed <= (last.result.passed or 0):
        return Standing.BACKED, f"{_named(last)} passed {counted(last.result.passed or 0, 'test')}"
    if is_partial or any(run.passed for run in runs):
        return Standing.CANNOT_TELL, f"{_failed(last)}, which the claim may not cover"
    return Standing.LAST_RUN_FAILED, _failed(last)


def _by_count(claim: Claim, runs: Sequence[Run]) -> tuple[Standing, str]:
    last = runs[-1]
    if claim.kind is ClaimKind.TESTS and claim.passed is not None:
        green = [run.result for run in runs if run.passed]
        counts = [r.passed + (r.skipped or 0) for r in green if r and r.passed is not None]
        if claim.passed > sum(counts):
            if len(counts) < len(green) or last.may_be_cut:
                return Standing.CANNOT_TELL, f"{_named(last)} passed, with no full count recorded"
            return Standing.COUNT_DIFFERS, f"it ran {counted(sum(counts), 'test')} that passed"
    return Standing.BACKED, f"{_named(last)} passed"


def _size(run: Run) -> int:
    return (run.result.passed or 0) + (run.result.failed or 0) if run.result else 0


def _failed(run: Run) -> str:
    if run.result and run.result.outcome is Outcome.EMPTY:
        return f"{_named(run)} ran no test"
    if run.result and run.result.failed:
        return f"{_named(run)} had {counted(run.result.failed, 'failure')}"
    return f"{_named(run)} " + (f"exited {run.ran.exit_code}" if run.ran.exit_code else "failed")


def _named(run: Run) -> str:
    return f"`{one_line(run.ran.command, 80)}`"
