"""What an agent did, as its own record has it. Each action stands where it ended."""

from typing import NamedTuple

from .records import CheckKind


class Ran(NamedTuple):
    command: str
    exit_code: int | None = None  # None where it is not recorded, or the command has not ended
    output: str = ""
    folder: str | None = None  # where it started, if the record says
    is_whole: bool = True  # false where it has not ended, or nobody has read its output


class Edited(NamedTuple):
    """By one of the agent's edit tools, and not by a command."""

    path: str
    # The text that was replaced, and what took its place. None where the record does not say.
    before: str | None = None
    after: str | None = None


class OutOfSight(NamedTuple):
    """Something may have run a check, and its commands are not on record."""

    why: str = "a sub-agent, another tool or the user may have run it"
    kinds: tuple[CheckKind, ...] = tuple(CheckKind)


class Prompted(NamedTuple):
    """Words that the agent was given. A log that the user pasted is evidence for it too."""

    text: str


Action = Ran | Edited | OutOfSight | Prompted
IN_SUB_AGENT = OutOfSight("a sub-agent may have run it")
