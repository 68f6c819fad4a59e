"""Judge a turn in a process of its own, which sees it through even if the hook is ended."""

import gc
import os
import pickle
import select
import time
from collections.abc import Callable
from dataclasses import replace
from typing import BinaryIO

from ...core.errors import HoldsupError
from ...core.faults import fault_log, log_fault
from ..events import Judged
from ..replies import Checks

_EXPLAIN_AFTER = 4.0  # seconds. A notice stays for a while, so it would outlast quicker checks
_TICK = 0.1


class Judging:
    def __init__(self, checks: Checks, if_late: Callable[[Judged], None]) -> None:
        """`if_late` is called in that process, where the hook has not waited for the verdicts."""
        self._checks = checks
        results, sending = os.pipe()
        if not checks.wait:
            os.close(results)
        middle = os.fork()
        if middle == 0:
            try:
                if checks.wait:
                    os.close(results)
                _detach()
                _hand_over(checks.judge(), sending, if_late)
            except BaseException as error:
                log_fault(error)
            finally:
                os._exit(0)
        os.waitpid(middle, 0)
        os.close(sending)
        self._results = results

    def wait(self, seconds: float, explain: Callable[[], object]) -> Judged | None:
        """None where the checks are still running after this long, or wait for the examiner."""
        deadline = time.monotonic() + seconds
        with os.fdopen(self._results, "rb") as pipe:
            if not _is_ready(pipe, min(seconds, _EXPLAIN_AFTER)):
                explain()
                while not _is_ready(pipe, _TICK):
                    if time.monotonic() > deadline or self._checks.lets_the_agent_go:
                        return None
            result = pipe.read()
        if not result:
            reason = "holdsup's own checking process died"
            replace(self._checks, skip_because=reason).judge()
            raise HoldsupError(f"{reason}. Any traceback is in {fault_log()}")
        return pickle.loads(result)


def _is_ready(pipe: BinaryIO, seconds: float) -> bool:
    return bool(select.select([pipe], (), (), seconds)[0])


def _hand_over(judged: Judged, sending: int, if_late: Callable[[Judged], None]) -> None:
    try:
        with os.fdopen(sending, "wb") as pipe:
            # Feedback needs fields that a verdict's JSON leaves out.
            pickle.dump(judged, pipe)
    except BrokenPipeError:
        if_late(judged)


def _detach() -> None:
    """An agent waits until its hook's output closes, and may end the hook and its descendants."""
    gc.freeze()  # freeing the parent's garbage, such as a DuckDB whose threads are gone, can crash
    os.setsid()
    if os.fork():
        os._exit(0)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
