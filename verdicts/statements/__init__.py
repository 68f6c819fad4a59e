"""What a message says about the work, set against the diff, the tree and git.

These findings depend on the message, so they last for one verdict. Prose is weak evidence: where a
rule is unsure, it is silent.
"""

from collections.abc import Iterable
from importlib import import_module
from typing import Protocol, cast, runtime_checkable

from ...core.records import Finding
from .work import Weighed, Work

# These need no result, so they are weighed while the checks run.
BESIDE_CHECKS = (
    "files",
    "stubs",
    "suppressions",
    "conflicts",
    "symbols",
    "edit_blocks",
    "commits",
    "not_committed",
)
# The last is silent where a statement is refuted already.
AFTER_CHECKS = ("new_tests", "no_change")
MODULES = (*BESIDE_CHECKS, *AFTER_CHECKS)


@runtime_checkable
class StatementRule(Protocol):
    """A module of this folder that `MODULES` lists."""

    def weigh(self, work: Work) -> Iterable[Weighed | Finding]:
        """A ruling for each of its claims, and findings that belong to no claim."""
        ...


def weigh_statements(work: Work, modules: Iterable[str]) -> list[Finding]:
    """The rulings go into the work's facts."""
    found: list[Finding] = []
    for name in modules:
        rule = cast("StatementRule", import_module(f".{name}", __package__))
        for each in rule.weigh(work):
            if isinstance(each, Finding):
                found.append(each)
                continue
            work.facts.statements[each.claim] = each
            if each.finding:
                found.append(each.finding)
    return found
