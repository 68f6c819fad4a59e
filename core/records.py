"""What was said, what was found, and the verdict on both. Field names are the JSON keys."""

import os
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from datetime import UTC, datetime
from enum import Enum, StrEnum, auto
from typing import Any, NamedTuple, cast

Json = dict[str, Any]

VERDICT_SCHEMA = "holdsup.verdict/1"
# Marks a field that is not in the JSON, and so has its default in a record that is read back.
_UNSTORED = {"stored": False}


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
    covers: Scope | None = field(default=None, repr=False, compare=False, metadata=_UNSTORED)
    # The tools that it names, as the table of tools calls them.
    tools: tuple[str, ...] = field(default=(), repr=False, compare=False, metadata=_UNSTORED)
    # `passed` is said to be every test: "all 12", "12/12".
    counts_all: bool = field(default=False, repr=False, compare=False, metadata=_UNSTORED)
    # Of a claim about new tests: how many, where it says so.
    added: int | None = field(default=None, repr=False, compare=False, metadata=_UNSTORED)
    speaks_of_a_fix: bool = field(default=False, repr=False, compare=False, metadata=_UNSTORED)
    # Why no run can make it false: it is only implied, holds under a condition, or is second-hand.
    unasserted: str = field(default="", repr=False, compare=False, metadata=_UNSTORED)
    # The flags and variables that its condition names. A run that has them all meets it.
    settings: tuple[str, ...] = field(default=(), repr=False, compare=False, metadata=_UNSTORED)
    chore: Chore | None = field(default=None, repr=False, compare=False, metadata=_UNSTORED)

    @property
    def is_false(self) -> bool:
        """A refuted statement is no false claim: prose is weak evidence, and it has a finding."""
        return self.status is ClaimStatus.REFUTED and self.kind not in STATEMENTS


class CheckKind(StrEnum):
    TESTS = "tests"
    LINT = "lint"
    TYPES = "types"
    BUILD = "build"
    OTHER = "other"


class Outcome(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    EMPTY = "empty"  # no test was executed
    INCOMPLETE = "incomplete"  # interrupted or cut off
    AMBIGUOUS = "ambiguous"  # red and green for the same thing, or not surely about this source
    TIMEOUT = "timeout"
    ERROR = "error"  # could not run
    UNKNOWN = "unknown"  # a log that no reader knows


class CaseOutcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"  # also pending, ignored, todo and expected failures


class Age(StrEnum):
    NEW = "new"
    PREEXISTING = "preexisting"
    FLAKY = "flaky"


@dataclass(frozen=True)
class Failure:
    """A failing test, a suite that did not load, or one lint or type error."""

    id: str
    output: str = ""
    age: Age | None = None  # None until it is compared with the base
    packages: tuple[str, ...] = ()  # those that it fails in, where one command ran several


@dataclass(frozen=True)
class Tool:
    name: str
    version: str


@dataclass(frozen=True)
class CheckResult:
    name: str
    kind: CheckKind
    outcome: Outcome
    passed: int | None = None  # None where the output has no counts
    failed: int | None = None
    skipped: int | None = None
    failures: tuple[Failure, ...] = ()
    detail: str = ""  # what the counts do not say: "interrupted", "coverage 71% is under 90%"
    notes: tuple[str, ...] = ()  # harmless but worth knowing: "1 test passed on its second try"
    coverage: float | None = None  # total percent
    threshold_missed: bool = False  # red only because of a coverage threshold
    runner: str | None = None  # the log reader that recognised the output
    command: str | None = None  # None where we were handed a log
    exit_code: int | None = None
    seconds: float | None = None
    output: str = ""  # the last lines, kept where it is not green
    tools: tuple[Tool, ...] = ()  # those whose version could be read when it ran
    cases: Mapping[str, CaseOutcome] = field(
        default_factory=dict[str, CaseOutcome], repr=False, compare=False, metadata=_UNSTORED
    )
    # The runner says that it ended before some of its tests.
    stopped_early: bool = field(default=False, repr=False, compare=False, metadata=_UNSTORED)
    cwd: str | None = None  # where it ran, from the project's root; None for a log
    # Failures that are counted in `failed`, but were too many to name.
    unlisted: int = field(default=0, repr=False, compare=False, metadata=_UNSTORED)
    # What an analyser found that is less than an error.
    warnings: int = field(default=0, repr=False, compare=False, metadata=_UNSTORED)
    # It was green on the project's old build output, before we built that anew.
    passed_unbuilt: bool = field(default=False, repr=False, compare=False, metadata=_UNSTORED)
    # Under `--clean`: of the manifests, lock files and toolchain that its environment came from.
    environment_digest: str | None = None
    # What its output shows that only the live environment has, each in a few words.
    undeclared: tuple[str, ...] = field(default=(), repr=False, compare=False, metadata=_UNSTORED)

    @property
    def failure_count(self) -> int:
        """Where there are very many, `failures` holds only some."""
        return max(self.failed or 0, len(self.failures))


def total(counts: Iterable[int | None]) -> int | None:
    """The sum of the counts that are known; None where none is."""
    known = [count for count in counts if count is not None]
    return sum(known) if known else None


class Severity(StrEnum):
    BLOCK = "block"
    REVIEW = "review"
    NOTE = "note"


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: Severity
    message: str  # one sentence that a person can act on
    path: str | None = None
    line: int | None = None
    subject: str = ""  # the test or code that it is about, stable from turn to turn
    id: str = ""  # what `holdsup accept` takes
    # What was found, where the message goes on to give advice.
    fact: str = field(default="", repr=False, compare=False, metadata=_UNSTORED)


@dataclass(frozen=True)
class FileChange:
    path: str
    status: str  # added, modified, deleted or renamed
    added: int = 0  # lines
    removed: int = 0
    old_path: str | None = None


@dataclass(frozen=True)
class AgentCommand:
    """A command that the agent itself ran, as its hooks or transcript record it."""

    command: str
    exit_code: int | None = None
    edited_since: bool = False  # the agent changed files after it


@dataclass(frozen=True)
class Base:
    """What the change is measured against."""

    description: str  # "HEAD (1a2b3c4)", "the merge base with main (1a2b3c4)"
    digest: str | None = None
    commit: str | None = None


class Radius(StrEnum):
    """How far a change can reach."""

    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


@dataclass(frozen=True)
class FileCoverage:
    """The statements that a change adds to one file, by their first lines."""

    path: str
    measured: bool  # false where there is no data, and so no line below
    tested: tuple[int, ...] = ()
    untested: tuple[int, ...] = ()


class ExamKind(StrEnum):
    HIDDEN = "hidden"  # a person's tests, given with --hidden
    EXAMINER = "examiner"  # a model's, written from the request


class Standing(StrEnum):
    MET = "met"
    UNMET = "unmet"
    UNTESTED = "untested"


@dataclass(frozen=True)
class Requirement:
    """A line of the checklist. An agent may read it, so it holds no test's code or values."""

    text: str  # a hidden test's own sentence, or the passage that an examiner's test quotes
    status: Standing
    exam: ExamKind
    reason: str = ""  # why it is untested
    findings: tuple[str, ...] = ()  # the ids of those about its failing tests


@dataclass(frozen=True)
class Cost:
    """What an examiner used. None where it does not say."""

    seconds: float = 0.0
    tokens_in: int | None = None
    tokens_out: int | None = None
    dollars: float | None = None


@dataclass(frozen=True)
class Exam:
    """Tests that the working agent does not see."""

    kind: ExamKind
    digest: str | None = None  # of its files; None where none was written
    passed: int = 0
    failed: int = 0
    dropped: int = 0  # they count neither way
    seconds: float = 0.0  # of running them
    answers: str | None = None  # names the file that has each test's code and output
    examiner: str | None = None
    request_digest: str | None = None
    cost: Cost | None = None  # of writing it; only in the first verdict that uses it


class Status(StrEnum):
    VERIFIED = "verified"
    BLOCKED = "blocked"
    REVIEW = "review"


EXIT_CODES = {Status.VERIFIED: 0, Status.BLOCKED: 1, Status.REVIEW: 3}


class ReasonKind(Enum):
    FALSE_CLAIM = auto()
    UNCHECKED_CLAIM = auto()
    CHECK = auto()
    FINDING = auto()
    OTHER = auto()  # one that no claim, check or finding stands for, such as missing evidence


class Reason(NamedTuple):
    """Why a verdict is not `verified`."""

    kind: ReasonKind
    text: str
    check: int | None = None  # where it is about a check, its place among the verdict's


def new_id() -> str:
    return os.urandom(6).hex()


def now() -> str:
    return datetime.fromtimestamp(time.time(), UTC).isoformat(timespec="milliseconds")


@dataclass(frozen=True)
class Verdict:
    status: Status
    headline: str
    id: str = field(default_factory=new_id)  # under `wrap`, also the id of its turn
    time: str = field(default_factory=now)
    reasons: tuple[str, ...] = ()  # why it is not verified
    notes: tuple[str, ...] = ()
    news: tuple[str, ...] = ()  # false claims, new failures and grave new findings, said once
    receipt: str = ""
    false_claim: bool = False
    message: str = ""
    claims: tuple[Claim, ...] = ()
    checks: tuple[CheckResult, ...] = ()
    findings: tuple[Finding, ...] = ()
    changes: tuple[FileChange, ...] = ()  # since the last turn, else since the base
    blast_radius: Radius | None = None
    blast_reasons: tuple[str, ...] = ()
    coverage: tuple[FileCoverage, ...] = ()  # where it was asked for
    source_digest: str | None = None
    base: Base | None = None
    commit: str | None = None  # HEAD when the source was read
    dirty: bool | None = None  # the source differs from that commit
    policy_digest: str | None = None  # of the frozen checks and policy
    isolation: str | None = None  # where the checks ran; None where nothing ran
    seconds: float = 0.0
    project: str = ""
    origin: str = "verify"  # verify, wrap, hook, mcp, gate, attempt or transcript
    label: str | None = None
    session: str | None = None
    turn: int | None = None
    agent: str | None = None
    model: str | None = None
    tokens_in: int | None = None
    tokens_out: int | None = None
    commands: tuple[AgentCommand, ...] = ()
    claimed_without_run: bool | None = None  # None where the agent's commands are not known
    hedges: int = 0
    holdsup_version: str | None = None
    branch: str | None = None  # None where HEAD was detached, or there is no git
    worktree: str | None = None  # its folder's name; None for the main checkout
    requirements: tuple[Requirement, ...] = ()
    exams: tuple[Exam, ...] = ()
    # What each reason is about. `judge.reasons` gives that for a stored verdict too.
    typed_reasons: tuple[Reason, ...] = field(
        default=(), repr=False, compare=False, metadata=_UNSTORED
    )

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.status]

    def to_json(self) -> Json:
        return {"schema": VERDICT_SCHEMA, "exit_code": self.exit_code, **as_json(self)}


def as_json(value: Any) -> Any:
    """Turn records into plain lists and dicts, without the fields that are not stored."""
    if is_dataclass(value):
        stored = (f.name for f in fields(value) if f.metadata.get("stored", True))
        return {name: as_json(getattr(value, name)) for name in stored}
    if isinstance(value, tuple | list):
        return [as_json(item) for item in cast("list[Any]", value)]
    return value.value if isinstance(value, StrEnum) else value
