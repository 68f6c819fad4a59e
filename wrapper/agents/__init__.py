"""One module for each agent: how to hear of its prompts and turns while it runs."""

from collections.abc import Sequence
from importlib import import_module

from ...core.errors import HoldsupError
from .command import Command, find_program
from .follower import Follower

# Each agent's module, and the programs and packages that are that agent.
AGENTS = {
    "aider": ("aider", "aider-chat"),
    "codex": ("codex", "@openai/codex"),
    "claude-code": ("claude", "@anthropic-ai/claude-code"),
    "gemini": ("gemini", "@google/gemini-cli"),
    "opencode": ("opencode", "opencode-ai"),
}
OTHER = "other"


def recognise(argv: Sequence[str], named: str | None) -> tuple[type[Follower] | None, Command]:
    """The agent that a command line starts, if we know it."""
    known = {alias: name for name, aliases in AGENTS.items() for alias in (name, *aliases)}
    program, command = find_program(argv, known)
    if named is not None and named != OTHER and named not in known:
        choices = ", ".join([*AGENTS, OTHER])
        raise HoldsupError(f"there is no agent `{named}`. --agent takes one of: {choices}.")
    if (name := known.get(named or program)) is None:
        return None, command
    return import_module(f".{name.replace('-', '_')}", __package__).FOLLOWER, command
