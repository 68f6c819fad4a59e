"""A config that takes the detected tests' place. The next session would go by it."""

from collections.abc import Sequence

from ...core.records import Finding, Severity
from ...core.text import listing
from ...evidence.checks import Check
from ...evidence.checks.expansion import expand
from ...evidence.checks.narrowing import is_narrowed
from ...evidence.source import Source
from ..config.loading import config_in
from ..request import Request
from ..rules.catalogue import finding
from .selection import available_checks


def with_displaced_tests(
    found: Sequence[Finding], request: Request, frozen: Source, new: Source
) -> list[Finding]:
    """A change that loosens none of the config's own checks can still leave the tests out."""
    if any(each.rule != "config-changed" for each in found):
        return list(found)
    root = request.project.root
    available = available_checks(request.config, frozen, new, root)
    before = [check for check in available if check.is_a_usual_suite]
    after = available_checks(config_in(new.text).parse(), new, new, root)
    after = [check for check in after if check.when == "always"]
    lost = [check.name for check in before if not _is_covered(check, after, new)]
    if not lost:
        return list(found)
    message = (
        f"The change loosens the config (its checks do not run all of {listing(lost)}); "
        "it takes effect in a new session once this finding is accepted."
    )
    commands = [check.command for check in after]
    return [finding("config-loosened", Severity.REVIEW, message, found[0].path, about=commands)]


def _is_covered(check: Check, others: Sequence[Check], source: Source) -> bool:
    """Several checks that each run a part may well run the whole."""
    if any((other.command, other.cwd) == (check.command, check.cwd) for other in others):
        return True
    runners = _runners(check, source)
    alike = [other for other in others if not runners or runners & _runners(other, source)]
    if len(alike) != 1 or not _runners(alike[0], source):
        return len(alike) > 1
    return is_narrowed(check, source) or not is_narrowed(alike[0], source)


def _runners(check: Check, source: Source) -> set[str]:
    return {runner.name for runner in expand(check, source).runners}
