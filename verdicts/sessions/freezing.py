"""Fix the hidden tests, the request's file and the examiner that the flags and the config name."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ...core.errors import HoldsupError
from ..carrying.bringing import Carrying
from ..config.loading import stores_prompts
from ..exams.papers import digest_of, read_folder
from ..exams.task import (
    Task,
    freeze_hidden,
    hidden_folder,
    order_for,
    require_an_examiner,
    written_request,
)
from ..request import Request
from .assignment import Assignment, Examiner, Frozen

_EDITED = (
    "The folder of the hidden tests has changed since the session copied it. "
    "Start the agent again to use it as it is now."
)
_NO_SESSION = "The examiner did not run, since no session has recorded a request."
_UNNAMED = (
    "The config no longer names the hidden tests. They still apply until the agent is restarted."
)


def with_config_in_force(request: Request) -> Request:
    """Without an agent's edits to the config in earlier sessions, until a person accepts them."""
    assert request.sources.frozen
    carried = Carrying(request, request.sources.frozen).with_what_is_open()
    return replace(request, config=carried.config)


def freeze_into(assignment: Assignment, request: Request, *, must_work: bool = False) -> None:
    """Only what is named anew is read. With `must_work`, bad input raises."""
    options, config = request.options, request.config
    if must_work:
        require_an_examiner(request)

    named = options.hidden or config.hidden
    if not named:
        assignment.hidden_folder = None  # they stay, since a checkout can take the key away
    else:
        folder = hidden_folder(request, named)
        assignment.hidden_folder = str(folder)
        if not assignment.hidden or assignment.hidden.named != named:
            assignment.hidden = _frozen(named, lambda: freeze_hidden(request), folder, must_work)

    named = "--request" if options.request else config.request
    if not (named and request.examiner):
        assignment.written = None
    elif not assignment.written or assignment.written.named != named:
        assignment.written = _frozen(named, lambda: written_request(request), None, must_work)

    assignment.keeps_prompts = stores_prompts(config)
    assignment.examiner = None
    if request.examiner:
        seconds = request.time_limit(config.examiner_timeout)
        assignment.examiner = Examiner(request.examiner, seconds, config.examiner_tokens)


def task_without_prompts(request: Request) -> Task:
    """For a server that an agent calls outside a session. Bad input is among its doubts."""
    request, assignment = with_config_in_force(request), Assignment()
    freeze_into(assignment, request)
    hidden, written = assignment.hidden, assignment.written
    doubts = tuple(each.trouble for each in (hidden, written) if each and each.trouble)
    task = Task(hidden.content if hidden else None, doubts=doubts)
    if written and written.content and request.sources.frozen:
        return replace(task, order=order_for(request, written.content, request.sources.frozen))
    return replace(task, notes=(_NO_SESSION,)) if request.examiner and not written else task


def notes_on_the_folder(assignment: Assignment) -> list[str]:
    hidden, folder = assignment.hidden, assignment.hidden_folder
    if not (hidden and hidden.content):
        return []
    if folder is None:
        return [_UNNAMED]
    try:
        is_as_it_was = digest_of(read_folder(Path(folder))) == hidden.content
    except HoldsupError:
        is_as_it_was = False
    return [] if is_as_it_was else [_EDITED]


def _frozen(
    named: str, read: Callable[[], str | None], secret: Path | None, must_work: bool
) -> Frozen:
    try:
        return Frozen(named, read())
    except HoldsupError as error:
        if must_work:
            raise
        cause = str(error)
    if secret is None:
        return Frozen(named, trouble=f"The examiner cannot run: {cause} Then restart the agent.")
    cause = re.sub(rf"{re.escape(str(secret))}(?:/.*(?=: ))?", "the `hidden` folder", cause)
    return Frozen(named, trouble=f"The hidden tests cannot run: {cause} Then restart the agent.")
