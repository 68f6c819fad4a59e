"""What follows from a verdict: a line for the user, and perhaps feedback for the agent.

A verdict that comes after the agent's stop is kept until the agent can be reached, or calls a hook.
"""

from dataclasses import replace
from pathlib import Path

from ..core.records import Status, Verdict
from ..core.redact import redact
from ..core.text import one_line
from ..history.lookup import find_verdict
from ..verdicts.judge.news import breaches
from ..verdicts.sessions import inbox
from ..verdicts.sessions.session import Session
from . import events
from .agents.agent import Agent
from .entry_point import EntryPoint
from .feedback import feedback_text
from .pending import is_under_way
from .replies import Reply
from .state import State
from .waiting import SHORT_WAIT
from .worktrees import Worktrees

_MOST_UNTOLD = 5
_EXAMINER_AT_WORK = "the examiner is still writing its tests. The verdict comes when they have run."


class News:
    def __init__(
        self, agent: Agent, state: State, worktrees: Worktrees, entry_point: EntryPoint
    ) -> None:
        self._agent = agent
        self._state = state
        self._worktrees = worktrees
        self._entry_point = entry_point

    def of_verdicts(self, event: events.Judged) -> Reply:
        state = self._state
        verdicts = [verdict for _, verdict in event.verdicts]
        if seconds := sum(check.seconds or 0 for each in verdicts for check in each.checks):
            state.is_slow = seconds > SHORT_WAIT
        if event.is_late and state.awaited == event.stop:  # Esc has ended the hook
            state.interrupted = True
        feedback, let_go = self._feedback(event)
        lines = [self._line(root, verdict) for root, verdict in event.verdicts]
        remark = None
        if let_go:
            lines[-1] += f" The agent was not sent back: {let_go}."
            remark = (
                f"turn {verdicts[0].turn} is blocked, but the agent was not sent back: {let_go}."
            )
        alarm = next((redact(each.headline) for each in verdicts if self._is_alarming(each)), None)
        if state.awaited == event.stop:
            state.awaited = None
            if not event.is_late:
                return self.at_a_stop(Reply(feedback, self.told(*lines), alarm, remark))
        # By the time that it shows, the user may be looking at a later turn.
        lines = [line.replace(". ", f" (turn {verdicts[0].turn}). ", 1) for line in lines]
        state.untold = [*state.untold, *lines][-_MOST_UNTOLD:]
        state.unsent = feedback or state.unsent
        if self._entry_point.is_installed:  # `wrap` rings the bell itself
            state.alarm = alarm or state.alarm
        self.pass_on()
        return Reply(None, "\n".join(lines), alarm, remark, is_late=True)

    def of_background_checks(self) -> Reply:
        return Reply(notice=self.told(f"{running(self._state)} in the background."))

    def of_time_out(self, event: events.TimedOut) -> Reply:
        if self._state.awaited == event.stop:
            self._state.awaited = None
        if event.is_for_the_examiner:
            return Reply(notice=self.told(_EXAMINER_AT_WORK))
        if not event.is_at_the_limit:
            return self.of_background_checks()
        notice = (
            "the checks take longer than the hook's time limit, so the agent was allowed to stop. "
            f"They run on, and `holdsup show {event.stop}` will have the verdict."
        )
        return Reply(notice=self.told(notice), remark=notice)

    def at_a_stop(self, reply: Reply) -> Reply:
        """A stop is also the time for feedback that has waited for one."""
        feedback = reply.feedback or self.take_feedback()
        self._state.working = feedback is not None
        if feedback:
            self._worktrees.begin_turn(move_base=False)
        return replace(reply, feedback=feedback)

    def latest(self) -> Reply:
        """For a line that fades, so a verdict's is kept for the next hook too."""
        state = self._state
        alarm, state.alarm = state.alarm, None
        line = running(self._state) if state.awaited else next(reversed(state.untold), None)
        return Reply(notice=line, alarm=alarm)

    def pass_on(self) -> None:
        """Reach an agent that has stopped. One that is at work hears at its next stop."""
        state = self._state
        run = state.agent_run(self._entry_point.command, self._entry_point.doorbell)
        if not self._agent.can_be_reached(run):
            return
        if self._agent.reach(run, self.waiting_feedback() if state.is_idle else None):
            self.take_feedback()

    def pass_on_post(self) -> None:
        """Once for each: what does not wake the agent goes with its next prompt."""
        state = self._state
        posted = [id for _, id in self._posted()]
        if state.is_idle and posted != state.offered:
            state.offered = posted
            if posted:
                self.pass_on()

    def told(self, *lines: str) -> str | None:
        """These lines, after those that have waited for a hook."""
        earlier, self._state.untold = self._state.untold, []
        return "\n".join([*earlier, *lines]) or None

    def waiting_feedback(self) -> str | None:
        """What a person has sent, else what came too late."""
        posted = [
            feedback_text(find_verdict(session.project, id), self._elsewhere(session.project.root))
            for session, id in self._posted()
        ]
        return "\n\n".join(posted) or self._state.unsent

    def take_feedback(self) -> str | None:
        posted = self._posted()
        try:
            return self.waiting_feedback()
        finally:  # one that cannot be read must not come up at every hook
            self._state.unsent = None
            self._state.offered = []
            for session, id in posted:
                inbox.remove(session.project, session.id, id)

    def outdate(self) -> None:
        """Another verdict is on its way, and only that is about the source as it is."""
        state = self._state
        if state.unsent:
            state.unsent = None
            state.rounds = state.rounds.anew(state.rounds.limit, is_owed=True, has_arrived=False)

    def _feedback(self, event: events.Judged) -> tuple[str | None, str | None]:
        """The text to send back, or else why a verdict that deserved it is not sent."""
        state, rounds = self._state, self._state.rounds
        if not state.takes_feedback(self._entry_point):
            return None, None
        for _, verdict in event.verdicts:
            rounds.forget_what_is_met(verdict)
        deserving = [each for each in event.verdicts if rounds.deserves_reply(each[1])]
        is_the_latest = event.stop == state.checked
        if not is_the_latest or state.interrupted:
            rounds.is_owed |= bool(deserving)
            return None, None
        if deserving and is_under_way(state.pending):
            rounds.is_owed = True
            return None, "its background work is still running"
        text = None
        for root, verdict in deserving:
            text = text or rounds.reply_to(verdict, self._elsewhere(root))
        rounds.is_owed = False
        return text, rounds.let_go if deserving and not text else None

    def _is_alarming(self, verdict: Verdict) -> bool:
        """Who presses Esc knows that the work is half done."""
        has_tampered = bool(breaches(verdict.findings))
        is_expected = self._state.interrupted and not has_tampered
        return verdict.false_claim or (bool(verdict.news) and not is_expected)

    def _posted(self) -> list[tuple[Session, str]]:
        sessions = self._worktrees.sessions()
        return [(each, id) for each in sessions for id in inbox.waiting(each.project, each.id)]

    def _line(self, root: Path, verdict: Verdict) -> str:
        place = f" in {verdict.branch or root.name}" if self._elsewhere(root) else ""
        parts = [f"{verdict.status}{place}.", one_line(verdict.headline, 250)]
        if verdict.news and not verdict.false_claim and verdict.news[-1] not in verdict.headline:
            parts.append(one_line(verdict.news[-1], 200))  # an older failure may head the verdict
        if verdict.status is not Status.VERIFIED:
            parts.append(f"See `holdsup show {verdict.id}`.")
        return redact(" ".join(parts))

    def _elsewhere(self, root: Path) -> Path | None:
        return None if root == self._worktrees.here else root


def running(state: State) -> str:
    """What is done about the latest turn."""
    named = ", ".join(f"`{one_line(command, 80)}`" for command in state.running)
    turn = f"turn {state.places.turns}"
    return f"running {named} for {turn}" if named else f"checking {turn}"
