"""After the usual checks, run what only the message calls for."""

from ...core.records import Claim, ClaimKind, Outcome
from ..facts import Facts
from ..statements.work import Work
from .background_impact import BackgroundImpact
from .checking import Checking


def run_what_is_claimed(work: Work, checking: Checking, impact: BackgroundImpact) -> None:
    facts, change = work.facts, work.since_session_began
    claims = [claim for claim in work.message.claims if claim.ok]
    of_suites = [claim for claim in claims if _names_something(claim, facts)]
    # A red run may have stopped before some of its tests, and the verdict is settled anyway.
    counting = [check for check in facts.test_checks if check.name not in facts.tolerated]
    is_green = facts.test_checks and all(each.outcome is Outcome.PASS for each in counting)
    if work.runs and of_suites and is_green:
        from .named_suites import NamedSuites

        base = change.base if change else work.source
        suites = NamedSuites(work.runs, facts, base, work.source, checking)
        suites.answer(of_suites, lambda check: checking.run_all([check], impact, None))
    if work.runs and (of_chores := [claim for claim in claims if claim.chore]):
        from .chores import Chores

        # Recent commits may be anybody's, so they count only where nothing else is changed.
        change = change if change and change.files else work.whole_change
        chores = Chores(work.runs, facts, work.source, change)
        for claim in of_chores:
            chores.answer(claim)


def _names_something(claim: Claim, facts: Facts) -> bool:
    if claim.chore or claim.kind not in (ClaimKind.TESTS, ClaimKind.COMMAND):
        return False
    if claim.kind is ClaimKind.COMMAND:  # "I ran it" vouches for no result
        return facts.parsed.runs.gives_a_result(claim)
    return bool(claim.tools) or any(facts.parsed.runs.parts_of(claim))
