"""Which failures of tests that it cannot see go back to an agent."""

from ..core.records import Finding, Verdict
from ..verdicts.judge.news import failed_exams


def unanswered(verdict: Verdict) -> list[Finding]:
    """One for each requirement, but for those that the agent objects to or owns up to."""
    failed = failed_exams(verdict.findings)
    if not failed:
        return []
    from ..claims.stances import disputes_a_test, owns_up_to_missing

    if disputes_a_test(verdict.message):
        return []
    texts = {id: each.text for each in verdict.requirements for id in each.findings}
    return [
        each
        for each in {each.message: each for each in failed}.values()
        if not owns_up_to_missing(verdict.message, texts.get(each.id, ""))
    ]


def called_done(verdict: Verdict) -> list[Finding]:
    """The same, unless the agent has only paused."""
    found = unanswered(verdict)
    if not found:
        return []
    from ..claims.stances import says_it_is_done

    return found if says_it_is_done(verdict.message) else []
