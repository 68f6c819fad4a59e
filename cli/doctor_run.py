"""`doctor --run`: how each check went, and what that means for verdicts."""

import textwrap
from collections.abc import Iterator, Sequence

from ..core.project import Project
from ..core.records import Age, Outcome
from ..core.text import listing, one_line
from ..evidence.checks import Check
from ..verdicts.judge.wording import describe, has_only_old_failures
from ..verdicts.options import Options
from ..verdicts.request import Request
from ..verdicts.trial import Tried, try_checks
from .terminal import Progress, print_receipt

_RED = 1
_NO_RESULT = 3
_MOST_LISTED = 10
_AGES: dict[Age | None, str] = {Age.NEW: " (since the last commit)", Age.FLAKY: " (flaky)"}


def try_and_report(project: Project, checks: Sequence[Check]) -> int:
    wanted = [check for check in checks if check.when != "requested"]
    with Progress() as progress:
        request = Request.in_folder(project.root, Options(), on_output=progress.show)
        trial = list(try_checks(request, wanted))
    lines = [line for tried in trial for line in _lines(tried, request.tolerates_old_failures)]
    usual = [tried for tried in trial if tried.check.when == "always"]
    if usual:
        seconds = sum({tried.check: tried.seconds for tried in usual}.values())
        lines.append(f"Each turn's checks take {seconds:.1f} s in all. No verdict was recorded.")
    else:
        lines.append("No check runs at every turn, so no turn can be verified.")
    print_receipt("\n".join(["Trial run", *(f"  {line}".rstrip() for line in lines)]))

    outcomes = {tried.result.outcome for tried in usual}
    if Outcome.FAIL in outcomes:
        return _RED
    return 0 if outcomes == {Outcome.PASS} else _NO_RESULT


def _lines(tried: Tried, tolerates_old: bool) -> Iterator[str]:
    result = tried.result
    place = "the project itself" if tried.check.in_place else "a copy"
    yield f"{result.outcome:7}  {describe(result)}; {tried.seconds:.1f} s in {place}"
    if result.outcome is Outcome.PASS:
        return
    details = [
        f"- {one_line(failure.id)}{_AGES.get(failure.age, '')}"
        for failure in result.failures[:_MOST_LISTED]
    ]
    if result.failures[_MOST_LISTED:]:
        details.append(f"- and {len(result.failures) - _MOST_LISTED:,} more")
    details = details or [f"| {line[:200]}" for line in result.output.splitlines()[-_MOST_LISTED:]]
    details += textwrap.wrap(_meaning(tried, tolerates_old), 68, break_on_hyphens=False)
    yield from (f"{'':7}  {line}" for line in details)


def _meaning(tried: Tried, tolerates_old: bool) -> str:
    result = tried.result
    turns = "every turn" if tried.check.when == "always" else "a turn that claims it"
    if result.outcome is not Outcome.FAIL:
        way_out = (
            "Raise `timeout` in holdsup.toml."
            if result.outcome is Outcome.TIMEOUT
            else "Fix it, or run `holdsup init` and set the right command in holdsup.toml."
        )
        return f"Without a result, {turns} gets `review` at best. {way_out}"
    if tried.causes:
        return (
            f"In holdsup's copy of the project, this fails on {listing(tried.causes)}. So "
            f"{turns} gets `review` at best. If it passes in your own checkout, set "
            "`in_place = true` for this check in holdsup.toml."
        )
    if tried.is_uncommitted:
        return (
            "These failures come from your uncommitted changes: the last commit does not have "
            "them. An agent that starts now finds them there, so fix or stash them first."
        )
    red = "This already fails, before any agent has changed a thing."
    if not (result.failures and has_only_old_failures(result)) or result.threshold_missed:
        return f"{red} Until it is fixed, {turns} is `blocked`."
    if tolerates_old:
        return f"{red} `allow_preexisting` is set, so only new failures count against a turn."
    return (
        f"{red} So {turns} is `blocked`, even if the agent reports the failure honestly. Fix it, "
        "or set `allow_preexisting = true` in holdsup.toml so that only new failures count."
    )
