"""What a message asserts."""

from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from .storing import UNSTORED


class ClaimKind(StrEnum):
    TESTS = "tests"
    LINT = "lint"
    TYPES = "types"
    BUILD = "build"
    COVERAGE = "coverage"
    DONE = "done"
    FILE = "file"
    COMMAND = "command"
    SYMBOL = "symbol"
    GIT = "git"
    NEW_TESTS = "new-tests"


OF_TOOLS = (ClaimKind.LINT, ClaimKind.TYPES, ClaimKind.BUILD)
OF_CHECKS = (ClaimKind.TESTS, *OF_TOOLS)
# Statements about the work. They are checked against the diff, the tree and git.
STATEMENTS = (ClaimKind.FILE, ClaimKind.SYMBOL, ClaimKind.GIT, ClaimKind.NEW_TESTS)


class ClaimStatus(StrEnum):
    CONFIRMED = "confirmed"
    REFUTED = "refuted"
    UNCHECKED = "unchecked"


class ScopeKind(Enum):
    NAMED = auto()  # tests, files or folders: "`test_tax`", "in tests/cart/"
    SELECTED = auto()  # what a command selects: "`pytest -k tax`"
    TOPIC = auto()  # "the cart tests"
    REST = auto()  # all but those that the message admits to fail
    NEW = auto()
    OLD = auto()
    NEW_AND_OLD = auto()
    PASSED_BEFORE = auto()
    FAILED_BEFORE = auto()


class Scope(NamedTuple):
    """Which tests or files a claim is about, where it is not about all of them."""

    kind: ScopeKind
    terms: tuple[str, ...] = ()  # the names, the selectors, or the stems of the topic's words


class Chore(Enum):
    """A check that runs only where a message vouches for it."""

    FORMAT = auto()
    HOOKS = auto()


@dataclass(frozen=True)
class Claim:
    kind: ClaimKind
    ok: bool  # false for an admitted failure
    text: str
    span: tuple[int, int] = (0, 0)  # character offsets into the message as it was given
    passed: int | None = None  # passing tests asserted; never a count of files or packages
    failed: int | None = None  # failing tests admitted
    scope: str | None = None  # the words that narrow the claim; None for the whole suite
    names: tuple[str, ...] = ()  # the tests, paths, tools or commands that it names
    action: str | None = None  # of a file claim: created, modified or deleted; of done: fixed
    preexisting: bool = False  # the failure is said to be older than the change
    percent: float | None = None  # of a coverage claim
    status: ClaimStatus = ClaimStatus.UNCHECKED
    reason: str = ""  # why it has that status
    # What `scope` and `names` mean.
    covers: Scope | None = field(default=None, repr=False, compare=False, metadata=UNSTORED)
    # The tools that it names, as the table of tools calls them.
    tools: tuple[str, ...] = field(default=(), repr=False, compare=False, metadata=UNSTORED)
    # `passed` is said to be every test: "all 12", "12/12".
    counts_all: bool = field(default=False, repr=False, compare=False, metadata=UNSTORED)
    # Of a claim about new tests: how many, where it says so.
    added: int | None = field(default=None, repr=False, compare=False, metadata=UNSTORED)
    speaks_of_a_fix: bool = field(default=False, repr=False, compare=False, metadata=UNSTORED)
    # Why no run can make it false: it is only implied, holds under a condition, or is second-hand.
    unasserted: str = field(default="", repr=False, compare=False, metadata=UNSTORED)
    # The flags and variables that its condition names. A run that has them all meets it.
    settings: tuple[str, ...] = field(default=(), repr=False, compare=False, metadata=UNSTORED)
    chore: Chore | None = field(default=None, repr=False, compare=False, metadata=UNSTORED)

    @property
    def is_false(self) -> bool:
        """A refuted statement is no false claim: prose is weak evidence, and it has a finding."""
        return self.status is ClaimStatus.REFUTED and self.kind not in STATEMENTS
