"""The tools that a shell command invokes, of those whose output we read."""

from typing import NamedTuple

from ...core.records import CheckKind
from ..runners import has_reader


class Runner(NamedTuple):
    name: str
    kind: CheckKind
    silent_when_clean: bool


def runners_named(command_text: str) -> list[Runner]:
    """The known tools that a command line or a script runs, not those that it merely mentions."""
    from ...core.commands import read_command

    named = (
        Runner(step.tool.name, step.tool.kind, step.is_silent_when_clean)
        for step in read_command(command_text).steps
        if step.tool and has_reader(step.tool.name)
    )
    return list(dict.fromkeys(named))
