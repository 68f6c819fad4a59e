"""The conversation under `wrap`: it lives in memory, and its checks run on a thread."""

import math
import time
from collections.abc import Callable
from dataclasses import replace

from ..core.faults import log_fault
from ..core.records import Json
from ..core.redact import redact
from ..verdicts.sessions.session import Session
from . import events
from .agents.agent import Agent
from .check_queue import CheckQueue
from .conversation import Conversation
from .news import running
from .replies import Checks, Reply
from .summary import Summary
from .view import View

Answer = Callable[[Reply], None]  # called once for an event

_POST_SECONDS = 0.5


def _nobody(reply: Reply) -> None:
    pass


class Turns:
    def __init__(
        self, agent: Agent, session: Session, conversation: Conversation, view: View
    ) -> None:
        self.agent = agent
        self.session = session
        self.queue = CheckQueue()
        self.summary = Summary()
        self._conversation = conversation
        self._view = view
        self._failed = False
        self._has_hooks = False  # whose answers can show a line
        self._waiting: tuple[Checks, Answer] | None = None
        self._next_look = 0.0

    @property
    def patience(self) -> float:
        """How many seconds the agent may be kept waiting, from its stop."""
        if not self._waiting or self._waiting[0].lets_the_agent_go:
            return 0
        return self._waiting[0].wait

    @property
    def has_unsent_feedback(self) -> bool:
        return self._conversation.has_feedback

    def send(self, event: events.Event, answer: Answer = _nobody) -> None:
        if isinstance(event, events.PromptSent | events.PromptSeen | events.FeedbackTyped):
            self._view.show_in_title(None)
        self._has_hooks |= isinstance(event, events.Stopped)
        result = self._conversation.handle(event)
        if self._waiting and self._waiting[0].id != self._conversation.state.awaited:
            self.let_go()
        if isinstance(result, Reply):
            self._tell(result)
            answer(result)
            return
        self._failed = False
        self.queue.add(result)
        if not self._has_hooks:
            self._view.show_in_title(running(self._conversation.state))
        if result.wait:
            self._waiting = (result, answer)
        else:
            answer(result.meanwhile)

    def answer_to(self, event: events.HookEvent, reply: Reply) -> Json:
        """We ring the bell ourselves."""
        return self.agent.answer_to(event, replace(reply, alarm=None), self._conversation.run)

    def look_for_post(self) -> None:
        if time.monotonic() > self._next_look:
            self._next_look = time.monotonic() + _POST_SECONDS
            self.send(events.Posted())

    def time_out(self) -> None:
        if self._waiting:
            checks, answer = self._waiting
            self._waiting = None
            is_at_the_limit = checks.wait == math.inf
            self.send(events.TimedOut(checks.id, is_at_the_limit, checks.lets_the_agent_go), answer)

    def let_go(self) -> None:
        """Stop keeping the agent waiting for a verdict."""
        self._release(Reply())

    def fail(self, error: BaseException) -> None:
        """Record a fault of ours as `review`, since we may have missed a turn."""
        self.let_go()
        if self._failed:  # a fault that comes with every tick is recorded once a turn
            return
        cause = f"holdsup itself failed: {log_fault(error)}"
        self.tell_user(cause)
        try:
            self.send(events.Failed(cause))
        except Exception as second:
            log_fault(second)
            self.summary.fail(cause)
        self._failed = True

    def tell_user(self, text: str) -> None:
        self._tell(Reply(alarm=redact(text), remark=text))

    def collect(self) -> None:
        for checks, judged in self.queue.finished():
            for _, verdict in judged.verdicts:
                self.summary.add(max(each.turn.number for each in checks.turns), verdict)
            reply = self._conversation.handle(judged)
            assert isinstance(reply, Reply)
            self._tell(reply)
            if reply.notice and (reply.is_late or not self._has_hooks):
                self._view.show_in_title(reply.notice.rpartition("\n")[2])
            if self._waiting and self._waiting[0] is checks:
                self._release(reply)

    def close(self, exit_code: int | None) -> None:
        self._conversation.worktrees.close(exit_code)

    def _tell(self, reply: Reply) -> None:
        if reply.alarm:
            self._view.notify(reply.alarm)
        if reply.remark:
            self.summary.remark(reply.remark)

    def _release(self, reply: Reply) -> None:
        if self._waiting:
            _, answer = self._waiting
            self._waiting = None
            answer(reply)
