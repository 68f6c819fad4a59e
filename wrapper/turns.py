"""A session's turns, from the user's prompt to the verdict and whoever must hear of it."""

from collections.abc import Callable

from ..core.records import Status, Verdict
from ..core.redact import redact
from ..history.events import Turn
from ..verdicts.sessions.session import Session
from .check_queue import CheckQueue
from .feedback import Rounds
from .recording import Recording
from .summary import Summary
from .transcripts.reader import AgentTurn

# Called once for a turn, with the feedback for the agent, or None to let it stop.
Reply = Callable[[str | None], None]


class Turns:
    def __init__(
        self, session: Session, recording: Recording, notify: Callable[[str], None]
    ) -> None:
        self.session = session
        self.queue = CheckQueue(session)
        self.summary = Summary()
        self.feedback = False
        self.unverifiable: str | None = None  # why no check of ours would be about the agent's work
        self._recording = recording
        self._notify = notify
        self._failed = False
        self._rounds = Rounds(session.feedback_rounds)
        self._owed: tuple[Turn, Reply, bool] | None = None  # and whether feedback may be sent

    def begin(self, *, move_base: bool = True) -> None:
        """The user sent a prompt. Without `move_base`, the latest edits may be the agent's."""
        self.let_go()
        self._rounds = Rounds(self.session.feedback_rounds)
        if move_base:
            self.session.begin_turn()

    def end(
        self, said: AgentTurn, reply: Reply | None = None, *, has_commands: bool = True
    ) -> None:
        self.let_go()
        turn = self.session.end_turn(
            said.message,
            model=said.model,
            tokens_in=said.tokens_in,
            tokens_out=said.tokens_out,
            commands=said.commands if has_commands else None,
            recording_offset=self._recording.seconds,
            always_check=self.unverifiable is not None,
        )
        self._failed = False
        if self.unverifiable:
            self.queue.pass_over(turn, self.unverifiable)
        elif turn.checked:
            self.queue.add(turn)
        feedback = self.feedback and not said.interrupted
        if reply and turn.checked and (feedback or self.session.agent_waits):
            self._owed = (turn, reply, feedback)
        elif reply:
            reply(None)

    def fail(self, error: BaseException) -> None:
        """Record a fault of ours as `review`, since we may have missed a turn."""
        cause = f"holdsup itself failed: {type(error).__name__}: {error}"
        self.let_go()
        if self._failed:  # a fault that comes with every tick is recorded once a turn
            return
        self._failed = True
        self.tell_user(cause)
        try:
            self.queue.pass_over(self.session.end_turn("", always_check=True), cause)
        except Exception:
            self.summary.fail(cause)

    def let_go(self) -> None:
        """Stop keeping the agent waiting for a verdict."""
        if owed := self._owed:
            self._owed = None
            owed[1](None)

    def tell_user(self, text: str) -> None:
        self._notify(redact(text))
        self.summary.remark(text)

    def collect(self) -> None:
        for turn, verdict in self.queue.finished():
            self.summary.add(turn.number, verdict)
            if verdict.news or verdict.false_claim:
                self._notify(redact(verdict.headline))
            if self._owed and self._owed[0] is turn:
                (_, reply, feedback), self._owed = self._owed, None
                reply(self._feedback_on(turn, verdict) if feedback else None)

    def _feedback_on(self, turn: Turn, verdict: Verdict) -> str | None:
        text = self._rounds.reply_to(verdict)
        if self._rounds.let_go:
            self.tell_user(
                f"turn {turn.number} is blocked, and the agent was let go: {self._rounds.let_go}."
            )
        elif verdict.status is Status.REVIEW:
            self._notify(redact(f"turn {turn.number} needs your review: {verdict.headline}"))
        return text
