"""The policy: what a change may touch and add, whatever its tests say."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ...core.records import Finding, Severity
from ...core.text import counted
from ...evidence.change import Change
from ...evidence.checks import Check
from ..facts import Facts
from ..request import Request
from ..rules.catalogue import finding
from .closed_world import name_findings
from .compilers import compiler_findings
from .dangerous import dangerous_findings
from .own_rules import own_findings
from .paths import path_findings, size_findings
from .plugins import plugin_findings
from .secrets import secret_findings

if TYPE_CHECKING:
    from ..gathering.runs import Runs

__all__ = ["after_checks", "before_checks", "by_programs"]

_MOST_PER_RULE = 20


def before_checks(change: Change, task: Request) -> list[Finding]:
    """What can be said without executing anything of the project's."""
    if not change.files:
        return []
    policy = task.config.policy
    return _folded(
        [
            *path_findings(change, policy),
            *size_findings(change, policy),
            *secret_findings(change.edits, policy),
            *dangerous_findings(change, task),
            *name_findings(change, task.project.root),
            *own_findings(change, task, None),
        ]
    )


def by_programs(change: Change, runs: "Runs", ran: Sequence[Check]) -> list[Finding]:
    """What compilers and the user's plug-ins say. Both execute code, so they follow the checks."""
    return _folded([*compiler_findings(change, runs, ran), *plugin_findings(change, runs)])


def after_checks(change: Change, task: Request, facts: Facts) -> list[Finding]:
    """The user's rules on findings and results."""
    return _folded(own_findings(change, task, facts))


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
            kept.append(
                finding(rule, severity, message, subject=f"more {rule} {severity}", about=rest)
            )
    return kept
