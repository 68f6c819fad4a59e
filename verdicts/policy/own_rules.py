"""The user's own when/then rules."""

import re
from collections.abc import Iterator

from ...core.records import Finding, Radius, Severity
from ...core.text import listing, one_line
from ...evidence.change import Change
from ..config.model import Condition
from ..config.values import matcher
from ..facts import Facts
from ..request import Request
from ..rules.catalogue import finding
from .paths import diff_lines


def own_findings(change: Change, request: Request, facts: Facts | None) -> Iterator[Finding]:
    """Without facts, of the rules that need none. With them, of the others."""
    message = request.all_said
    for name, rule in request.config.policy.rules.items():
        if rule.when.needs_results != (facts is not None):
            continue
        paths = list(filter(matcher(rule.when.paths), change.paths))
        grounds = list(_grounds(rule.when, change, paths, message, facts or Facts()))
        if all(grounds):
            why = "; ".join(filter(None, grounds))
            said = f"{rule.say.rstrip('.')} (rule {name}: {why})" if rule.say else None
            yield finding(
                "own-rule",
                Severity(rule.then),
                one_line(f"{said or f'The rule {name} applies: {why}'}.", 400),
                paths[0] if len(paths) == 1 else None,
                subject=f"rule {name}",
                about=change.new.digest,
            )


def _grounds(
    when: Condition, change: Change, paths: list[str], message: str, facts: Facts
) -> Iterator[str | None]:
    """For each part of the condition, why it holds, or None."""
    if when.paths:
        yield f"the change touches {listing(paths, 1)}" if paths else None
    if when.diff_lines_over is not None:
        lines = diff_lines(change)
        yield f"the diff has {lines:,} lines" if lines > when.diff_lines_over else None
    if when.findings:
        found = (each.rule for each in facts.findings if each.rule in when.findings)
        yield next((f"there is a finding of {rule}" for rule in found), None)
    if when.results:
        matching = (
            f"the outcome of {check.name} is {check.outcome}"
            for check in facts.checks
            if {check.outcome, f"{check.name}:{check.outcome}"} & set(when.results)
        )
        yield next(matching, None)
    if when.blast_radius:
        score, order = facts.impact.score if facts.impact else Radius.HIGH, list(Radius)
        reaches = order.index(score) >= order.index(Radius(when.blast_radius))
        yield f"the blast radius is {score}" if reaches and change.files else None
    if pattern := when.message_matches:
        yield f"the message matches `{pattern}`" if re.search(pattern, message, re.M) else None
    if pattern := when.message_lacks:
        yield None if re.search(pattern, message, re.M) else f"the message lacks `{pattern}`"
