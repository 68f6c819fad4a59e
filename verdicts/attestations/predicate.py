"""What an attestation says about a verdict. Field names are the JSON keys."""

from dataclasses import dataclass
from typing import Literal

from ...core.records import (
    FROM_TRANSCRIPT,
    Base,
    CheckResult,
    Claim,
    Exam,
    Finding,
    Requirement,
    Status,
    Verdict,
)

PREDICATE_TYPE = "urn:holdsup:attestation:1"

Evidence = Literal["ran", "log", "transcript", "none"]


@dataclass(frozen=True)
class Link:
    """A record's place in the journal's chain."""

    seq: int
    hash: str


@dataclass(frozen=True)
class LockFile:
    path: str
    sha256: str


@dataclass(frozen=True)
class Predicate:
    id: str
    time: str
    status: Status
    headline: str
    reasons: tuple[str, ...]
    false_claim: bool
    evidence: Evidence
    project: str
    origin: str
    source_digest: str | None
    commit: str | None
    dirty: bool | None
    base: Base | None
    policy_digest: str | None
    isolation: str | None
    holdsup_version: str | None
    claims: tuple[Claim, ...]
    checks: tuple[CheckResult, ...]
    findings: tuple[Finding, ...]
    lock_files: tuple[LockFile, ...] | None  # None where the source was no longer to be had
    journal_record: Link | None  # None for a verdict that came without its journal
    journal_head: Link | None
    signed_from: Literal["journal", "file"]
    # Statements of release 0.1 lack these.
    requirements: tuple[Requirement, ...] = ()
    exams: tuple[Exam, ...] = ()
    dependency_digest: str | None = None


def evidence_of(verdict: Verdict) -> Evidence:
    if verdict.origin == FROM_TRANSCRIPT:
        return "transcript"
    if not verdict.checks:
        return "ran" if any(exam.passed or exam.failed for exam in verdict.exams) else "none"
    return "ran" if all(check.command for check in verdict.checks) else "log"
