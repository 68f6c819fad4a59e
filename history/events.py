"""The journal's records other than verdicts. Field names are the stored keys."""

from dataclasses import dataclass, field

from ..core.records import FileChange, new_id, now


@dataclass(frozen=True)
class SessionStarted:
    id: str
    project: str
    agent: str
    origin: str  # wrap or hook
    command: tuple[str, ...] = ()
    label: str | None = None
    checks: tuple[str, ...] = ()  # the commands that judge each turn
    time: str = field(default_factory=now)


@dataclass(frozen=True)
class SessionEnded:
    id: str
    exit_code: int | None = None
    time: str = field(default_factory=now)


@dataclass(frozen=True)
class Turn:
    """A turn that ended. If it is `checked`, a verdict with the same id follows."""

    session: str
    number: int
    message: str
    checked: bool  # false where nothing changed and nothing was claimed
    source_digest: str | None = None
    changes: tuple[FileChange, ...] = ()
    recording_offset: float | None = None  # seconds into the session's recording
    id: str = field(default_factory=new_id)
    time: str = field(default_factory=now)
    prompt: str | None = None  # the user's; None where it is not known, or not to be stored
    branch: str | None = None
    again_of: str | None = None  # where its checks were run again: the first turn or verdict
    notes: tuple[str, ...] = ()  # on the message of a turn that gets no verdict


@dataclass(frozen=True)
class Acceptance:
    """A person's consent to a finding."""

    finding: str
    user: str
    reason: str = ""
    time: str = field(default_factory=now)
