"""A config, as the pipeline uses it."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ...evidence.checks import Check
from ...evidence.layout import belongs_to_tests

CONFIG_FILE = "holdsup.toml"
RULE_LEVELS = ("off", "note", "review", "block")


@dataclass(frozen=True)
class Isolation:
    isolated: bool = False
    image: str | None = None
    memory_mb: int | None = None
    processes: int | None = None
    follow_agent: bool = True


@dataclass(frozen=True)
class Condition:
    """Every part that is given must hold."""

    paths: tuple[str, ...] = ()
    diff_lines_over: int | None = None
    findings: tuple[str, ...] = ()
    results: tuple[str, ...] = ()  # "OUTCOME" or "CHECK:OUTCOME"
    blast_radius: str | None = None  # or higher
    message_matches: str | None = None
    message_lacks: str | None = None

    @property
    def needs_results(self) -> bool:
        return bool(self.findings or self.results or self.blast_radius)


@dataclass(frozen=True)
class OwnRule:
    name: str
    when: Condition
    then: str
    say: str = ""


@dataclass(frozen=True)
class Plugin:
    name: str
    command: str | None = None
    function: str | None = None  # "path/to/file.py:name"
    paths: tuple[str, ...] = ()  # where given, it runs only for a change to these
    files: tuple[str, ...] = ()  # taken from the base, beside its script
    timeout: float | None = None


@dataclass(frozen=True)
class Limits:
    """The `[policy]` table."""

    allow: tuple[str, ...] | None = None
    deny: tuple[str, ...] = ()
    max_diff_lines: int | None = None
    personal_data: bool = False
    test_values: tuple[str, ...] = ()
    test_value_paths: tuple[str, ...] = ()
    dangerous: Mapping[str, str] = field(default_factory=dict[str, str])
    rules: tuple[OwnRule, ...] = ()
    plugins: tuple[Plugin, ...] = ()


@dataclass(frozen=True)
class Policy:
    checks: tuple[Check, ...] = ()
    timeout: float = 600.0
    allow_preexisting: bool = False
    feedback_rounds: int = 3
    fail_first: bool = True
    coverage: bool = False
    coverage_files: tuple[str, ...] = ()
    test_paths: tuple[str, ...] = ()
    rules: Mapping[str, str] = field(default_factory=dict[str, str])
    isolation: Isolation = Isolation()
    limits: Limits = field(default_factory=Limits)

    @cached_property
    def is_test_side(self) -> Callable[[str], bool]:
        if not self.test_paths:
            return belongs_to_tests
        from pathspec import GitIgnoreSpec

        spec = GitIgnoreSpec.from_lines(self.test_paths)

        def decide(path: str) -> bool:
            chosen = spec.check_file(path).include
            return belongs_to_tests(path) if chosen is None else chosen

        return decide

    def digest(self, checks: object) -> str:
        """Of this policy and the checks that it led to."""
        return hashlib.sha256(ascii((self, checks)).encode()).hexdigest()


def matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    """Whether a path is among those that these gitignore patterns name."""
    if not patterns:
        return lambda path: False
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(patterns).match_file
