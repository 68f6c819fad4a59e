"""Judge a turn in a process of its own, which records its verdict even if the hook is ended."""

import os
import pickle
import select

from ...core.errors import HoldsupError
from ...core.faults import fault_log, log_fault
from ...core.records import Verdict
from ...history.events import Turn
from ...verdicts.sessions.session import Session


def judge_within(seconds: float, session: Session, turn: Turn) -> Verdict | None:
    """None where the checks are still running after this long."""
    results, sending = os.pipe()
    judge = os.fork()
    if judge == 0:
        try:
            os.close(results)
            _detach()
            with os.fdopen(sending, "wb") as pipe:
                # Feedback needs fields that a verdict's JSON leaves out.
                pickle.dump(session.judge(turn), pipe)
        except BrokenPipeError:
            pass  # the hook has gone, and the verdict is in the journal
        except BaseException as error:
            log_fault(error)
        finally:
            os._exit(0)
    os.close(sending)
    with os.fdopen(results, "rb") as pipe:
        if not select.select([pipe], (), (), seconds)[0]:
            return None
        result = pipe.read()
    os.waitpid(judge, 0)
    if not result:
        reason = "holdsup's own checking process died"
        session.pass_over(turn, reason)
        raise HoldsupError(f"{reason}. Any traceback is in {fault_log()}")
    return pickle.loads(result)


def _detach() -> None:
    """An agent waits until its hook's output closes, and may end the hook's process group."""
    os.setsid()
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
