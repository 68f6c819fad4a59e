"""The turns of one conversation with an agent: events in, replies out.

`wrap` (turns.py) and the installed hooks (hooks/) both drive it. They differ in how events reach
them, where they keep the state, and how they run a check in the background.
"""

from dataclasses import replace
from datetime import datetime
from pathlib import Path

from ..core.hashes import text_key
from ..core.project import Project
from ..core.redact import redact
from ..verdicts.sessions.session import Session
from . import events
from .agents.agent import Agent, AgentRun
from .entry_point import EntryPoint
from .feedback import is_feedback
from .news import News
from .pending import Task, detaches_work, holds_the_verdict, work_among
from .projects import is_project
from .record import Record
from .replies import Checks, EndedTurn, Reply
from .state import State
from .transcripts.reader import AgentTurn
from .waiting import seconds_to_wait
from .worktrees import Worktrees

_NO_BASE = "The hook did not see this turn begin, so what it changed is not known."
_INTERRUPTED = "The turn was interrupted. The next verdict covers its edits."
_PAUSED = "work is still running in the background, so this turn is checked when that ends."


class Conversation:
    def __init__(
        self,
        agent: Agent,
        session: Session,
        state: State,
        entry_point: EntryPoint,
        is_new: bool = False,
    ) -> None:
        """With `is_new`, the session's base was taken for the event that comes next."""
        self.state = state
        self.worktrees = Worktrees(session, state.places)
        self._agent = agent
        self._session = session
        self._entry_point = entry_point
        self._is_new = is_new
        self._record = Record(agent, state)
        self._news = News(agent, state, self.worktrees, entry_point)
        if is_new:
            state.missed_start = True  # unless that event is a prompt

    @property
    def run(self) -> AgentRun:
        return self.state.agent_run(self._entry_point.command, self._entry_point.doorbell)

    @property
    def has_feedback(self) -> bool:
        """Whether any waits to be taken by `FeedbackAsked`."""
        return self._news.waiting_feedback() is not None

    @property
    def has_work_to_follow(self) -> bool:
        """Whether background work may end with no stop after it, so that only polling tells."""
        state = self.state
        return bool(state.pending) and not (state.working or self._agent.wakes_after_work)

    def handle(self, event: events.Event) -> Reply | Checks:
        state = self.state
        match event:
            case events.HookEvent():
                return self._on_hook(event)
            case events.PromptSeen():
                self._begin(move_base=event.in_time and not self._may_be_at_work, is_the_users=True)
            case events.TurnSeen():
                asked = [text for text in event.said.prompts if not is_feedback(text)]
                for text in asked:
                    self.worktrees.hear(text, state.conversation)
                if asked:
                    state.prompt = self._session.settings.prompt_to_store(asked[-1])
                return self._end(event.said, can_wait=event.takes_feedback)
            case events.FeedbackTyped():
                self.worktrees.begin_turn(move_base=True)
            case events.Polled():
                return self._poll()
            case events.Posted():
                self._news.pass_on_post()
            case events.KeptWaiting():
                self._agent.reach(self.run, None)
            case events.Exited():
                return self._on_exit()
            case events.Judged():
                return self._news.of_verdicts(event)
            case events.TimedOut():
                return self._news.of_time_out(event)
            case events.Failed():
                state.awaited = None
                before = self._session.seen
                turn = self._session.end_turn("", always_check=True)
                return Checks((EndedTurn(self._session, turn, before),), event.cause)
        return Reply()

    def _on_hook(self, event: events.HookEvent) -> Reply | Checks:
        state = self.state
        if isinstance(event, events.Ended) and event.conversation != state.conversation:
            return Reply()  # one that the user had left
        state.conversation = event.conversation or state.conversation
        is_a_sub_agents = isinstance(event, events.SubAgentStarted | events.SubAgentEnded)
        is_ours = not event.folder or self.worktrees.go_to(event.folder, not is_a_sub_agents)
        match event:
            case events.Started() if not (is_ours or event.goes_on):
                root = self._session.project.root
                reason = f"the agent works in {event.folder}, and the checks are for {root}"
                state.unverifiable = reason
                advice = f"{reason}. Start `holdsup wrap` there."
                return Reply(notice=advice, alarm=advice, remark=advice)
            case events.PromptSent():
                return self._on_prompt(event)
            case events.Stopped():
                return self._on_stop(event, elsewhere=None if is_ours else event.folder)
            case events.CutShort():
                state.interrupted |= state.awaited is not None
                state.awaited = None
                return self._end_unannounced() if state.working else Reply()
            case events.Ended() if not event.goes_on:
                return self._on_exit()
            case events.SubAgentStarted():
                others = [task for task in state.pending if task.id != event.id]
                state.pending = [*others, Task(event.id, is_an_agent=True)]
            case events.SubAgentEnded() if not self._agent.wakes_after_work:
                return self._after_work(ended=event.id)
            case events.LineAsked():
                return self._news.latest()
            case events.FeedbackAsked() if state.is_idle:
                return Reply(self._news.take_feedback())
            case events.MessageSent():
                state.message = redact(event.text)
            case events.CommandRan():
                # One command that the user let out of the sandbox does not free the rest.
                state.sandboxed = state.sandboxed or event.sandboxed
            case _:
                pass
        return Reply()

    def _on_prompt(self, event: events.PromptSent) -> Reply:
        state = self.state
        is_ours = is_feedback(event.text)
        is_a_timers = _digest(event.text) in state.scheduled
        is_the_users = event.is_from_a_person and not (is_ours or is_a_timers)
        goes_on = state.paused_with is not None or (
            state.working and (not is_the_users or self._record.may_have_worked())
        )
        # Our own feedback goes only to an agent that has been idle.
        was_at_rest = (is_the_users or is_ours) and not (goes_on or self._may_be_at_work)
        self._begin(was_at_rest and not self._is_new, is_the_users)
        if was_at_rest:
            state.missed_start = False
        if not goes_on:
            self._record.skip(event.transcript)
        state.working = True
        state.last_call = event.key
        feedback = None
        if is_the_users:
            state.prompt = self._session.settings.prompt_to_store(event.text)
            self.worktrees.hear(event.text, state.conversation)
            if self._agent.reads_feedback_beside_a_prompt:
                feedback = self._news.take_feedback()
        return Reply(feedback, self._news.told())

    @property
    def _may_be_at_work(self) -> bool:
        return bool(self.state.pending) or self.state.has_detached

    def _begin(self, move_base: bool, is_the_users: bool) -> None:
        state = self.state
        if is_the_users:
            is_owed = state.rounds.is_owed or state.unsent is not None
            limit = self._session.settings.feedback_rounds
            has_arrived = state.unsent is None
            state.rounds = state.rounds.anew(limit, is_owed=is_owed, has_arrived=has_arrived)
            state.pending = [replace(task, is_old=True) for task in state.pending]
        state.awaited = None
        state.message = ""
        self.worktrees.begin_turn(move_base)

    def _on_stop(self, event: events.Stopped, elsewhere: Path | None) -> Reply | Checks:
        state = self.state
        # A hook that is installed for the user and for the project is called twice.
        is_repeated = event.key and event.key == state.last_call and not self._has_changed()
        if is_repeated and (event.message or event.rough_message or event.recorded):
            return Reply()
        said = self._record.said_at(event)
        if is_repeated and not said.message:
            return Reply()
        if said.users_command_ended and state.is_idle and not self._may_be_at_work:
            # The agent answers the user's `!command`, and no prompt hook has told of it.
            self._begin(move_base=False, is_the_users=True)
            self.worktrees.began_at(datetime.fromisoformat(said.users_command_ended).timestamp())
            state.prompt = None
        state.last_call = event.key
        state.scheduled = [_digest(prompt) for prompt in event.scheduled]
        running = self._record.still_running() if event.pending is None else event.pending
        state.pending = work_among(running, state.pending)
        if holds_the_verdict(state.pending, said.message):
            return self._pause(said)
        result = self._end(said, can_wait=True, elsewhere=elsewhere)
        if isinstance(result, Checks):
            return result
        return self._news.at_a_stop(Reply(notice=self._news.told()))

    def _has_changed(self) -> bool:
        return any(session.changed() for session in self.worktrees.sessions())

    def _pause(self, said: AgentTurn) -> Reply:
        """A stop with work pending is no "done". Its edits and words count at the real end."""
        state = self.state
        state.working = False
        state.paused_with = redact(said.message)
        self._record.put_back()
        for session, turn, _ in self._end_turns(said, is_pending=True):
            if turn.changes and str(session.project.root) not in state.places.unjudged:
                state.places.unjudged.append(str(session.project.root))
        return Reply(notice=self._news.told(_PAUSED))

    def _poll(self) -> Reply | Checks:
        if self.state.working and self._record.was_interrupted():
            return self._end_unannounced()
        return self._after_work() if self.has_work_to_follow else Reply()

    def _after_work(self, ended: str | None = None) -> Reply | Checks:
        """Check what background work has done, where the agent does not wake to say so."""
        state = self.state
        had_work = self.has_work_to_follow
        running = [task for task in self._record.still_running() if task.id != ended]
        remaining = work_among(running, state.pending)
        if not had_work or remaining:
            # The edits of a command that has ended are still to be told from the user's.
            state.pending = remaining
            return Reply()
        state.pending = []
        return self._end_unannounced(was_cut_short=False)

    def _on_exit(self) -> Reply | Checks:
        state = self.state
        has_loose_ends = state.working or state.pending or state.paused_with is not None
        state.awaited = None
        result = self._end_unannounced(was_cut_short=state.working) if has_loose_ends else Reply()
        state.pending = []
        state.checked = None  # nobody is left to take feedback
        return result

    def _end_unannounced(self, was_cut_short: bool = True) -> Reply | Checks:
        state = self.state
        said = self._record.take() or AgentTurn()
        if was_cut_short:
            state.pending = work_among(self._record.still_running(), state.pending)
        said.interrupted = was_cut_short
        said.has_commands = False
        # What it said at its pause counts only for the source as it was then.
        has_last_word = state.paused_with and not was_cut_short and not self._has_changed()
        said.message = (has_last_word and state.paused_with) or ""
        return self._end(said, can_wait=False)

    def _end(
        self, said: AgentTurn, can_wait: bool, elsewhere: Path | None = None
    ) -> Reply | Checks:
        state = self.state
        doubt = self._doubt(said, can_wait, elsewhere)
        was_paused = bool(state.places.unjudged)
        state.working = False
        state.missed_start = False
        state.awaited = None
        state.paused_with = None
        state.has_detached = detaches_work(said.actions)
        turns = tuple(each for each in self._end_turns(said) if each.turn.checked)
        state.places.unjudged = []
        if not turns:
            return Reply()
        self._news.outdate()
        checks = Checks(turns, doubt)
        state.checked = checks.id
        commands = (each for e in turns for each in e.session.settings.commands_for(e.turn))
        state.running = list(dict.fromkeys(map(redact, commands)))
        state.interrupted = said.interrupted
        if not can_wait:
            return checks
        may_hear_later = not (doubt or was_paused) and self._agent.can_be_reached(self.run)
        if wait := seconds_to_wait(turns, said, state, self._entry_point, may_hear_later):
            state.awaited = checks.id
            is_headless = not self._entry_point.has_window or self._agent.is_headless(self.run)
            return replace(checks, wait=wait, waits_for_the_examiner=is_headless)
        return replace(checks, meanwhile=self._news.of_background_checks())

    def _end_turns(self, said: AgentTurn, is_pending: bool = False) -> list[EndedTurn]:
        state = self.state
        sandbox = self._agent.sandbox(self.run)
        sessions = self.worktrees.to_judge(said)
        turns: list[EndedTurn] = []
        for session in sessions:
            session.set_sandbox(sandbox)
            is_owed = str(session.project.root) in state.places.unjudged
            before = session.seen
            turn = session.end_turn(
                # What an interrupted agent said along the way was not its last word.
                "" if said.interrupted else said.message,
                prompt=state.prompt,
                model=said.model,
                tokens_in=said.tokens_in,
                tokens_out=said.tokens_out,
                actions=said.actions if said.has_commands else None,
                recording_offset=self._entry_point.recording_offset(),
                always_check=is_owed or state.unverifiable is not None,
                is_pending=is_pending,
            )
            turns.append(EndedTurn(session, turn, before))
        self.worktrees.end_turn(sessions, is_over=not state.pending)
        return turns

    def _doubt(self, said: AgentTurn, can_wait: bool, elsewhere: Path | None) -> str | None:
        """Why no check would settle this turn."""
        if self.state.unverifiable:
            return self.state.unverifiable
        if said.interrupted and can_wait and self._entry_point.is_installed:
            return _INTERRUPTED  # who presses Esc does not want to wait for a suite
        there = Project.at(elsewhere).root if elsewhere else None
        if there and is_project(there) and not self._has_changed():
            root = self._session.project.root
            return f"The agent moved to {there}, but the checks are for {root}."
        return _NO_BASE if self.state.missed_start else None


def _digest(prompt: str) -> str:
    """Of its start, since an agent cuts the prompts of its timers short."""
    return text_key(prompt[:200], 16)
