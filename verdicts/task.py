"""What an entry point hands to the pipeline."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.project import Project
from ..core.records import AgentCommand, CheckResult, Finding
from ..evidence.checks import Check
from .config.policy import Policy

if TYPE_CHECKING:
    from ..evidence.workspaces import AgentSandbox, Confinement
    from .harden import Hardening

Output = Callable[[bytes], None]


class Interrupted(Exception):
    """Raised from `Task.on_output` to end the running check."""


@dataclass(frozen=True)
class OpenFinding:
    finding: Finding
    base: str  # the digest that it was found against


@dataclass
class Memory:
    """What earlier turns of a session left open. The pipeline brings it up to date."""

    findings: list[OpenFinding] = field(default_factory=list[OpenFinding])
    regressions: list[str] = field(default_factory=list[str])  # the agent's, still failing
    examined: bool = False  # this turn's change was examined to the end


@dataclass
class Task:
    project: Project
    message: str
    policy: Policy = field(default_factory=Policy)
    source: str | None = None  # digests, like the next two
    base: str | None = None
    frozen: str | None = None  # where checks and config come from; the base, outside a session
    cwd: str = "."
    given: Check | None = None  # runs in place of the configured and detected checks
    added: Sequence[Check] = ()  # run beside them
    requested: Sequence[str] = ()  # names of checks that do not run by themselves
    logs: Sequence[CheckResult] | None = None  # where given, nothing runs
    timeout: float | None = None
    isolated: bool = False
    sandbox: "AgentSandbox | None" = None
    allow_preexisting: bool = False
    require_claim: bool = False
    trust: bool = False  # dangerous code is a note
    fail_fast: bool = False  # stop at the first failure that is confirmed
    quick: bool = False  # run only the tests that the change reaches
    coverage: bool = False
    coverage_files: Sequence[Path] = ()
    harden: "Hardening | None" = None
    is_candidate: bool = False  # the source is a proposal, and not what is on disk
    config_is_named: bool = False
    session: str | None = None
    commands: Sequence[AgentCommand] | None = None
    first_turn: int | None = None  # of those whose edits it covers
    earlier_text: str = ""  # the messages of those before its own
    memory: Memory = field(default_factory=Memory)
    notes: list[str] = field(default_factory=list[str])
    doubts: list[str] = field(default_factory=list[str])  # known beforehand; they give review
    on_output: Output = lambda chunk: None  # also called with b"" while a check is silent

    @property
    def all_said(self) -> str:
        return f"{self.earlier_text}\n\n{self.message}".strip()

    @property
    def tolerates_old_failures(self) -> bool:
        return self.allow_preexisting or self.policy.allow_preexisting

    @property
    def measures_coverage(self) -> bool:
        return self.coverage or self.policy.coverage

    def time_limit(self, own: float | None = None) -> float:
        """The flag comes first, then a check's or plug-in's own limit, then the config's."""
        return self.timeout or own or self.policy.timeout

    @property
    def confinement(self) -> "Confinement":
        return confinement_for(self.policy, self.isolated, self.sandbox)


def confinement_for(
    policy: Policy, isolated: bool, sandbox: "AgentSandbox | None"
) -> "Confinement":
    from ..evidence.workspaces import Confinement

    wanted, usual = policy.isolation, Confinement()
    return Confinement(
        isolated=isolated or wanted.isolated,
        image=wanted.image,
        memory_mb=wanted.memory_mb or usual.memory_mb,
        processes=wanted.processes or usual.processes,
        sandbox=sandbox if wanted.follow_agent else None,
    )
