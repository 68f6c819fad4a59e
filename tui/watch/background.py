"""Work that is done off the screen's thread."""

import asyncio
from collections.abc import Callable
from typing import Generic, TypeVar

from textual.widget import Widget

Result = TypeVar("Result")


class Latest(Generic[Result]):
    """Runs one job at a time in a thread. Of those that come meanwhile, only the last is run.

    Holding a key down therefore builds a few pages, not one for every row that the cursor passed.
    """

    def __init__(self, owner: Widget, done: Callable[[Result], None]) -> None:
        self._owner, self._done = owner, done
        self._next: Callable[[], Result] | None = None
        self._busy = False

    def run(self, job: Callable[[], Result]) -> None:
        self._next = job
        if not self._busy:
            self._busy = True
            self._owner.run_worker(self._work)

    async def _work(self) -> None:
        while job := self._next:
            self._next = None
            self._done(await asyncio.to_thread(job))
        self._busy = False
