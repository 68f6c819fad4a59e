"""What a greeting says of hidden tests and the examiner. An agent may read it."""

from pathlib import Path
from typing import TYPE_CHECKING

from ..core.errors import HoldsupError
from ..core.project import Project
from ..verdicts.config.loading import config_on_disk

if TYPE_CHECKING:
    from ..verdicts.sessions.session import Session

_HIDDEN = "Hidden tests are in force. Each session uses them as they were at its start."
_NO_PROMPTS = "This command's prompts cannot be read, so the examiner needs --request FILE."


def task_lines(session: "Session", hears_prompts: bool = True) -> list[str]:
    assignment = session.exams.assignment
    if assignment is None:
        return []
    lines: list[str] = []
    if assignment.hidden:
        lines.append(assignment.hidden.trouble or _HIDDEN)
    if assignment.written and assignment.written.trouble:
        lines.append(assignment.written.trouble)
    elif assignment.examiner:
        lines += examiner_lines(assignment.examiner.command)
        if not (hears_prompts or assignment.prompts):
            lines.append(_NO_PROMPTS)
    return lines


def configured_lines(folder: Path) -> list[str]:
    """For the sessions to come."""
    try:
        config = config_on_disk(Project.at(folder).root).parse()
    except HoldsupError:  # the first session reports it
        return []
    lines = [_HIDDEN] if config.hidden else []
    return lines + (examiner_lines(config.examiner) if config.examiner else [])


def examiner_lines(examiner: str) -> list[str]:
    from .examiner.naming import agent_named, what_is_sent, why_unusable

    agent = agent_named(examiner)
    trouble = why_unusable(agent) if agent else None
    return [trouble or what_is_sent(examiner)]
