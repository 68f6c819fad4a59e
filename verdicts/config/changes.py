"""What a change does to the config."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...core.errors import HoldsupError
from ...core.records import Finding, Severity
from ...evidence.source import Source
from ..rules.catalogue import finding
from .loading import config_in
from .model import RULE_LEVELS, CheckTable, Config, Policy


def config_findings(in_force: Config, base: Source, new: Source) -> list[Finding]:
    """Say that a change to the config has no effect yet, and whether it loosens anything."""
    before = config_in(base.text)
    after = config_in(new.text)
    if after == before:
        return []
    path = after.origin if after.text else before.origin
    try:
        proposed = after.parse()
    except HoldsupError as error:
        message = f"The changed config cannot be read: {error}"
        return [finding("config-loosened", Severity.REVIEW, message, path, about=after.text)]
    if proposed == in_force:
        return []
    later = "does not apply to the change that makes it, unless you name it with --config"
    if loosened := "; ".join(_loosenings(in_force, proposed)):
        message = f"The change loosens the config ({loosened}); it {later}."
        # Consent to one examiner or folder is none to another.
        exams = (proposed.hidden, proposed.request, proposed.examiner)
        about = (loosened, exams) if any(_other_exams(in_force, proposed)) else loosened
        return [finding("config-loosened", Severity.REVIEW, message, path, about=about)]
    return [finding("config-changed", Severity.NOTE, f"The changed config {later}.", path)]


def _loosenings(old: Config, new: Config) -> Iterator[str]:
    yield from _looser_checks(old, new)
    yield from _milder_rules(old, new)
    yield from _looser_settings(old, new)
    yield from _other_exams(old, new)
    yield from _looser_limits(old.policy, new.policy)
    yield from _fewer_own_rules(old.policy, new.policy)


def _turned_on(was: bool, now: bool) -> bool:
    return now and not was


def _turned_off(was: bool, now: bool) -> bool:
    return was and not now


def _looser_checks(old: Config, new: Config) -> Iterator[str]:
    kept = {_what_runs(check): check for check in new.checks.values()}
    for name, check in old.checks.items():
        now = check if new.checks.get(name) == check else kept.get(_what_runs(check))
        if now is None:
            yield f"check {name} is removed or changed"
        elif now.when not in (check.when, "always") or _turned_on(check.in_place, now.in_place):
            yield f"check {name} runs less often or less apart"
        elif now.paths and (not check.paths or _may_cover_more(now.paths, check.paths)):
            yield f"check {name} runs for fewer paths"
    usual = [check for check in new.checks.values() if check.when == "always"]
    replaces_detection = usual and all(check.when != "always" for check in old.checks.values())
    if replaces_detection and all(check.paths for check in usual):
        yield "the detected tests give way to checks that run only for some paths"


def _what_runs(check: CheckTable) -> tuple[object, ...]:
    return check.command, check.cwd, check.kind


def _milder_rules(old: Config, new: Config) -> Iterator[str]:
    for rule in sorted({*old.rules, *new.rules}):
        before = old.rules.get(rule)
        after = new.rules.get(rule)
        if after in ("block", before):
            continue
        # A rule's default depends on the finding, so any level but "block" may be milder.
        if not before or not after or RULE_LEVELS.index(after) < RULE_LEVELS.index(before):
            yield f"rule {rule} is set to {after or 'its default'}"


def _looser_settings(old: Config, new: Config) -> Iterator[str]:
    if _turned_on(old.allow_preexisting, new.allow_preexisting):
        yield "allow_preexisting is on"
    if _turned_off(old.clean, new.clean):
        yield "clean is off"
    if _turned_off(old.coverage, new.coverage) or set(old.coverage_files) - set(new.coverage_files):
        yield "less coverage is measured"
    removed = set(old.test_paths) - set(new.test_paths)
    added = set(new.test_paths) - set(old.test_paths)
    if removed or any(pattern.startswith("!") for pattern in added):
        yield "test_paths covers less"
    no_longer_isolated = _turned_off(old.isolation.isolated, new.isolation.isolated)
    no_longer_follows = _turned_off(old.isolation.follow_agent, new.isolation.follow_agent)
    if no_longer_isolated or no_longer_follows:
        yield "isolation is weaker"


def _other_exams(old: Config, new: Config) -> Iterator[str]:
    """No value is given, since an agent may read this."""
    if old.hidden and new.hidden != old.hidden:
        yield "hidden is removed or changed"
    # An added file would take the place of the user's prompts.
    if new.request != old.request:
        yield "request is removed or changed" if old.request else "request is added"
    # An added examiner is a command that runs unconfined, and is sent the project.
    if new.examiner != old.examiner:
        yield "examiner is removed or changed" if old.examiner else "examiner is added"
    limits = (old.examiner_timeout, old.examiner_tokens)
    if old.examiner and (new.examiner_timeout, new.examiner_tokens) != limits:
        yield "the examiner's limits are changed"


def _looser_limits(old: Policy, new: Policy) -> Iterator[str]:
    if old.allow is not None and (new.allow is None or _may_cover_more(old.allow, new.allow)):
        yield "allow covers more"
    if _may_cover_more(new.deny, old.deny):
        yield "deny covers less"
    if old.max_diff_lines and (not new.max_diff_lines or new.max_diff_lines > old.max_diff_lines):
        yield "max_diff_lines is higher"
    if _turned_off(old.personal_data, new.personal_data):
        yield "personal_data is off"
    if set(new.test_values) - set(old.test_values):
        yield "test_values holds more"
    if _may_cover_more(old.test_value_paths, new.test_value_paths):
        yield "test_value_paths covers more"


def _fewer_own_rules(old: Policy, new: Policy) -> Iterator[str]:
    """A new name loosens nothing, so each is looked for by what it does."""
    for name, pattern in old.dangerous.items():
        if pattern not in new.dangerous.values():
            yield f"pattern {name} is removed or changed"
    for name, rule in old.rules.items():
        alike = [each for each in new.rules.values() if each.when == rule.when]
        level = max((RULE_LEVELS.index(each.then) for each in alike), default=0)
        if level < RULE_LEVELS.index(rule.then):
            yield f"rule {name} is removed, changed or milder"
    kept = [replace(plugin, timeout=None) for plugin in new.plugins.values()]
    for name, plugin in old.plugins.items():
        if replace(plugin, timeout=None) not in kept:
            yield f"plug-in {name} is removed or changed"


def _may_cover_more(old: Sequence[str], new: Sequence[str]) -> bool:
    """Of gitignore patterns. The last one that matches wins, so beside a `!` their order counts."""
    if not new:
        return False
    if any(each not in old for each in new if not each.startswith("!")):
        return True
    for exception in old:
        if not exception.startswith("!"):
            continue
        if exception not in new or _outranking(new, exception) - _outranking(old, exception):
            return True
    return False


def _outranking(patterns: Sequence[str], exception: str) -> set[str]:
    """The patterns that come after an exception, and so outrank it."""
    return {each for each in patterns[patterns.index(exception) :] if not each.startswith("!")}
