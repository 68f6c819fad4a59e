"""Which config is in force. It comes from the base, so that a change cannot exempt itself."""

import hashlib
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ...core.errors import HoldsupError
from ...core.project import Project, write_private
from ...core.records import Finding, Severity
from ...core.text import read_text
from ...evidence.source import Source, as_table
from ..rules.catalogue import finding
from .policy import CONFIG_FILE, RULE_LEVELS, Policy

_INIT_DIGEST = "init-config.sha256"


@dataclass(frozen=True)
class ConfigText:
    origin: str = CONFIG_FILE
    text: str = ""

    def parse(self) -> Policy:
        try:
            table = tomllib.loads(self.text)
        except tomllib.TOMLDecodeError as error:
            raise HoldsupError(
                f"{self.origin} is not valid TOML: {error}. Mend it there."
            ) from None
        if Path(self.origin).name == "pyproject.toml":
            table = as_table(table, "tool", "holdsup")
        if not table:
            return Policy()
        from .schema import validate

        return validate(table, self.text, self.origin)


def config_in(read: Callable[[str], str]) -> ConfigText:
    if text := read(CONFIG_FILE):
        return ConfigText(CONFIG_FILE, text)
    text = read("pyproject.toml")
    return ConfigText("pyproject.toml", text) if "tool.holdsup" in text else ConfigText()


def config_on_disk(root: Path) -> ConfigText:
    return config_in(
        lambda name: read_text(root / name, "config") if (root / name).is_file() else ""
    )


def named_config(path: Path) -> ConfigText:
    return ConfigText(str(path), read_text(path, "config"))


def trust_config(project: Project, text: str) -> None:
    """Let this exact text take effect before it is committed."""
    write_private(project.state / _INIT_DIGEST, _digest(text))


def trusted_config(project: Project) -> ConfigText | None:
    try:
        trusted = (project.state / _INIT_DIGEST).read_bytes()
    except OSError:
        return None
    config = config_on_disk(project.root)
    return config if _digest(config.text) == trusted else None


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode()).hexdigest().encode()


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
