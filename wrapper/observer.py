"""The process beside the relay: it owns the session, the screen and the recording.

It may be slow, or die, and the agent runs on.
"""

import json
import os
import select
import socket
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ..core.errors import HoldsupError
from ..core.project import Project
from ..core.text import counted
from ..evidence.snapshots.store import GitError
from ..evidence.workspaces.workspace import temporary_folder
from ..history.artifacts import recording_path
from ..verdicts.sessions.session import Session
from .agents import recognise
from .agents.follower import Follower
from .agents.screen_follower import ScreenFollower
from .channel import Channel
from .frames import HOLD_SECONDS, Frame, Kind, Unpacker
from .options import WrapOptions
from .recording import Recording
from .summary import greeting
from .turns import Turns
from .view import View

_TICK = 0.05
_SAY_WAITING_AFTER = 0.5


def observe(
    relay: socket.socket, options: WrapOptions, size: tuple[int, int], interactive: bool
) -> None:
    with ExitStack() as stack:
        if warning := Project.at(Path.cwd()).state_trouble:
            os.environ["HOLDSUP_HOME"] = str(stack.enter_context(temporary_folder()))
        stack.callback((channel := Channel()).close)
        try:
            Observer(relay, channel, options, size, interactive, warning).run()
        except GitError:  # ours, and no reason to keep the agent from running
            raise
        except HoldsupError as error:
            relay.sendall(Frame(Kind.REFUSED, str(error).encode(errors="replace")).pack())


class Observer:
    def __init__(
        self,
        relay: socket.socket,
        channel: Channel,
        options: WrapOptions,
        size: tuple[int, int],
        interactive: bool,
        warning: str | None,
    ) -> None:
        self._relay, self._channel = relay, channel
        self._unpacker = Unpacker()
        self._exit_code: int | None = None
        self._relay_alive, self._skipping, self._holds = True, False, True
        self._held_enters = 0

        agent, command = recognise(options.command, options.agent)
        self._session = Session.start(
            agent.folder(command) if agent else Path.cwd(),
            agent=agent.name if agent else Path(command.program).name,
            command=options.command,
            options=options.checking,
            sandbox=agent.sandbox(command) if agent else None,
        )
        path = recording_path(self._session.project.state, self._session.id)
        self._recording = Recording(path, *size)
        self._view = View(relay, size, interactive)
        self._turns = Turns(self._session, self._recording, self._view.notify)
        self._native = agent(self._turns, self._view) if agent else None
        if options.tap:
            from .tap.follower import Tap

            self._native = Tap(self._turns, self._view)

        launch = (self._native or Follower(self._turns, self._view)).launch(command, channel)
        if launch.without_signals:
            self._native = None
            launch.remarks.append(f"{launch.without_signals}, so turns are read from the screen.")
        launch.remarks.extend([warning] if warning else [])
        reachable = self._native is not None and self._native.takes_feedback(command)
        self._turns.feedback = options.feedback and reachable
        if options.feedback and not reachable:
            launch.remarks.append("--feedback cannot reach this command, so only you are told.")
        self._fallback = ScreenFollower(self._turns, self._view, self._native)
        ready = {
            "argv": launch.argv,
            "env": launch.env | {"HOLDSUP_SESSION": self._session.id},
            "session": self._session.id,
            "folder": str(self._session.project.root),
            "scratch": str(channel.folder),
            "greeting": greeting(self._session.commands, launch.remarks),
        }
        self._view.send(Kind.READY, json.dumps(ready).encode())

    def run(self) -> None:
        next_tick = 0.0
        while self._exit_code is None and self._relay_alive:
            relay_is_ahead = self._serve(max(0.0, next_tick - time.monotonic()))
            # While frames wait to be read, the screen is not what the user sees.
            if not relay_is_ahead and time.monotonic() >= next_tick:
                next_tick = time.monotonic() + _TICK
                self._tick()
        with self._own_faults():
            self._turns.let_go()
            for follower in self._followers():
                follower.on_exit()
        self._recording.close()
        self._finish()

    def _followers(self) -> Iterator[Follower]:
        """The screen stands in until the agent's own signals have been heard."""
        if self._native:
            yield self._native
        if not (self._native and self._native.heard):
            yield self._fallback

    def _serve(self, seconds: float) -> bool:
        sources = [self._turns.queue, self._channel, *[self._relay] * self._relay_alive]
        readable = select.select(sources, (), (), seconds)[0]
        if self._relay in readable:
            for frame in self._unpacker.feed(self._receive()):
                with self._own_faults():
                    self._handle(frame)
        if self._channel in readable and (call := self._channel.accept()):
            with self._own_faults(call.answer):
                if self._native and self._exit_code is None:
                    self._native.on_hook(call)
                else:
                    call.answer()
        with self._own_faults():
            self._turns.collect()
        self._release_enters()
        return self._relay_alive and bool(select.select([self._relay], (), (), 0)[0])

    def _receive(self) -> bytes:
        data = b""
        with suppress(OSError):
            data = self._relay.recv(1 << 18)
        if not data:
            self._relay_alive, self._skipping = False, True
        return data

    def _handle(self, frame: Frame) -> None:
        self._held_enters += frame.kind is Kind.ENTER
        self._view.see(frame, self._recording)
        if frame.kind is Kind.EXIT:
            self._exit_code = int(frame.data)
        elif frame.kind is Kind.SKIP:
            self._skipping = True
        elif frame.kind in (Kind.KEYS, Kind.ENTER, Kind.TYPED):
            held = bool(frame.data) and time.monotonic() - frame.time < HOLD_SECONDS - 1
            if held:
                self._view.send(Kind.KEEP_HOLDING)
            for follower in self._followers():
                if frame.kind is Kind.ENTER:
                    follower.on_enter(held)
                elif frame.kind is Kind.KEYS:
                    follower.on_keys()
                else:
                    follower.on_typed()

    def _release_enters(self) -> None:
        """While a check runs in place, the agent gets no new prompt."""
        if self._held_enters and self._session.agent_waits and self._turns.queue.pending:
            self._view.send(Kind.KEEP_HOLDING)
            return
        for _ in range(self._held_enters):
            self._view.send(Kind.RELEASE)
        self._held_enters = 0

    def _tick(self) -> None:
        with self._own_faults():
            for follower in self._followers():
                follower.on_tick()
            if self._view.quiet_seconds > 0.5:
                self._recording.flush()
        if self._holds and self._native and self._native.heard and self._native.hears_prompts:
            self._holds = False
            self._view.send(Kind.NEVER_HOLD)

    def _finish(self) -> None:
        view, queue = self._view, self._turns.queue
        if view.interactive:
            killed = (self._exit_code or 0) < 0
            self._say((view.tidying() if killed else "") + "\n" * bool(view.screen.before_cursor()))
        announce_at: float | None = time.monotonic() + _SAY_WAITING_AFTER
        self._serve(0)
        while queue.pending:
            if self._skipping:
                queue.skip()
            elif announce_at and time.monotonic() > announce_at and view.interactive:
                self._say(f"holdsup: finishing {counted(queue.pending, 'check')} (Ctrl-C skips)…\n")
                announce_at = None
            self._serve(_TICK)
        with suppress(OSError, HoldsupError):
            self._session.close(self._exit_code)
        self._say(self._turns.summary.text())
        view.send(Kind.DONE, b"%d" % self._turns.summary.exit_code)

    def _say(self, text: str) -> None:
        self._view.send(Kind.SAY, text.encode(errors="replace"))

    @contextmanager
    def _own_faults(self, undo: Callable[[], None] = lambda: None) -> Generator[None]:
        try:
            yield
        except BaseException as error:  # a panic in the emulator is not an `Exception`
            undo()
            if os.environ.get("HOLDSUP_DEBUG"):
                import traceback

                traceback.print_exc()
            self._turns.fail(error)
