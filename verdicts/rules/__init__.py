"""The rules on a change, whatever its tests say. Each function here applies one stage of them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ...core.records import Finding, Severity
from ...core.text import counted
from ...evidence.layout import is_code
from .catalogue import finding
from .registry import Stage, findings_of
from .rule import Context

if TYPE_CHECKING:
    from ...evidence.change import Change
    from ...evidence.checks import Check
    from ..facts import Facts
    from ..gathering.runs import Runs
    from ..request import Request

_MOST_PER_RULE = 20


def before_checks(change: "Change", task: "Request") -> list[Finding]:
    """What can be said without executing anything of the project's."""
    if not change.files:
        return []
    return _folded(findings_of(Stage.BEFORE_CHECKS, Context(change, task)))


def shortcuts_in(change: "Change", task: "Request") -> list[Finding]:
    """Where the change could pass its checks without doing the work."""
    if not change.files:
        return []
    context = Context(change, task)
    found = _folded(findings_of(Stage.ANY_FILE, context))
    if any(is_code(path) or path.endswith(".gitignore") for path in change.paths):
        found += findings_of(Stage.SHORTCUTS, context)
    return found


def by_programs(change: "Change", runs: "Runs", ran: "Sequence[Check]") -> list[Finding]:
    """What compilers and the user's plug-ins say."""
    return _folded(findings_of(Stage.PROGRAMS, Context(change, runs.request, runs, ran)))


def after_checks(change: "Change", task: "Request", facts: "Facts") -> list[Finding]:
    """The user's rules on findings and results."""
    return _folded(findings_of(Stage.AFTER_CHECKS, Context(change, task, facts=facts)))


def _folded(findings: Iterable[Finding]) -> list[Finding]:
    """One finding for each subject, and of a flood only the start and a count."""
    groups: dict[tuple[str, Severity], list[Finding]] = defaultdict(list)
    for each in {each.subject: each for each in findings}.values():
        groups[each.rule, each.severity].append(each)
    kept: list[Finding] = []
    for (rule, severity), group in groups.items():
        kept += group[:_MOST_PER_RULE]
        if rest := [each.id for each in group[_MOST_PER_RULE:]]:
            message = f"The change has {counted(len(rest), 'more finding')} of {rule}."
            subject = f"more {rule} {severity}"
            kept.append(finding(rule, severity, message, subject=subject, about=rest))
    return kept
