"""Agents that call a hook when the user sends a prompt, and when they are about to stop."""

import time
from pathlib import Path

from ...core.project import Project
from ...core.records import Json
from ..channel import Call
from ..transcripts.reader import AgentTurn, Reader
from ..transcripts.tail import Tail, size_of
from ..turns import Turns
from ..view import View
from .command import Command
from .follower import Follower

HOOK_SECONDS = 600  # the time limit that we give our hooks
LET_GO_AFTER = HOOK_SECONDS - 30
_TRANSCRIPT_LAG = 1.0
_LOOK_BACK = 1 << 20


class HookFollower(Follower):
    hears_prompts = True
    reader_type: type[Reader]

    def __init__(self, turns: Turns, view: View) -> None:
        super().__init__(turns, view)
        self.reader = self.reader_type()
        self.transcript: Tail | None = None
        self._working = False
        self._stop: Call | None = None  # the hook that waits for a verdict
        self._stopped_at = self._reassured_at = 0.0

    def takes_feedback(self, command: Command) -> bool:
        return True

    def read_turn(self, payload: Json) -> AgentTurn | None:
        """What the agent did since it last stopped. None where it keeps no transcript."""
        if (transcript := self.transcript) is None:
            return None
        deadline = time.monotonic() + _TRANSCRIPT_LAG
        message = str(payload.get("last_assistant_message") or "").strip()
        transcript.catch_up()
        while not message.endswith(self.reader.turn.message.strip() or "\0"):
            if not message or time.monotonic() > deadline:
                break
            time.sleep(0.02)
            transcript.catch_up()
        return transcript.take()

    def on_hook(self, call: Call) -> None:
        payload, event = call.payload, call.payload.get("hook_event_name")
        if not self.heard:
            self.heard = True
            self._compare_folders(payload)
        if payload.get("agent_id") or event not in ("UserPromptSubmit", "Stop"):
            call.answer()
            return
        self._follow_transcript(payload)
        if event == "Stop":
            self._end(call)
        else:
            self._begin()
            call.answer()

    def on_tick(self) -> None:
        now = time.monotonic()
        if self._stop and now - self._stopped_at > LET_GO_AFTER:
            self.turns.tell_user(
                "the checks outlast the hook's time limit, so the agent was let go."
            )
            self.turns.let_go()
        elif self._stop and now - self._reassured_at > 1:
            self._reassured_at = now
            self._stop.keep_waiting()
        self._end_if_interrupted()

    def on_exit(self) -> None:
        if self._working:
            self._end_unannounced()

    def _begin(self) -> None:
        self._end_if_interrupted()
        # A prompt may also be slipped into a turn that is under way.
        mid_turn = self._working and (self.transcript is None or self._has_answered())
        self.turns.begin(move_base=not mid_turn)
        if self.transcript and not mid_turn:
            self.transcript.take()
        self._working = True

    def _end(self, call: Call) -> None:
        def reply(feedback: str | None) -> None:
            self._stop, self._working = None, self._working or feedback is not None
            call.answer({"decision": "block", "reason": feedback} if feedback else None)

        self.turns.let_go()
        recorded = self.read_turn(call.payload)
        said = recorded or AgentTurn()
        said.message = str(call.payload.get("last_assistant_message") or said.message)
        said.model = said.model or call.payload.get("model")
        self._stop, self._stopped_at, self._working = call, time.monotonic(), False
        self.turns.end(said, reply, has_commands=recorded is not None)

    def _end_if_interrupted(self) -> None:
        """No hook fires for Esc or a failed request, but the transcript tells."""
        if self._working and self.transcript:
            self.transcript.catch_up()
            if self.transcript.ended and self.transcript.ended.interrupted:
                self._end_unannounced()

    def _end_unannounced(self) -> None:
        """What the agent said along the way was not its last word, so only the edits count."""
        self._working = False
        said = self.read_turn({}) or AgentTurn()
        said.message, said.interrupted = "", True
        self.turns.end(said, has_commands=False)

    def _has_answered(self) -> bool:
        return self.reader.turn.answered or bool(self.transcript and self.transcript.ended)

    def _follow_transcript(self, payload: Json) -> None:
        path = payload.get("transcript_path")
        if path and not (self.transcript and self.transcript.path == Path(path)):
            # What is there already names the model and the sandbox, but is not of this turn.
            offset = max(0, size_of(Path(path)) - _LOOK_BACK)
            self.transcript = Tail(Path(path), self.reader, offset)
            self.transcript.take()

    def _compare_folders(self, payload: Json) -> None:
        root = self.turns.session.project.root
        if (folder := payload.get("cwd")) and Project.at(Path(folder)).root != root:
            self.turns.unverifiable = f"the agent works in {folder}, and the checks are for {root}"
            self.turns.tell_user(f"{self.turns.unverifiable}. Start `holdsup wrap` there.")
