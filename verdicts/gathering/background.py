"""Work that is done while git or a check runs, so that a verdict seldom waits for it."""

import threading
from collections.abc import Callable, Generator
from concurrent import futures
from contextlib import contextmanager
from importlib import import_module
from typing import Generic, Self, TypeVar

from ...evidence.checks.context import Instrument, RunContext
from ...evidence.runners import all_runners

_Result = TypeVar("_Result")


@contextmanager
def loading_meanwhile() -> Generator[None]:
    """Import what gathering needs, while this thread mostly waits for git."""
    with futures.ThreadPoolExecutor(1) as pool:
        pool.submit(import_module, ".gather", __package__)
        pool.submit(all_runners)
        yield


class Start(Instrument):
    """Tells when the first check starts. Any earlier, other threads would only hold it up."""

    def __init__(self) -> None:
        self.has_come = threading.Event()

    def before(self, context: RunContext) -> None:
        self.has_come.set()


class Background(Generic[_Result]):
    """Does one job from the start of a check on, or as soon as its result is asked for."""

    def __init__(self, start: Start, job: Callable[[], _Result]) -> None:
        self._start = start.has_come
        self._pool = futures.ThreadPoolExecutor(1)
        self._pool.submit(self._start.wait)
        self._work = self._pool.submit(job)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._start.set()
        self._pool.shutdown()

    @property
    def work(self) -> "futures.Future[_Result]":
        self._start.set()
        return self._work
