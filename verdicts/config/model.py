"""A config, in the shape of its file. The same classes are validated, and used."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import ClassVar, Literal, get_args

from ...core.errors import HoldsupError
from ...core.records import CheckKind, Json
from ...evidence.checks import Check, When
from .values import (
    Count,
    Folder,
    Function,
    PathPatterns,
    Positive,
    Regex,
    Result,
    RuleId,
    Seconds,
    Text,
)

CONFIG_FILE = "holdsup.toml"

RuleLevel = Literal["off", "note", "review", "block"]
RULE_LEVELS: tuple[str, ...] = get_args(RuleLevel)


class Table:
    __pydantic_config__: ClassVar[Json] = {"extra": "forbid", "strict": True}


@dataclass(frozen=True)
class CheckTable(Table):
    """One `[checks.NAME]`."""

    command: Text
    kind: CheckKind | None = None
    cwd: Folder = "."
    timeout: Seconds | None = None
    when: When = "always"
    in_place: bool = False
    paths: PathPatterns = ()  # where given, it runs only for a change to these


@dataclass(frozen=True)
class Isolation(Table):
    """The `[isolation]` table."""

    isolated: bool = False
    image: str | None = None
    memory_mb: Positive | None = None
    processes: Positive | None = None
    follow_agent: bool = True


@dataclass(frozen=True)
class Condition(Table):
    """When a rule of the user's applies. Every part that is given must hold."""

    paths: PathPatterns = ()
    diff_lines_over: Count | None = None
    findings: tuple[RuleId, ...] = ()
    results: tuple[Result, ...] = ()
    blast_radius: Literal["low", "medium", "high"] | None = None  # or higher
    message_matches: Regex | None = None
    message_lacks: Regex | None = None

    def __post_init__(self) -> None:
        if all(getattr(self, part.name) == part.default for part in fields(self)):
            names = ", ".join(part.name for part in fields(self))
            raise ValueError(f"give at least one of {names}")

    @property
    def needs_results(self) -> bool:
        return bool(self.findings or self.results or self.blast_radius)


@dataclass(frozen=True)
class OwnRule(Table):
    """One `[policy.rules.NAME]`."""

    when: Condition
    then: Literal["note", "review", "block"]
    say: str = ""


@dataclass(frozen=True)
class Plugin(Table):
    """One `[policy.plugins.NAME]`."""

    command: Text | None = None
    function: Function | None = None
    paths: PathPatterns = ()  # where given, it runs only for a change to these
    files: PathPatterns = ()  # taken from the base, beside its script
    timeout: Seconds | None = None

    def __post_init__(self) -> None:
        if (self.command is None) == (self.function is None):
            raise ValueError("give either `command` or `function`")


@dataclass(frozen=True)
class Policy(Table):
    """The `[policy]` table: what a change may touch and add."""

    allow: PathPatterns | None = None
    deny: PathPatterns = ()
    max_diff_lines: Positive | None = None
    personal_data: bool = False
    test_values: tuple[Text, ...] = ()
    test_value_paths: PathPatterns = ()
    dangerous: dict[str, Regex] = field(default_factory=dict[str, str])
    rules: dict[str, OwnRule] = field(default_factory=dict[str, OwnRule])
    plugins: dict[str, Plugin] = field(default_factory=dict[str, Plugin])


@dataclass(frozen=True)
class Config(Table):
    """holdsup.toml, or `[tool.holdsup]` in pyproject.toml."""

    version: Literal[1] = 1
    timeout: Seconds = 600.0
    allow_preexisting: bool = False
    clean: bool = False
    feedback_rounds: Count = 3
    store_prompts: bool = True
    fail_first: bool = True
    coverage: bool = False
    coverage_files: tuple[Text, ...] = ()
    test_paths: PathPatterns = ()
    hidden: Text | None = None
    request: Text | None = None
    examiner: Text | None = None
    examiner_timeout: Seconds = 300.0
    examiner_tokens: Positive = 500_000
    checks: dict[str, CheckTable] = field(default_factory=dict[str, CheckTable])
    rules: dict[str, RuleLevel] = field(default_factory=dict[str, RuleLevel])
    isolation: Isolation = field(default_factory=Isolation)
    policy: Policy = field(default_factory=Policy)

    @cached_property
    def named_checks(self) -> tuple[Check, ...]:
        return tuple(Check(name, **vars(table)) for name, table in self.checks.items())

    def require_checks_named(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self.checks:
                offered = ", ".join(self.checks) or "none"
                raise HoldsupError(f"the config has no check named {name}. It has: {offered}.")

    @cached_property
    def is_test_side(self) -> Callable[[str], bool]:
        from ...evidence.layout import belongs_to_tests

        if not self.test_paths:
            return belongs_to_tests
        from pathspec import GitIgnoreSpec

        spec = GitIgnoreSpec.from_lines(self.test_paths)

        def decide(path: str) -> bool:
            chosen = spec.check_file(path).include
            return belongs_to_tests(path) if chosen is None else chosen

        return decide
