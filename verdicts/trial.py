"""Try a project's checks as a verdict would run them, for `doctor`. No verdict is recorded."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..core.records import Age, CheckResult, Outcome
from ..evidence.change import Change
from ..evidence.checks import Check
from ..evidence.git import resolve_commit
from ..evidence.snapshots import Snapshots
from ..evidence.source import Source
from ..evidence.workspaces import require
from .gathering.baseline import aged
from .gathering.differences import shared_differences
from .gathering.runs import Runs, counterpart
from .request import Request, Sources


@dataclass(frozen=True)
class Tried:
    check: Check
    result: CheckResult  # a failure is `new` where the last commit does not have it
    seconds: float  # of the whole check, with the making of its copy
    causes: Sequence[str] = ()  # what failures blame that may be only our copy's lack
    is_uncommitted: bool = False  # it is red only through changes since the last commit


def try_checks(request: Request, checks: Sequence[Check]) -> Iterator[Tried]:
    """On the files as they are, which is where an agent would start."""
    require(request.confinement)
    snapshots = Snapshots(request.project)
    source = Source(snapshots, snapshots.take())
    head = resolve_commit(request.project.root, "HEAD")
    base = Source(snapshots, snapshots.of_commit(head)) if head else source
    change = Change(base, source, request.config.is_test_side)
    runs = Runs(replace(request, sources=Sources(new=source.digest)))
    for check in checks:
        started = time.monotonic()
        results = runs.on_change(check, source)
        seconds = time.monotonic() - started
        for result in results:
            tried = Tried(check, result, seconds)
            yield _compared(tried, change, runs) if result.outcome is Outcome.FAIL else tried


def _compared(tried: Tried, change: Change, runs: Runs) -> Tried:
    check, on_base = tried.check, tried.result
    if change.files:
        results = runs.for_comparison(check, change.base, "the last commit")
        on_base = counterpart(results, tried.result)
    result = aged(tried.result, on_base, change, check)
    if on_base is None:
        return replace(tried, result=result)
    differences = shared_differences(result, on_base, change, runs.request.project)
    ages = {failure.age for failure in result.failures}
    return replace(
        tried,
        result=result,
        causes=list(dict.fromkeys(differences.values())),
        is_uncommitted=on_base.outcome is Outcome.PASS or ages == {Age.NEW},
    )
