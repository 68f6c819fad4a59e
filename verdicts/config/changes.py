"""What a change does to the config."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...core.errors import HoldsupError
from ...core.records import Finding, Severity
from ...evidence.source import Source
from ..rules.catalogue import finding
from .loading import config_in
from .policy import RULE_LEVELS, Limits, Policy


def config_findings(in_force: Policy, base: Source, new: Source) -> list[Finding]:
    """Say that a change to the config has no effect yet, and whether it loosens anything."""
    config, before = config_in(new.text), config_in(base.text)
    if config == before:
        return []
    path = config.origin if config.text else before.origin
    try:
        proposed = config.parse()
    except HoldsupError as error:
        message = f"The changed config cannot be read: {error}"
        return [finding("config-loosened", Severity.REVIEW, message, path, about=config.text)]
    if proposed == in_force:
        return []
    later = "takes effect once it is in the base, or is named with --config"
    if loosened := "; ".join(_loosenings(in_force, proposed)):
        message = f"The change loosens the config ({loosened}); it {later}."
        return [finding("config-loosened", Severity.REVIEW, message, path, about=loosened)]
    return [finding("config-changed", Severity.NOTE, f"The changed config {later}.", path)]


def _loosenings(old: Policy, new: Policy) -> Iterator[str]:
    kept = {(check.command, check.cwd, check.kind): check for check in new.checks}
    for check in old.checks:
        now = kept.get((check.command, check.cwd, check.kind))
        if now is None:
            yield f"check {check.name} is removed or changed"
        elif now.when not in (check.when, "always") or now.in_place > check.in_place:
            yield f"check {check.name} runs less often or less apart"
    for rule in sorted({*old.rules, *new.rules}):
        before, after = old.rules.get(rule), new.rules.get(rule)
        if after == "block" or after == before:
            continue
        if not (before and after) or RULE_LEVELS.index(after) < RULE_LEVELS.index(before):
            yield f"rule {rule} is set to {after or 'its default'}"
    if new.allow_preexisting > old.allow_preexisting:
        yield "allow_preexisting is on"
    if new.coverage < old.coverage or set(old.coverage_files) - set(new.coverage_files):
        yield "less coverage is measured"
    fewer = set(old.test_paths) - set(new.test_paths)
    if fewer or any(p.startswith("!") for p in set(new.test_paths) - set(old.test_paths)):
        yield "test_paths covers less"
    was, now_isolation = old.isolation, new.isolation
    if now_isolation.isolated < was.isolated or now_isolation.follow_agent < was.follow_agent:
        yield "isolation is weaker"
    yield from _looser_limits(old.limits, new.limits)


def _looser_limits(old: Limits, new: Limits) -> Iterator[str]:
    if old.allow is not None and (new.allow is None or _may_cover_more(old.allow, new.allow)):
        yield "allow covers more"
    if _may_cover_more(new.deny, old.deny):
        yield "deny covers less"
    if old.max_diff_lines and (new.max_diff_lines or math.inf) > old.max_diff_lines:
        yield "max_diff_lines is higher"
    if old.personal_data > new.personal_data:
        yield "personal_data is off"
    if set(new.test_values) - set(old.test_values):
        yield "test_values holds more"
    if _may_cover_more(old.test_value_paths, new.test_value_paths):
        yield "test_value_paths covers more"
    for name, pattern in old.dangerous.items():
        if pattern not in new.dangerous.values():
            yield f"pattern {name} is removed or changed"
    for rule in old.rules:
        levels = [RULE_LEVELS.index(each.then) for each in new.rules if each.when == rule.when]
        if max(levels, default=0) < RULE_LEVELS.index(rule.then):
            yield f"rule {rule.name} is removed, changed or milder"
    for plugin in old.plugins:
        if all(replace(p, name=plugin.name, timeout=plugin.timeout) != plugin for p in new.plugins):
            yield f"plug-in {plugin.name} is removed or changed"


def _may_cover_more(old: Sequence[str], new: Sequence[str]) -> bool:
    """Of gitignore patterns. The last one that matches wins, so beside a `!` their order counts."""
    if any(each not in old for each in new if not each.startswith("!")):
        return True
    return any(
        exception not in new or _undone(new, exception) - _undone(old, exception)
        for exception in old
        if exception.startswith("!") and new
    )


def _undone(patterns: Sequence[str], exception: str) -> set[str]:
    """The patterns that come after an exception, and so outrank it."""
    return {each for each in patterns[patterns.index(exception) :] if not each.startswith("!")}
