"""`holdsup wrap` from start to end, as the relay's process sees it."""

import json
import os
import shutil
import signal
import socket
import time
from contextlib import suppress
from pathlib import Path

from ..core.errors import HoldsupError
from ..core.faults import fault_log, log_fault
from ..core.records import EXIT_CODES, Json, Status
from .frames import Kind
from .notices import CHECKING_STOPPED
from .options import WrapOptions
from .relay.link import Link
from .relay.outlet import write_all
from .relay.signals import ENDING, handle
from .relay.streams import STDERR, STDOUT, fill_closed_streams, has_terminal

_SLOW_START = 2.0
_PATIENCE_AFTER_SKIP = 10.0


def wrap(options: WrapOptions) -> int:
    """Run the agent. Returns the exit code, negative where a signal ended the agent."""
    program = options.command[0]
    if not shutil.which(program):
        raise HoldsupError(f"cannot run `{program}`: it is not on PATH, or it is not executable.")
    fill_closed_streams()
    interactive = has_terminal()
    link, observer = _fork_observer(options, interactive)
    if interactive:
        from .relay.terminal import TerminalRelay as Relay
    else:
        from .relay.pipes import PipeRelay as Relay

    launch = _wait_until_ready(link) or {"argv": options.command, "env": {}}
    relay = Relay(link)
    try:
        code = relay.run(launch["argv"], os.environ | launch["env"])
    except OSError as error:
        raise HoldsupError(f"cannot run `{program}`: {error.strerror or error}.") from None

    link.tell(Kind.EXIT, b"%d" % code)
    verdict_code = _wait_for_checks(link, skip=relay.signals.told_to_end)
    if verdict_code is None:
        os.kill(observer, signal.SIGKILL)
        _record_fault(launch, code)
        verdict_code = EXIT_CODES[Status.REVIEW]
    os.waitpid(observer, 0)
    return verdict_code if options.gate and code == 0 else code


def _fork_observer(options: WrapOptions, interactive: bool) -> tuple[Link, int]:
    ours, theirs = socket.socketpair()
    observer = os.fork()
    if observer:
        theirs.close()
        return Link(ours), observer
    try:
        ours.close()
        size = _terminal_size()
        os.setsid()  # out of reach of the user's keys, and of the agent's terminal
        nowhere = os.open(os.devnull, os.O_RDWR)
        streams = (0, 1) if os.environ.get("HOLDSUP_DEBUG") else (0, 1, 2)
        for stream in streams:
            os.dup2(nowhere, stream)
        from .observer import observe

        observe(theirs, options, size, interactive)
    except BaseException as error:
        import traceback

        log_fault(error)
        traceback.print_exc()
    finally:
        os._exit(0)


def _terminal_size() -> tuple[int, int]:
    columns, rows = os.get_terminal_size(STDOUT) if os.isatty(STDOUT) else (0, 0)
    return columns or 80, rows or 24


def _wait_until_ready(link: Link) -> Json | None:
    """The agent starts only once the base is stored, or its first edits could become part of it."""
    slow_after: float | None = time.monotonic() + _SLOW_START
    while link.alive:
        for frame in link.wait(0.5):
            if frame.kind is Kind.REFUSED:
                raise HoldsupError(frame.data.decode())
            launch: Json = json.loads(frame.data)
            _say(launch["greeting"])
            return launch
        if slow_after and time.monotonic() > slow_after and os.isatty(STDERR):
            _say("holdsup: reading the project…\n")
            slow_after = None
    _say(f"holdsup: {CHECKING_STOPPED}. Any traceback is in {fault_log()}\n")
    return None


def _wait_for_checks(link: Link, skip: bool) -> int | None:
    """The last verdict's exit code, or None where the observer died or hangs."""
    skips = [time.monotonic()] if skip else []
    handle((signal.SIGINT, *ENDING), lambda _: skips.append(time.monotonic()))
    handle([signal.SIGTSTP], lambda _: os.kill(os.getpid(), signal.SIGSTOP))
    told = False
    while link.alive:
        if skips and time.monotonic() > skips[0] + _PATIENCE_AFTER_SKIP:
            break
        if skips and not told:
            link.tell(Kind.SKIP)
            told = True
        for frame in link.wait(0.1):
            if frame.kind is Kind.DONE:
                return int(frame.data)
            if frame.kind is Kind.SAY or (frame.kind is Kind.NOTIFY and os.isatty(STDERR)):
                _say(frame.data.decode())
    return None


def _record_fault(launch: Json, exit_code: int) -> None:
    _say(
        "holdsup: review. Checking stopped through an internal error, so the work is unchecked. "
        f"Any traceback is in {fault_log()}\n"
    )
    if "session" not in launch:  # it died before it had one
        return
    try:
        from ..verdicts.sessions.session import Session

        shutil.rmtree(launch["scratch"], ignore_errors=True)
        if session := Session.resume(Path(launch["folder"]), launch["session"]):
            turn = session.end_turn("", always_check=True)
            session.pass_over(turn, "holdsup's own checking process died")
            session.close(exit_code)
    except Exception as error:
        log_fault(error)


def _say(text: str) -> None:
    with suppress(OSError):
        write_all(STDERR, text.encode(errors="replace"))
