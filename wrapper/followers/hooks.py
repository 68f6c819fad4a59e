"""Agents that call a hook when the user sends a prompt, and when they are about to stop."""

import time
from functools import partial

from .. import events
from ..agents.hook_format import LET_GO_AFTER, place_in
from ..channel import Call
from ..replies import Reply
from ..turns import Turns
from ..view import View
from .follower import Follower


class HookFollower(Follower):
    hears_prompts = True

    def __init__(self, turns: Turns, view: View) -> None:
        super().__init__(turns, view)
        self._stop: Call | None = None  # the hook that waits for a verdict
        self._stopped_at = 0.0
        self._reassured_at = 0.0

    def on_hook(self, call: Call) -> None:
        event = self.turns.agent.event_in(call.payload)
        if not (self.heard or isinstance(event, events.Started)):
            self.turns.send(events.Started(**place_in(call.payload)))
        self.heard = True
        if event is None:
            call.answer()
            return
        if isinstance(event, events.Stopped):
            self._stop = call
            self._stopped_at = self._reassured_at = time.monotonic()
        else:
            self.turns.send(events.Polled())
        self.turns.send(event, partial(self._answer, call, event))

    def on_tick(self) -> None:
        now = time.monotonic()
        if self._stop and now - self._stopped_at > min(self.turns.patience, LET_GO_AFTER):
            self.turns.time_out()
        elif self._stop and now - self._reassured_at > 1:
            self._reassured_at = now
            self._stop.keep_waiting()
        self.turns.send(events.Polled())

    def on_exit(self) -> None:
        self.turns.send(events.Exited())

    def _answer(self, call: Call, event: events.HookEvent, reply: Reply) -> None:
        if call is self._stop:
            self._stop = None
        call.answer(self.turns.answer_to(event, reply))
