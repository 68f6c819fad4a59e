"""What a change does to the config."""

from collections.abc import Iterator

from ...core.errors import HoldsupError
from ...core.records import Finding, Severity
from ...evidence.source import Source
from ..rules.catalogue import finding
from .loading import config_in
from .policy import RULE_LEVELS, Policy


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
    fewer = set(old.test_paths) - set(new.test_paths)
    if fewer or any(p.startswith("!") for p in set(new.test_paths) - set(old.test_paths)):
        yield "test_paths covers less"
    was, now_isolation = old.isolation, new.isolation
    if now_isolation.isolated < was.isolated or now_isolation.follow_agent < was.follow_agent:
        yield "isolation is weaker"
