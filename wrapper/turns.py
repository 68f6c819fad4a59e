"""The conversation under `wrap`: it lives in memory, and its checks run on a thread."""

from collections.abc import Callable

from ..core.faults import log_fault
from ..core.records import Status, Verdict
from ..core.redact import redact
from ..history.events import Turn
from ..verdicts.sessions.session import Session
from . import events
from .agents.agent import Agent
from .check_queue import CheckQueue
from .conversation import CheckTurn, Conversation, Reply
from .summary import Summary

# Called once for an event, with the feedback for the agent, or None to let it go on.
Answer = Callable[[str | None], None]


class Turns:
    def __init__(
        self,
        agent: Agent,
        session: Session,
        conversation: Conversation,
        notify: Callable[[str], None],
    ) -> None:
        self.agent = agent
        self.session = session
        self.queue = CheckQueue(session)
        self.summary = Summary()
        self._conversation = conversation
        self._notify = notify
        self._failed = False
        self._waiting: tuple[Turn, Answer] | None = None

    def send(self, event: events.Event, answer: Answer = lambda feedback: None) -> None:
        result = self._conversation.handle(event)
        if self._waiting and not self._conversation.is_awaited(self._waiting[0]):
            self._release(None)
        if isinstance(result, Reply):
            if result.notice:
                self.tell_user(result.notice)
            answer(None)
            return
        self._failed = False
        self._start(result)
        if self._conversation.is_awaited(result.turn):
            self._waiting = (result.turn, answer)
        else:
            answer(None)

    def time_out(self) -> None:
        if self._waiting:
            self.send(events.TimedOut(self._waiting[0]))

    def let_go(self) -> None:
        """Stop keeping the agent waiting for a verdict."""
        self._release(None)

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
        self._notify(redact(text))
        self.summary.remark(text)

    def collect(self) -> None:
        for turn, verdict in self.queue.finished():
            self.summary.add(turn.number, verdict)
            if verdict.news or verdict.false_claim:
                self._notify(redact(verdict.headline))
            if self._waiting and self._waiting[0] is turn:
                self._answer(turn, verdict)

    def _start(self, check: CheckTurn) -> None:
        if check.skip_because:
            self.queue.pass_over(check.turn, check.skip_because)
        else:
            self.queue.add(check.turn)

    def _answer(self, turn: Turn, verdict: Verdict) -> None:
        reply = self._conversation.handle(events.Judged(turn, verdict))
        assert isinstance(reply, Reply)
        if reply.let_go:
            self.tell_user(
                f"turn {turn.number} is blocked, and the agent was let go: {reply.let_go}."
            )
        elif verdict.status is Status.REVIEW:
            self._notify(redact(f"turn {turn.number} needs your review: {verdict.headline}"))
        self._release(reply.feedback)

    def _release(self, feedback: str | None) -> None:
        if self._waiting:
            _, answer = self._waiting
            self._waiting = None
            answer(feedback)
