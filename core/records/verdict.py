"""The verdict on a message and the work behind it."""

from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from .changes import Base, FileChange, FileCoverage, Finding, Radius
from .checks import AgentCommand, CheckResult
from .claims import Claim
from .exams import Exam, Requirement
from .storing import UNSTORED, Json, as_json, new_id, now

VERDICT_SCHEMA = "holdsup.verdict/1"
FROM_TRANSCRIPT = "transcript"  # the origin of a verdict that `audit` gave, with nothing run


class Status(StrEnum):
    VERIFIED = "verified"
    BLOCKED = "blocked"
    REVIEW = "review"


EXIT_CODES = {Status.VERIFIED: 0, Status.BLOCKED: 1, Status.REVIEW: 3}
BY_GRAVITY = (Status.VERIFIED, Status.REVIEW, Status.BLOCKED)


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
        default=(), repr=False, compare=False, metadata=UNSTORED
    )

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.status]

    @property
    def ran_clean(self) -> bool:
        """Whether its checks had only what the project declares, as under `--clean`."""
        return any(check.environment_digest for check in self.checks)

    def to_json(self) -> Json:
        return {"schema": VERDICT_SCHEMA, "exit_code": self.exit_code, **as_json(self)}
