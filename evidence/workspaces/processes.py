"""Running one check: its output streamed, its time limited, and nothing of it left behind."""

import os
import re
import selectors
import shlex
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Collection, Generator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from . import reaper
from .sandboxes import system_sandbox

if TYPE_CHECKING:
    from ...core.records import Tool
    from .sandboxes.rights import Rights

OnOutput = Callable[[bytes], None]

WRAPPER = "holdsup-wrapper"  # the $0 of a script of ours that runs the command in its $1

_TICK = 0.2
_GRACE = 2.0  # between SIGTERM and SIGKILL, for a suite to stop its servers
_DRAIN = 4 << 20  # more than a pipe holds


@dataclass(frozen=True)
class Declared:
    """The environment of a run under `--clean`."""

    digest: str
    tools: "tuple[Tool, ...]" = ()
    notes: tuple[str, ...] = ()
    # Each takes a failure's output, and may name a package that only the live environment has.
    causes: tuple[Callable[[str], str | None], ...] = ()


@dataclass(frozen=True)
class Finished:
    exit_code: int | None  # 128 + n after signal n; None where it never started, or we ended it
    seconds: float = 0.0
    timed_out: bool = False
    error: str | None = None  # why it could not start, or the limit that it broke
    doubt: str | None = None  # why it may have tested something other than the snapshot
    declared: Declared | None = None


@dataclass(frozen=True)
class Launch:
    argv: Sequence[str]
    cwd: Path
    env: Mapping[str, str]
    pass_fds: Sequence[int] = ()
    over_limit: Callable[[int], str | None] | None = None  # given the pid, names a broken limit
    cleanup: Sequence[str] = ()  # a command that ends what no signal of ours reaches
    rights: "Rights | None" = None  # only where `system_sandbox` finds one
    left_unset: Collection[str] = ()  # variables for which the project has a default of its own

    @property
    def line_at(self) -> int | None:
        """Where in `argv` the shell line is that it runs, if it runs one."""
        if tuple(self.argv[:2]) != ("sh", "-c"):
            return None
        return 4 if tuple(self.argv[3:4]) == (WRAPPER,) else 2

    @property
    def command(self) -> str:
        return shlex.join(self.argv) if self.line_at is None else self.argv[self.line_at]

    def programs(self) -> list[Path]:
        """The programs that it names by an absolute path, also inside a shell command."""
        named = re.findall(r"(?<![\w./-])/[^\s'\";:|&]*/bin/[\w.-]+", " ".join(self.argv))
        return [path for path in map(Path, (self.argv[0], *named)) if path.is_absolute()]


def run_process(launch: Launch, timeout: float, on_output: OnOutput) -> Finished:
    started = time.monotonic()
    with _watchdog(launch.cleanup) as watch:
        try:
            process = subprocess.Popen(
                _command(launch),
                cwd=launch.cwd,
                env=launch.env,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                pass_fds=launch.pass_fds,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            return Finished(None, error=f"cannot run {launch.argv[0]}: {cause}")
        assert process.stdout
        with process.stdout:
            pipe = process.stdout.fileno()
            try:
                watch(process.pid)
                error = _stream(process, pipe, launch, started + timeout, on_output)
                code = process.poll()
                seconds = time.monotonic() - started
            finally:
                _end(process, launch.cleanup)
            _drain(pipe, on_output)
    if code is None:
        return Finished(None, seconds, timed_out=not error, error=error)
    return Finished(code if code >= 0 else 128 - code, seconds)


def _command(launch: Launch) -> Sequence[str]:
    argv = _with_loader_variables(launch.argv, launch.env)
    if not launch.rights:
        return argv
    sandbox = system_sandbox()
    assert sandbox
    return sandbox.command(launch.rights, argv, launch.env)


def _with_loader_variables(argv: Sequence[str], env: Mapping[str, str]) -> Sequence[str]:
    """macOS takes DYLD_* away from its own programs, such as `sh`, so the script sets them anew."""
    names = [name for name in env if re.fullmatch(r"DYLD_\w+", name, re.ASCII)]
    if not names or tuple(argv[:2]) != ("sh", "-c"):
        return argv
    settings = " ".join(f"{name}={shlex.quote(env[name])}" for name in names)
    return ["sh", "-c", f"export {settings}; {argv[2]}", *argv[3:]]


def _stream(
    process: subprocess.Popen[bytes], pipe: int, launch: Launch, deadline: float, show: OnOutput
) -> str | None:
    """Pass output on until the check exits, its time is up or it breaks a limit."""
    next_tick = next_look = time.monotonic() + _TICK
    with selectors.DefaultSelector() as selector:
        selector.register(pipe, selectors.EVENT_READ)
        while process.poll() is None:
            now = time.monotonic()
            if now >= deadline:
                break
            if launch.over_limit and now >= next_look:
                next_look = now + _TICK
                if broken := launch.over_limit(process.pid):
                    return broken
            if now >= next_tick:
                next_tick = now + _TICK
                show(b"")
            if not selector.get_map():  # the output is closed, and the exit is usually near
                time.sleep(0.002)
            elif selector.select(_TICK / 4):
                if chunk := os.read(pipe, 1 << 16):
                    next_tick = time.monotonic() + _TICK
                    show(chunk)
                else:
                    selector.unregister(pipe)
    return None


def _end(process: subprocess.Popen[bytes], cleanup: Sequence[str]) -> None:
    running = process.poll() is None
    members = reaper.family(process.pid) if running else set[int]()
    try:
        if running and cleanup:
            subprocess.run(cleanup, stdin=subprocess.DEVNULL, capture_output=True)
        reaper.send(members, signal.SIGTERM)
        patience = time.monotonic() + _GRACE
        while running and reaper.family(process.pid) and time.monotonic() < patience:
            process.poll()  # as a zombie, it would keep its group alive
            time.sleep(0.02)
    finally:
        reaper.kill_family(process.pid)
        reaper.send(members, signal.SIGKILL)  # those in other sessions are orphans by now
        with suppress(subprocess.TimeoutExpired):  # a sandbox around us may forbid signals
            process.wait(_GRACE)


def _drain(pipe: int, show: OnOutput) -> None:
    """Read what is left, without waiting for a daemon that still holds the pipe."""
    os.set_blocking(pipe, False)
    left = _DRAIN
    while left > 0:
        try:
            chunk = os.read(pipe, 1 << 16)
        except BlockingIOError:
            return
        if not chunk:
            return
        left -= len(chunk)
        show(chunk)


@contextmanager
def _watchdog(cleanup: Sequence[str]) -> Generator[Callable[[int], object]]:
    """A process that ends the check if we die. It is told the check's pid."""
    with subprocess.Popen(
        [sys.executable, "-I", "-S", reaper.__file__, *cleanup],
        cwd="/",
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as watchdog:
        assert watchdog.stdin
        pipe = watchdog.stdin.fileno()
        try:
            yield lambda pid: os.write(pipe, b"%d" % pid)
        finally:
            try:
                watchdog.kill()
            except PermissionError:
                os.write(pipe, b" is over")
