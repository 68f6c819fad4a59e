"""The agents that holdsup knows. All that is particular to one is in its module here.

The registry is plain data, so that a hook or `wrap` imports only the agent that it needs.
"""

from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from ...core.errors import HoldsupError

if TYPE_CHECKING:
    from ..command import Command
    from .agent import Agent


class Listed(NamedTuple):
    name: str  # and its module's, with `_` for `-`
    programs: tuple[str, ...] = ()  # its program first, then the packages that start it


REGISTRY = (
    Listed("codex", ("codex",)),
    Listed("claude-code", ("claude", "claude-code")),
    Listed("gemini", ("gemini", "gemini-cli")),
    Listed("opencode", ("opencode", "opencode-ai")),
    Listed("aider", ("aider", "aider-chat")),
    Listed("cursor"),
    Listed("copilot", ("copilot",)),
)
OTHER = "other"

NAMES = tuple(listed.name for listed in REGISTRY)
WRAPPED = {listed.name: listed.programs[0] for listed in REGISTRY if listed.programs}
EXAMPLE = REGISTRY[0].programs[0]  # for help texts

_BY_PROGRAM = {program: listed.name for listed in REGISTRY for program in listed.programs}


def load(name: str) -> "Agent":
    """The agent of this name. Any other name gets the defaults."""
    if name not in NAMES:
        from .other import Other

        return Other(name)
    return import_module(f".{name.replace('-', '_')}", __package__).AGENT


def load_all() -> "list[Agent]":
    return [load(name) for name in NAMES]


def name_of(word: str) -> str | None:
    """The agent that a user means by its name, its program or its package."""
    if word in NAMES:
        return word
    return _BY_PROGRAM.get(word.rpartition("/")[2])


def recognise(argv: Sequence[str], named: str | None) -> "tuple[Agent, Command]":
    """The agent that a command line starts, unless the user has named it."""
    from ...core.launchers import bare_name
    from ..command import Command
    from .other import Other

    command = Command.of(argv, _BY_PROGRAM)
    if named is None:
        name = _BY_PROGRAM.get(bare_name(command.program))
    else:
        name = name_of(named)
        if name not in WRAPPED and named != OTHER:
            choices = ", ".join([*WRAPPED, OTHER])
            raise HoldsupError(f"there is no agent `{named}`. --agent takes one of: {choices}.")
    if name is None:
        return Other(command.program.rpartition("/")[2]), command
    return load(name), command
