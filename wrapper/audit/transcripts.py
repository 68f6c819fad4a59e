"""Find a project's transcripts, and tell whose a file is."""

from dataclasses import dataclass
from pathlib import Path

from ...core.errors import HoldsupError
from .. import agents
from ..agents.agent import Agent
from ..transcripts.files import first_lines
from ..transcripts.reader import Reader


@dataclass(frozen=True)
class Transcript:
    path: Path
    agent: str
    reader: type[Reader]


def named(path: Path) -> Transcript:
    audited = _audited()
    try:
        for line in first_lines(path):
            for agent, reader in audited:
                if reader.recognises(line):
                    return Transcript(path, agent.name, reader)
    except OSError as error:
        raise HoldsupError(
            f"cannot read the transcript {path}: {error.strerror}. Check the path."
        ) from None
    *others, last = (agent.title for agent, _ in audited)
    raise HoldsupError(
        f"{path} is not a transcript of {', '.join(others)} or {last}. "
        "With no path, `holdsup audit` finds this project's."
    )


def of_project(root: Path) -> list[Transcript]:
    return [
        Transcript(path, agent.name, reader)
        for agent, reader in _audited()
        for path in agent.transcripts_of(root)
    ]


def _audited() -> list[tuple[Agent, type[Reader]]]:
    return [(each, each.reader) for each in agents.load_all() if each.is_audited and each.reader]
