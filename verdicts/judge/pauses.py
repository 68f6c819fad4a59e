"""A red turn whose next step is the user's: it writes tests first, or asks a question."""

from ...claims.asking import asks_the_user, says_tests_are_meant_to_fail
from ...core.records import Age, CheckResult, Finding, Outcome
from ..facts import Facts
from .news import breaches
from .wording import Pause, has_only_old_failures

_MISSING_CODE = ("unknown-name", "unknown-import", "unknown-attribute")


def pause_of(facts: Facts, *, says_done: bool) -> Pause | None:
    """For a red turn with no false claim."""
    red = [check for check in facts.checks if check.outcome is Outcome.FAIL]
    if says_done and (facts.broken or any(check.name in facts.required for check in red)):
        return None
    if not all(map(awaits_code, breaches(facts.findings))):
        return None
    fresh = {name for check in red for name in _not_there_before(check, facts)}
    is_meant = facts.only_tests_changed or says_tests_are_meant_to_fail(facts.message)
    if fresh and fresh <= facts.written and is_meant:
        return Pause.TEST_FIRST
    has_own = not all(map(has_only_old_failures, red))
    return Pause.QUESTION if has_own and asks_the_user(facts.message) else None


def awaits_code(finding: Finding) -> bool:
    """A test that is written first uses names that do not exist yet."""
    from ...evidence.layout import is_test_file

    return finding.rule in _MISSING_CODE and is_test_file(finding.path or "")


def _not_there_before(check: CheckResult, facts: Facts) -> list[str]:
    if not check.failures:
        return [check.name]
    own = (each.id for each in check.failures if each.age not in (Age.PREEXISTING, Age.FLAKY))
    return [name for name in own if name not in facts.known]
