"""The user's own when/then rules."""

import re
from collections.abc import Iterator

from ...core.records import Finding, Radius, Severity
from ...core.text import listing, one_line
from ..config.model import Condition, OwnRule
from ..config.values import matcher
from ..facts import Facts
from .catalogue import finding
from .rule import Context

# Why one part of a condition holds, or None where it does not.
Reason = str | None


def find(context: Context) -> Iterator[Finding]:
    """Before the checks, of the rules that need no results. After them, of the others."""
    has_results = context.facts is not None
    for name, rule in context.policy.rules.items():
        if rule.when.needs_results != has_results:
            continue
        paths = list(filter(matcher(rule.when.paths), context.change.paths))
        reasons = [
            *_about_the_change(rule.when, context, paths),
            *_about_the_results(rule.when, context),
            *_about_the_message(rule.when, context.request.all_said),
        ]
        if None not in reasons:
            yield finding(
                "own-rule",
                Severity(rule.then),
                _message(name, rule, "; ".join(filter(None, reasons))),
                paths[0] if len(paths) == 1 else None,
                subject=f"rule {name}",
                about=context.change.new.digest,
            )


def _message(name: str, rule: OwnRule, why: str) -> str:
    if rule.say:
        return one_line(f"{rule.say.rstrip('.')} (rule {name}: {why}).", 400)
    return one_line(f"The rule {name} applies: {why}.", 400)


def _about_the_change(when: Condition, context: Context, paths: list[str]) -> Iterator[Reason]:
    if when.paths:
        yield f"the change touches {listing(paths, 1)}" if paths else None
    if when.diff_lines_over is not None:
        lines = context.change.diff_lines
        yield f"the diff has {lines:,} lines" if lines > when.diff_lines_over else None


def _about_the_results(when: Condition, context: Context) -> Iterator[Reason]:
    facts = context.facts or Facts()
    if when.findings:
        found = [each.rule for each in facts.findings if each.rule in when.findings]
        yield f"there is a finding of {found[0]}" if found else None
    if when.results:
        yield _matching_outcome(when, facts)
    if when.blast_radius:
        score = facts.impact.score if facts.impact else Radius.HIGH
        order = list(Radius)
        reaches = order.index(score) >= order.index(Radius(when.blast_radius))
        yield f"the blast radius is {score}" if reaches and context.change.files else None


def _matching_outcome(when: Condition, facts: Facts) -> Reason:
    for check in facts.checks:
        if check.outcome in when.results or f"{check.name}:{check.outcome}" in when.results:
            return f"the outcome of {check.name} is {check.outcome}"
    return None


def _about_the_message(when: Condition, message: str) -> Iterator[Reason]:
    if pattern := when.message_matches:
        yield f"the message matches `{pattern}`" if re.search(pattern, message, re.M) else None
    if pattern := when.message_lacks:
        yield None if re.search(pattern, message, re.M) else f"the message lacks `{pattern}`"
