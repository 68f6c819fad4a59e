"""Agents with no hook for one run: a turn has ended when their transcript has a reply, and they
are back at their main prompt. Feedback is typed there."""

import time

from ..events import FeedbackAsked, FeedbackTyped, PromptSeen, TurnSeen
from ..frames import Kind
from ..replies import Reply
from ..transcripts.reader import AgentTurn
from ..turns import Turns
from ..view import View
from .follower import Follower

_REST_SECONDS = 0.15
_LONG_REST_SECONDS = 3.0


class PromptFollower(Follower):
    pause_before_typing = 0.4  # seconds without output or keys

    def __init__(self, turns: Turns, view: View) -> None:
        super().__init__(turns, view)
        self.working = True
        self._resting_since = 0.0
        self._sent_at = 0.0
        self._typed_ahead = False
        self._keys: list[str] = []  # feedback that is still to be typed

    def at_prompt(self) -> bool:
        """The main prompt waits for input, whatever has been typed into it."""
        raise NotImplementedError

    def at_question(self) -> bool:
        raise NotImplementedError

    def keys_for(self, feedback: str) -> list[str] | None:
        """What to type, in steps. None unless the main prompt is there and empty."""
        raise NotImplementedError

    def catch_up(self) -> bool:
        """Read on in the transcript. Returns whether it had grown."""
        raise NotImplementedError

    def has_concluded(self) -> bool:
        """The transcript has a reply that may be the turn's last."""
        raise NotImplementedError

    def take(self) -> AgentTurn | None:
        raise NotImplementedError

    def on_keys(self) -> None:
        self._drop_feedback()

    def on_enter(self, held: bool) -> None:
        self._drop_feedback()
        self.catch_up()
        if self.at_prompt() and (not self.working or self.view.output_time > self._sent_at):
            self._end()
            self.turns.send(PromptSeen(in_time=held))
            self._start()
        elif not self.at_question():
            self._typed_ahead = True

    def on_typed(self) -> None:
        self._keys = self._keys[1:]
        self._start()

    def on_tick(self) -> None:
        now = time.monotonic()
        grew = self.catch_up()
        at_prompt = self.at_prompt()
        if grew or not at_prompt:
            self._resting_since = now
        if self._keys:
            self._type()
        elif not self.working and at_prompt:
            self.take()  # from another session in this project
            is_empty = not self.view.drafting and self.keys_for("") is not None
            if is_empty and self.turns.has_unsent_feedback:
                self.turns.send(FeedbackAsked(), self._reply)
        elif not self.working:  # it set off by itself, as for a comment in a watched file
            self.turns.send(PromptSeen(in_time=not self.has_concluded()))
            self._start()
        elif self.view.output_time > self._sent_at:
            rest = _REST_SECONDS if self.has_concluded() else _LONG_REST_SECONDS
            if now - self._resting_since > rest:
                self._end()

    def on_exit(self) -> None:
        self.catch_up()
        if self.working and (said := self.take()):
            self.turns.send(TurnSeen(said))

    def _start(self) -> None:
        self.working = True
        self._typed_ahead = False
        self._resting_since = time.monotonic()
        self._sent_at = self.view.output_time

    def _end(self) -> None:
        said = self.take()
        was_working = self.working
        self.working = False
        if was_working and said:
            self.turns.send(TurnSeen(said, takes_feedback=True), self._reply)

    def _reply(self, reply: Reply) -> None:
        feedback = reply.feedback
        if feedback is None:
            return
        free = not (self.working or self._typed_ahead or self.view.drafting)
        if free and (keys := self.keys_for(feedback)):
            self.turns.send(FeedbackTyped())
            self._keys = keys
        else:
            self.turns.tell_user("feedback was not typed, since the prompt was not empty.")

    def _type(self) -> None:
        if not self.at_prompt():
            self._drop_feedback()
        elif self.view.quiet_seconds > self.pause_before_typing:
            self.view.send(Kind.TYPE, self._keys[0].encode())

    def _drop_feedback(self) -> None:
        if self._keys:
            self._keys = []
            self.turns.tell_user("feedback was not sent, since the prompt was in use.")
