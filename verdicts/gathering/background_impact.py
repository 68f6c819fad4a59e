"""Work out a change's impact beside its checks, so that a verdict seldom waits for it."""

import threading
from concurrent import futures
from functools import partial
from typing import TYPE_CHECKING

from ...evidence.change import Change
from .background import Background, Start

if TYPE_CHECKING:
    from ...evidence.impact import Impact

_GRACE_SECONDS = 0.5
_SMALL_PROJECT = 500  # files; more cannot be read in that time


class BackgroundImpact(Background["Impact | None"]):
    def __init__(self, start: Start, change: Change | None) -> None:
        is_small = change is not None and len(change.new.paths) <= _SMALL_PROJECT
        self._grace = _GRACE_SECONDS if is_small else 0
        self._given_up = threading.Event()
        super().__init__(start, partial(self._find, change))

    def __exit__(self, *_: object) -> None:
        self._given_up.set()
        super().__exit__()

    def result(self, wait: bool) -> "Impact | None":
        """None where nothing changed, and without `wait`, where it takes too long."""
        if not wait:
            futures.wait([self.work], self._grace)
            self._given_up.set()
            if self.work.exception():  # it is only shown, so its fault holds no verdict back
                return None
        return self.work.result()

    def _find(self, change: Change | None) -> "Impact | None":
        if not change or not change.files:
            return None
        from ...evidence.impact import impact_of

        return impact_of(change, self._given_up.is_set)
