"""One run at a time for a repository's worktrees, since runs may share a port or a database."""

import os
import time
from collections.abc import Generator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ...core.locks import locked, try_lock
from ...core.project import Project, make_private
from ...core.text import one_line
from ...core.worktrees import Repository
from .leftovers import clear_abandoned
from .processes import OnOutput

_LOCK = "run.lock"
_POLL_SECONDS = 0.02


@contextmanager
def only_run(project: Project, on_output: OnOutput | None) -> Generator[None]:
    """`on_output` is called as during a silent check, and what it raises ends the wait."""
    repository = Repository.of(project)
    shared = project.state if project.root == repository.main else repository.state
    with ExitStack() as stack:
        descriptor = os.open(make_private(shared) / _LOCK, os.O_RDWR | os.O_CREAT, 0o600)
        stack.callback(os.close, descriptor)
        _wait_for(descriptor, on_output or (lambda _: None))
        with suppress(OSError):  # the name is only a courtesy
            os.pwrite(descriptor, os.fsencode(project.name) + b"\0", 0)
        if shared != project.state:  # keeps a prune from the worktree's copies
            stack.enter_context(locked(project.state / _LOCK))
        clear_abandoned()
        yield


@contextmanager
def between_runs(state: Path) -> Generator[bool]:
    """Keep the runs of a repository's worktrees waiting. Gives False if one is under way."""
    with (state / _LOCK).open("ab") as file:
        yield try_lock(file.fileno())


def _wait_for(descriptor: int, on_output: OnOutput) -> None:
    if try_lock(descriptor):
        return
    holder = os.pread(descriptor, 256, 0).partition(b"\0")[0].decode(errors="replace")
    where = f" in {one_line(holder)}" if holder else ""
    on_output(
        f"Waiting for another run{where}, since a project's checks run one at a time.\n".encode()
    )
    while not try_lock(descriptor):
        time.sleep(_POLL_SECONDS)
        on_output(b"")
