"""What an entry point hands to the pipeline. It is frozen: whoever knows more makes a new one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from ..core.errors import HoldsupError
from ..core.project import Project
from ..core.records import Base, CheckResult, FileChange, Finding
from ..core.redact import learn_secrets_of
from ..evidence.checks import Check
from .config.loading import config_on_disk
from .config.model import Config
from .options import Options, StrPath

if TYPE_CHECKING:
    from ..core.actions import Action
    from ..evidence.workspaces import AgentSandbox, Confinement
    from .exams.task import Task

Output = Callable[[bytes], None]


class Interrupted(Exception):
    """Raised from `Request.on_output` to end the running check."""


def _ignore(chunk: bytes) -> None:
    pass


@dataclass(frozen=True)
class Origin:
    """Who asks, and what is known of the agent's turn."""

    name: str = "verify"  # the verdict's `origin`
    verdict_id: str | None = None  # None: a new one
    session: str | None = None
    turn: int | None = None
    branch: str | None = None  # when the turn ended; None: the one that is checked out
    agent: str | None = None
    model: str | None = None
    tokens_in: int | None = None
    tokens_out: int | None = None
    actions: "tuple[Action, ...] | None" = None  # None where they are not known
    sandbox: "AgentSandbox | None" = None


@dataclass(frozen=True)
class Sources:
    """The states of the project that a verdict is about, by their digests."""

    new: str | None = None
    base: Base | None = None
    frozen: str | None = None  # where a session's checks and config come from; else the base
    is_candidate: bool = False  # `new` is not what is on disk: a proposal, or another branch
    commit: str | None = None  # HEAD when `new` was read
    commit_before: str | None = None  # in a session: HEAD when the work began
    dirty: bool | None = None  # `new` differs from that commit
    turn_changes: tuple[FileChange, ...] | None = None  # in a session: those of this turn alone

    @property
    def base_digest(self) -> str | None:
        return self.base.digest if self.base else None


@dataclass(frozen=True)
class OpenFinding:
    finding: Finding
    base: str  # a source without the edit that it is about
    checks: tuple[str, ...] = ()  # the test commands that ran when it was found
    is_stale: bool = False  # someone has changed the source since it was last seen to be open
    is_altered: bool = False  # and that edit too
    remains: bool = True  # the new source has most of that edit


@dataclass(frozen=True)
class LeftOver:
    """Edits in the base that no verdict has covered, as those of an agent that was killed."""

    base: str  # the base without them
    text: str  # what was said of them


@dataclass(frozen=True)
class SilencedTest:
    """A test that an agent switched off or weakened without a word, while it still passed."""

    name: str  # its id, without parameters
    cases: tuple[str, ...]
    path: str | None  # None where its code cannot be found
    action: str  # what was done to it: the name of an `Action`
    forms: tuple[str, ...]  # digests of its code, as agents have left it
    time: str
    was_hinted_at: bool = False  # the message said only that tests were edited
    runs: int = 0  # the later turns in which it was run


@dataclass(frozen=True)
class Silenced:
    tests: tuple[SilencedTest, ...]
    base: str  # a source that has them as they were
    commit: str | None  # HEAD before the first was silenced


@dataclass(frozen=True)
class StillOpen:
    """What earlier turns, of any session, have left for this verdict."""

    findings: tuple[OpenFinding, ...] = ()
    regressions: tuple[str, ...] = ()  # tests that an agent broke, and that still fail
    unexamined_text: str = ""  # the messages of this session's turns that no verdict has covered
    first_turn: int = 0  # the earliest of those turns, or else this one
    announced: tuple[str, ...] = ()  # ids of findings that the user has been alerted to
    left_over: LeftOver | None = None
    silenced: Silenced | None = None
    newly_silenced: tuple[Silenced, ...] = ()  # after a verdict: by the change that it judged


@dataclass(frozen=True)
class Request:
    project: Project
    message: str = ""
    config: Config = field(default_factory=Config)
    options: Options = field(default_factory=Options)
    cwd: str = "."  # relative to the project's root
    origin: Origin = field(default_factory=Origin)
    sources: Sources = field(default_factory=Sources)
    task: "Task | None" = None  # None: the flags and the config say what it is
    # Asked while only the examiner is waited for. None: it is waited for to the end.
    may_wait: Callable[[], bool] | None = None
    logs: tuple[CheckResult, ...] | None = None  # where given, nothing runs
    still_open: StillOpen = field(default_factory=StillOpen)
    notes: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()  # known beforehand; they give review
    # The change is an agent's finished work, so what it leaves open is kept.
    is_a_turn: bool = False
    spans_branches: bool = False  # the message may be about another branch than this source's
    is_stale: bool = False  # the source has changed since the message was written
    is_a_commit_message: bool = False
    runs_afresh: bool = False  # no cached run is used
    on_output: Output = _ignore  # also called with b"" while a check is silent

    @classmethod
    def in_folder(
        cls,
        cwd: StrPath | None,
        options: Options,
        message: str = "",
        on_output: Output | None = None,
    ) -> Self:
        """For the project around a folder, with the config on disk. It has no sources yet."""
        folder = Path(cwd or ".").resolve()
        if not folder.is_dir():
            raise HoldsupError(f"{cwd} is not a folder. Give the folder of the project to check.")
        project = Project.at(folder)
        learn_secrets_of(project.root)
        config = (options.config or config_on_disk(project.root)).parse()
        config.require_checks_named(options.checks)
        inside = folder.relative_to(project.root).as_posix()
        return cls(project, message, config, options, inside, on_output=on_output or _ignore)

    def noting(self, notes: Sequence[str]) -> Self:
        return replace(self, notes=(*self.notes, *notes))

    def doubting(self, doubt: str) -> Self:
        return replace(self, doubts=(*self.doubts, doubt))

    @property
    def given_check(self) -> Check | None:
        """It runs in place of the configured and detected checks."""
        line = self.options.command
        return Check(line, line, cwd=self.cwd) if line else None

    @property
    def criteria(self) -> list[Check]:
        """They run beside the other checks."""
        return [Check(line, line, cwd=self.cwd) for line in self.options.criteria]

    @property
    def all_said(self) -> str:
        return f"{self.still_open.unexamined_text}\n\n{self.message}".strip()

    @property
    def tolerates_old_failures(self) -> bool:
        return self.options.allow_preexisting or self.config.allow_preexisting

    @property
    def measures_coverage(self) -> bool:
        return self.options.coverage or self.config.coverage

    @property
    def examiner(self) -> str | None:
        return self.options.examiner or self.config.examiner

    @property
    def has_exams(self) -> bool:
        options = self.options
        return bool(options.hidden or options.request or self.config.hidden or self.examiner)

    def time_limit(self, own: float | None = None) -> float:
        """The flag comes first, then a check's or plug-in's own limit, then the config's."""
        return self.options.timeout or own or self.config.timeout

    @property
    def confinement(self) -> "Confinement":
        from ..evidence.workspaces import Confinement

        wanted = self.config.isolation
        usual = Confinement()
        clean = self.options.clean or self.config.clean
        sandbox = self.origin.sandbox if wanted.follow_agent else None
        return Confinement(
            isolated=self.options.isolated or wanted.isolated,
            image=wanted.image,
            memory_mb=wanted.memory_mb or usual.memory_mb,
            processes=wanted.processes or usual.processes,
            sandbox=replace(sandbox, network=False) if sandbox and clean else sandbox,
            clean=clean,
        )
