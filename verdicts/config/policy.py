"""A config, as the pipeline uses it."""

import hashlib
from collections.abc import Callable, Mapping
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
class Policy:
    checks: tuple[Check, ...] = ()
    timeout: float = 600.0
    allow_preexisting: bool = False
    feedback_rounds: int = 3
    test_paths: tuple[str, ...] = ()
    rules: Mapping[str, str] = field(default_factory=dict[str, str])
    isolation: Isolation = Isolation()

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
