"""What a piece of work is held to. It is fixed when the work starts."""

from dataclasses import dataclass, replace
from pathlib import Path

from ...core.errors import HoldsupError
from ...core.redact import redact
from ...core.worktrees import worktrees_of
from ..options import read_request
from ..request import Request
from .orders import Order
from .papers import freeze, read_folder

_IN_QUESTION = (
    "The hidden or examiner's tests did not run, since their key in the config has changed. "
    "Accept or undo that change, and check again."
)


@dataclass(frozen=True)
class Task:
    """A session stores this, so it holds plain data."""

    hidden: str | None = None  # the digest of the hidden tests
    order: Order | None = None
    doubts: tuple[str, ...] = ()  # why something that was asked for cannot be had
    notes: tuple[str, ...] = ()


def task_of(request: Request, base: str | None) -> Task:
    """Outside a session, where only a file can say what was asked for."""
    hidden, asked = freeze_hidden(request), written_request(request)
    require_an_examiner(request)
    if not request.examiner:
        return Task(hidden)
    if asked is None:
        if request.options.examiner:
            raise HoldsupError("--examiner needs to know what was asked for. Add --request FILE.")
        return Task(hidden, notes=("The examiner did not run, since no --request was given.",))
    if base is None:
        return Task(hidden, doubts=("The examiner needs a commit to start from. Commit once.",))
    return Task(hidden, order_for(request, asked, base))


def require_an_examiner(request: Request) -> None:
    if request.options.request and not request.examiner:
        raise HoldsupError("--request is for an examiner, and none is named. Add --examiner.")


def task_in_force(request: Request) -> Task:
    """The config may be older than the task, where an agent's edit to it is still in question."""
    task = request.task or Task()
    is_a_sessions = request.origin.session is not None  # which has seen to this already
    if task.order and not is_a_sessions and task.order.examiner != request.examiner:
        return replace(task, order=None, doubts=(*task.doubts, _IN_QUESTION))
    return task if request.task else replace(task, doubts=(_IN_QUESTION,))


def order_for(request: Request, asked: str, base: str) -> Order:
    assert request.examiner
    config = request.config
    seconds = request.time_limit(config.examiner_timeout)
    return Order(request.examiner, redact(asked), base, seconds, config.examiner_tokens)


def written_request(request: Request) -> str | None:
    if request.options.request or not (request.config.request and request.examiner):
        return request.options.request
    return read_request(_configured(request, request.config.request))


def freeze_hidden(request: Request) -> str | None:
    named = request.options.hidden or request.config.hidden
    if not named:
        return None
    folder = hidden_folder(request, named)
    if not folder.is_dir():
        raise HoldsupError(f"{folder} is not a folder. Give the one that holds the hidden tests.")
    root = request.project.root
    for tree in (root, *worktrees_of(root)):
        if folder.is_relative_to(tree):
            raise HoldsupError(
                f"the hidden tests in {folder} are inside the project, where the agent sees them. "
                "Move them out of it."
            )
        if tree.is_relative_to(folder):
            raise HoldsupError(
                f"{folder} holds the project itself. Give a folder with only the hidden tests."
            )
    if not (files := read_folder(folder)):
        raise HoldsupError(f"{folder} is empty. Put the hidden tests in it.")
    return freeze(request.project, files)


def hidden_folder(request: Request, named: str) -> Path:
    return _configured(request, named).resolve()


def _configured(request: Request, path: str) -> Path:
    return request.project.root / Path(path).expanduser()
