"""The agent's own record of a conversation, read on from where the last turn ended."""

from pathlib import Path

from . import events
from .agents.agent import Agent
from .pending import Task
from .state import State
from .transcripts.reader import AgentTurn
from .transcripts.tail import Tail, size_of


class Record:
    def __init__(self, agent: Agent, state: State) -> None:
        self._agent = agent
        self._state = state
        self._tail: Tail | None = None
        self._began = state.offset

    def said_at(self, event: events.Stopped) -> AgentTurn:
        """The turn that this stop ends."""
        if event.recorded is None:
            self._follow(event.transcript)
            if tail := self._opened():
                tail.wait_for(event.message)
        said = event.recorded or self.take() or AgentTurn(has_commands=False)
        state = self._state
        said.message = event.message or said.message or state.message or event.rough_message
        said.model = said.model or event.model
        said.interrupted = event.interrupted
        state.message = ""
        return said

    def take(self) -> AgentTurn | None:
        tail = self._opened()
        if tail is None:
            return None
        self._began = self._state.offset
        said = tail.take()
        self._state.offset = tail.offset
        return said

    def put_back(self) -> None:
        """What was taken last is read again, as the start of the turn that goes on."""
        if self._tail and self._state.transcript:
            self._move_to(self._state.transcript, self._began)

    def skip(self, transcript: str | None) -> None:
        """What it holds by now is not of the turn that begins."""
        if transcript := transcript or self._state.transcript:
            self._move_to(transcript, size_of(Path(transcript)))

    def still_running(self) -> list[Task]:
        tasks = {task.id: task for task in self._running_on_record()}
        if not self._agent.wakes_after_work:  # then its hooks tell of sub-agents
            tasks |= {task.id: task for task in self._state.pending if task.is_an_agent}
        has_ended = self._agent.sub_agent_has_ended
        return [task for task in tasks.values() if not (task.is_an_agent and has_ended(task.id))]

    def was_interrupted(self) -> bool:
        tail = self._opened()
        if tail is None:
            return False
        tail.catch_up()
        return tail.ended is not None and tail.ended.interrupted

    def may_have_worked(self) -> bool:
        """Whether the edits before a prompt may be the agent's, in a turn that had no stop."""
        tail = self._opened()
        if tail is None or not tail.reader.records_commands or not tail.path.is_file():
            return True
        so_far = tail.peek()
        if so_far is None:
            return False
        if so_far.has_worked:
            return True
        # Unless Esc ended it, a command may be running that is not yet on record.
        return tail.reader.records_interruptions and not so_far.interrupted

    def _running_on_record(self) -> list[Task]:
        """What a process that has exited left running stays in the record, so ask only for ours."""
        tail = self._opened()
        if tail is None:
            return []
        tail.catch_up()
        known = {task.id for task in self._state.pending}
        running = tail.reader.still_running()
        return [task for task in running if task.id in known or task.id not in tail.running_before]

    def _follow(self, transcript: str | None) -> None:
        known = self._state.transcript
        if transcript and transcript != known:
            has_moved = known and Path(known).name == Path(transcript).name  # with the agent
            self._move_to(transcript, self._state.offset if has_moved else 0)

    def _opened(self) -> Tail | None:
        state = self._state
        if self._tail is None and state.transcript and self._agent.reader:
            path = Path(state.transcript)
            self._tail = Tail(path, self._agent.reader(path), state.offset)
            self._tail.look_back()
        return self._tail

    def _move_to(self, transcript: str, offset: int) -> None:
        self._state.transcript = transcript
        self._state.offset = offset
        self._tail = None
