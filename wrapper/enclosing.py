"""Whether an agent started this command, and so will read what it prints."""

import os

from . import agents


def enclosing_agent() -> str | None:
    """Its title. This keeps an honest agent from seeing too much, and stops no other."""
    is_at_a_terminal = os.isatty(0)
    for agent in agents.load_all():
        variables = agent.command_variables + (() if is_at_a_terminal else agent.editor_variables)
        if any(map(os.environ.get, variables)):
            return agent.title
    return "a wrapped agent" if os.environ.get("HOLDSUP_SESSION") else None
