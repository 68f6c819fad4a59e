"""Who an examiner is, and what a person is told of it."""

import shutil

from .. import agents
from ..agents.agent import Agent


def agent_named(examiner: str) -> Agent | None:
    """None for a shell line. A path is one, since the user's own script may have any name."""
    name = None if "/" in examiner else agents.name_of(examiner.strip())
    return agents.load(name) if name else None


def what_is_sent(examiner: str) -> str:
    """A sentence for the greeting."""
    given = "your request and a checkout of the project as it was before the work"
    if agent := agent_named(examiner):
        return (
            f"The examiner, {agent.title}, gets {given}, and sends the request and the files "
            f"that it reads to {agent.provider}, under your login."
        )
    return f"The examiner's command gets {given}, and may send them anywhere."


def why_unusable(agent: Agent) -> str | None:
    if not agent.examiner():
        able = [agents.WRAPPED[each.name] for each in agents.load_all() if each.examiner()]
        return (
            f"{agent.title} cannot be the examiner, since holdsup cannot limit its rights. "
            f"Name one of {', '.join(able)}, or give a command."
        )
    program = agents.WRAPPED[agent.name]
    if not shutil.which(program):
        return f"The examiner `{program}` is not on PATH. Install {agent.title}, or name another."
    return None
