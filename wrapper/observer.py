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
from ..evidence.snapshots.store import GitError, StoreError
from ..evidence.workspaces.workspace import temporary_folder
from ..history.artifacts import recording_path
from ..verdicts.sessions.session import Session
from .agents import recognise
from .agents.agent import Agent, AgentRun
from .agents.hook_format import DOORBELL
from .agents.launch import Launch, Window
from .channel import Channel
from .check_queue import CheckQueue
from .command import Command
from .conversation import Conversation
from .entry_point import EntryPoint
from .followers.follower import Follower
from .followers.screen import ScreenFollower
from .frames import HOLD_SECONDS, Frame, Kind, Unpacker
from .options import WrapOptions
from .recording import Recording
from .state import State
from .summary import greeting
from .task_lines import task_lines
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
        channel = Channel()
        stack.callback(channel.close)
        try:
            Observer(relay, channel, options, size, interactive, warning).run()
        except (GitError, StoreError):  # ours, and no reason to keep the agent from running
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
        self._relay = relay
        self._channel = channel
        self._unpacker = Unpacker()
        self._exit_code: int | None = None
        self._relay_alive = True
        self._skipping = False
        self._holds_enter = True
        self._held_enters = 0

        agent, command = recognise(options.command, options.agent)
        folder = agent.folder(command)
        sandbox = agent.sandbox(AgentRun(folder, command))
        self._session = Session.start(
            folder,
            agent=agent.name,
            command=options.command,
            options=options.checking(),
            sandbox=sandbox,
        )
        path = recording_path(self._session.project.state, self._session.id)
        self._recording = Recording(path, *size, self._session.project.root)
        self._view = View(relay, size, interactive)
        launch = self._launch(agent, command, options.tap)
        launch.remarks += self._session.settings.warnings(sandbox)
        if warning:
            launch.remarks.append(warning)
        if options.feedback and not launch.takes_feedback:
            launch.remarks.append("--feedback cannot reach this command, so only you are told.")

        state = State.of(agent, self._session, folder)
        state.unverifiable = launch.unverifiable
        entry_point = EntryPoint(
            feedback=options.feedback and launch.takes_feedback,
            has_window=interactive,
            is_gate=options.gate,
            command=command,
            doorbell=channel.folder / DOORBELL,
            recording_offset=lambda: self._recording.seconds,
        )
        conversation = Conversation(agent, self._session, state, entry_point)
        self._turns = Turns(agent, self._session, conversation, self._view)
        self._native = launch.follower(self._turns, self._view) if launch.follower else None
        self._fallback = ScreenFollower(self._turns, self._view, stands_in=bool(self._native))
        self._hear_the_task(agent, command, launch, options.tap)
        self._tell_ready(launch)

    def _hear_the_task(self, agent: Agent, command: Command, launch: Launch, tap: bool) -> None:
        """One on the command line, unless a hook will tell of it."""
        has_hooks = bool(self._native and self._native.hears_prompts)
        if not has_hooks and agent.headless and (task := agent.headless.task_in(command)):
            self._session.exams.hear(task)
        launch.remarks += task_lines(self._session, hears_prompts=bool(self._native) and not tap)

    def _launch(self, agent: Agent, command: Command, tap: bool) -> Launch:
        if tap:
            from .tap.follower import launch_tapped

            return launch_tapped(command, self._channel, self._session.project.root)
        window = Window(self._view.interactive, self._session.settings.commands)
        return agent.launch(command, self._channel, window)

    def _tell_ready(self, launch: Launch) -> None:
        ready = {
            "argv": launch.argv,
            "env": launch.env | {"HOLDSUP_SESSION": self._session.id},
            "session": self._session.id,
            "folder": str(self._session.project.root),
            "scratch": str(self._channel.folder),
            "greeting": greeting(self._session.settings.checks, launch.remarks),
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
        sources: list[CheckQueue | Channel | socket.socket] = [self._turns.queue, self._channel]
        if self._relay_alive:
            sources.append(self._relay)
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
            self._relay_alive = False
            self._skipping = True
        return data

    def _handle(self, frame: Frame) -> None:
        if frame.kind is Kind.ENTER:
            self._held_enters += 1
        self._view.see(frame, self._recording)
        match frame.kind:
            case Kind.EXIT:
                self._exit_code = int(frame.data)
            case Kind.SKIP:
                self._skipping = True
            case Kind.ENTER:
                self._on_enter(frame)
            case Kind.KEYS:
                for follower in self._followers():
                    follower.on_keys()
            case Kind.TYPED:
                for follower in self._followers():
                    follower.on_typed()
            case _:
                pass

    def _on_enter(self, frame: Frame) -> None:
        held = bool(frame.data) and time.monotonic() - frame.time < HOLD_SECONDS - 1
        if held:
            self._view.send(Kind.KEEP_HOLDING)
        for follower in self._followers():
            follower.on_enter(held)

    def _release_enters(self) -> None:
        """While a check runs in place, the agent gets no new prompt."""
        settings = self._session.settings
        if self._held_enters and settings.agent_waits and self._turns.queue.has_checks_to_run:
            self._view.send(Kind.KEEP_HOLDING)
            return
        for _ in range(self._held_enters):
            self._view.send(Kind.RELEASE)
        self._held_enters = 0

    def _tick(self) -> None:
        with self._own_faults():
            for follower in self._followers():
                follower.on_tick()
            self._turns.look_for_post()
            if self._view.quiet_seconds > 0.5:
                self._recording.flush()
        if self._holds_enter and self._native and self._native.heard and self._native.hears_prompts:
            self._holds_enter = False
            self._view.send(Kind.NEVER_HOLD)

    def _finish(self) -> None:
        view = self._view
        queue = self._turns.queue
        if view.interactive and view.screen.before_cursor():
            self._say("\n")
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
            self._turns.close(self._exit_code)
        view.show_in_title(None)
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
