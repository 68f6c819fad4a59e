"""Work that goes on in the background after an agent's stop."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ..core.actions import Action, Ran
from ..core.redact import redact

_LONGEST_COMMAND = 1000
_SERVERS = frozenset(
    """uvicorn gunicorn hypercorn daphne nodemon http-server live-server serve streamlit jupyter
    redis-server mongod postgres nginx caddy ngrok storybook watchexec air puma""".split()
)
_SERVING = re.compile(
    r"(?:dev|start|serve|server|runserver|preview|watch|storybook|http\.server)(?::[\w:-]+)?"
    r"|--watch(?:All)?|--reload"
)
_SERVING_PAIRS = (("tail", "-f"), ("tail", "-F"), ("flask", "run"), ("compose", "up"))
_DETACHING = frozenset(("setsid", "disown", "at"))
_ENDING = frozenset(("wait", "kill", "pkill"))
_ON_THE_WAY = frozenset(("cd", "export", "source", ".", "sleep", "echo", "tee", "grep"))


@dataclass(frozen=True)
class Task:
    id: str
    command: str = ""
    is_an_agent: bool = False
    is_old: bool = False  # it has outlived a prompt of the user's, so it may never end


def work_among(tasks: Iterable[Task], known: Sequence[Task]) -> list[Task]:
    """Those that may still edit the source. A server, or a watcher, is not the agent's work."""
    old = {task.id for task in known if task.is_old}
    return [
        replace(task, command=redact(task.command)[:_LONGEST_COMMAND], is_old=task.id in old)
        for task in tasks
        if not _only_serves(task.command)
    ]


def is_under_way(tasks: Iterable[Task]) -> bool:
    """Whether the source may be half edited."""
    return any(task.is_an_agent or not task.is_old for task in tasks)


def holds_the_verdict(tasks: Sequence[Task], message: str) -> bool:
    """A command may be a server that we do not know, so a claim of success is checked beside it."""
    if any(task.is_an_agent for task in tasks):
        return True
    return is_under_way(tasks) and not _says_that_a_check_passes(message)


def detaches_work(actions: Iterable[Action]) -> bool:
    """Whether a command left a process behind, as with `&`. No record tells when that ends."""
    from ..core.commands import read_command

    is_left = False
    for command in (action.command for action in actions if isinstance(action, Ran)):
        for step in read_command(command).steps:
            if step.program in _ENDING:
                is_left = False
            elif _DETACHING.intersection(step.words[:1]) or step.then == "&":
                is_left |= not _serves(step.program, step.arguments)
    return is_left


def _says_that_a_check_passes(message: str) -> bool:
    from ..claims import extract_claims
    from .audit.standing import is_audited

    return any(is_audited(claim) and not claim.unasserted for claim in extract_claims(message))


def _only_serves(command: str) -> bool:
    from ..core.commands import read_command

    steps = [step for step in read_command(command).steps if step.program not in _ON_THE_WAY]
    return bool(steps) and all(_serves(step.program, step.arguments) for step in steps)


def _serves(program: str, arguments: Sequence[str]) -> bool:
    from ..core.utilities import effect_on_files

    if program == "git" or effect_on_files(program, arguments):
        return False
    words = {program, *arguments}
    if program in _SERVERS or (program == "vite" and "build" not in words):
        return True
    return any(map(_SERVING.fullmatch, words)) or any(map(words.issuperset, _SERVING_PAIRS))
