"""Work out a change's impact beside its checks, so that a verdict seldom waits for it."""

import threading
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TYPE_CHECKING, Self

from ..evidence.change import Change

if TYPE_CHECKING:
    from ..evidence.impact import Impact

_GRACE_SECONDS = 0.5
_SMALL_PROJECT = 500  # files; more cannot be read in that time


class Foresight:
    def __init__(self, change: Change | None) -> None:
        self._grace = _GRACE_SECONDS if change and len(change.new.paths) <= _SMALL_PROJECT else 0
        self._given_up = threading.Event()
        self._pool = ThreadPoolExecutor(1)
        self._work = self._pool.submit(self._find, change)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._given_up.set()
        self._pool.shutdown()

    def impact(self, patient: bool) -> "Impact | None":
        """None where nothing changed, and where a first reading of the source takes too long."""
        if not patient:
            wait([self._work], self._grace)
            self._given_up.set()
            if self._work.exception():  # it is only shown, so its fault holds no verdict back
                return None
        return self._work.result()

    def _find(self, change: Change | None) -> "Impact | None":
        from ..evidence.impact import impact_of

        return impact_of(change, self._given_up.is_set) if change and change.files else None
