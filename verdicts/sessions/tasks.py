"""A session's task from prompt to verdict: when one begins, what amends it, and who examines it."""

import os
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ...claims.requests import asks_for_work
from ...core.errors import HoldsupError
from ...core.records import ExamKind, Verdict
from ...core.redact import redact
from ...core.worktrees import branch_of
from ...evidence.git import resolve_commit
from ...evidence.reflog import Kind, steps_since
from ...evidence.snapshots import Snapshots
from ...history.artifacts import is_checking
from ..consent import acceptances
from ..exams.orders import Order, is_ready, place, withdraw
from ..exams.papers import freeze, frozen
from ..exams.task import Task
from ..judge.news import failed_exams
from ..request import Request
from ..rules.catalogue import EXAM_RULES
from .assignment import Assignment, changing, read_assignment
from .freezing import freeze_into, notes_on_the_folder
from .prompts import Asked, asked_at, prompt_of, start_of_the_task, trimmed
from .state import TASK_SUFFIX, State

_MOST_RESUMED = 50  # the latest sessions, among which a conversation's earlier one is sought
_ABANDONED_SECONDS = 24 * 3600
_LOST = "holdsup's record of this session's request and hidden tests is damaged. Restart the agent."
_CUT = "The request has grown too long, so the examiner was given only its latest part."
_ELSEWHERE = "The examiner's tests did not run, since they are for the branch that this turn left."
_UNNAMED = "The examiner did not run, since the config no longer names one."
_UNASKED = (
    "The examiner did not run, since no request is known. "
    "Say in a prompt what the work must do, or give it with --request."
)


class Tasks:
    def __init__(self, snapshots: Snapshots, path: Path) -> None:
        self._snapshots = snapshots
        self._project = snapshots.project
        self._path = path

    def read(self) -> Assignment:
        return read_assignment(self._path)

    def follow(self, request: Request, state: State, *, must_work: bool = False) -> None:
        """Go by these flags and this config. A request in a file is ordered at once."""
        with changing(self._path) as assignment:
            if assignment.is_shared:
                return
            before = assignment.written
            freeze_into(assignment, request, must_work=must_work)
            if assignment.written != before:
                text = assignment.written.content if assignment.written else None
                assignment.prompts.append(prompt_of(state.turns + 1, text or "", state.seen))
                self._order(assignment, state.turns + 1)

    def take_from(self, first: "Tasks", state: State) -> None:
        """The conversation's task goes with it to this worktree, where it has its own base."""
        theirs = first.read()
        digest = theirs.hidden.content if theirs.hidden else None
        if digest and (files := frozen(first._project, digest)):
            freeze(self._project, files)
        start = start_of_the_task(theirs.prompts) or 0
        with changing(self._path) as ours:
            ours.hidden, ours.hidden_folder = theirs.hidden, theirs.hidden_folder
            ours.written, ours.examiner = theirs.written, theirs.examiner
            ours.was_lost, ours.conversation = theirs.was_lost, theirs.conversation
            ours.keeps_prompts, ours.is_shared = theirs.keeps_prompts, True
            ours.branch = branch_of(self._project.root)
            ours.prompts = [
                replace(each, turn=0, base=each.base and state.seen)
                for each in theirs.prompts[start:]
            ]

    def hear(self, text: str, state: State, conversation: str | None, *, is_here: bool) -> None:
        """A prompt of the user's. A worktree where the agent is not `here` orders nothing yet."""
        turn, text = state.turns + 1, redact(text).strip()
        with changing(self._path) as assignment:
            if not assignment.examiner:
                return
            if conversation and not (assignment.prompts or assignment.conversation):
                self._resume(assignment, conversation)
            assignment.conversation, assignment.is_closed = conversation, False
            is_work = asks_for_work(text)
            if not assignment.written:
                self._amend(assignment, text if is_work else "", state)
            if is_here:
                self._order(assignment, turn, may_retry=is_work)

    def of_turn(self, turn: int) -> Task:
        """As it was for that turn. Nothing is ordered."""
        return self._task(self.read(), turn)

    def for_a_verdict(self, id: str, turn: int, *, has_edits: bool) -> Task:
        """Its order is not withdrawn while this turn is being checked."""
        with changing(self._path) as assignment:
            self._order(assignment, turn)
            task = self._task(assignment, turn)
            if task.order and assignment.has_left and not has_edits:
                task = replace(task, order=None, notes=(*task.notes, _ELSEWHERE))
            if task.order:
                assignment.awaited[id] = task.order.key
        if has_edits:
            return task
        return replace(task, notes=tuple(note for note in task.notes if note != _UNASKED))

    def note_the_branch(self, *, has_left: bool) -> None:
        """At the end of each turn. A branch that the agent makes for the work is no switch."""
        with changing(self._path) as assignment:
            assignment.branch = branch_of(self._project.root)
            assignment.has_left |= has_left and not assignment.written

    def note(self, verdict: Verdict) -> None:
        with changing(self._path) as assignment:
            for exam in verdict.exams:
                if exam.passed or exam.failed or exam.dropped:
                    rule = EXAM_RULES[exam.kind]
                    failed = failed_exams(verdict.findings)
                    assignment.unmet[rule] = [each.id for each in failed if each.rule == rule]
            unmet = {id for ids in assignment.unmet.values() for id in ids}
            # A turn that was cut short has no message, and alerts nobody.
            told = unmet if verdict.message else unmet.intersection(assignment.announced)
            assignment.announced = sorted(told)

    def release(self, order: Order) -> None:
        """A verdict needs it no longer."""
        with changing(self._path) as assignment:
            current = None if assignment.is_closed else assignment.order
            if not (current and current.key == order.key):
                self._withdraw(assignment, order)

    def close(self) -> None:
        with changing(self._path) as assignment:
            assignment.is_closed = True
            if assignment.order:
                self._withdraw(assignment, assignment.order)
            if not assignment.keeps_prompts:
                assignment.prompts, assignment.order = [], None

    def close_abandoned(self) -> None:
        """An agent that is killed never ends its session, and so leaves its prompts."""
        for path in self._others():
            with suppress(OSError):
                if path.stat().st_mtime > time.time() - _ABANDONED_SECONDS:
                    continue
                other = read_assignment(path)
                if other.prompts and not other.keeps_prompts:
                    Tasks(self._snapshots, path).close()

    @property
    def has_unmet(self) -> bool:
        return self._has_unmet(self.read())

    @property
    def can_be_sat(self) -> bool:
        """Whether there is an exam that needs no waiting for."""
        assignment = self.read()
        order = assignment.order
        return bool(assignment.hidden or (order and is_ready(self._project, order)))

    def _amend(self, assignment: Assignment, text: str, state: State) -> None:
        """`text` is empty for a prompt that asks for no work."""
        turn, branch = state.turns + 1, branch_of(self._project.root)
        asked = asked_at(assignment.prompts, turn)
        # A prompt may be heard during its turn, or after. What git has done since is the agent's.
        steps = list(steps_since(self._project.root, state.reflog_offset))
        is_the_agents = any(step.kind is Kind.CHECKOUT for step in steps)
        has_switched = assignment.has_left or (assignment.branch != branch and not is_the_agents)
        assignment.branch, assignment.has_left = branch, False
        if not (text or (asked and has_switched)):
            return
        head = steps[0].old if steps else resolve_commit(self._project.root, "HEAD")
        if asked and not has_switched and not self._is_over(assignment, asked, state.seen, head):
            if text != assignment.prompts[-1].text:  # a hook may be installed twice
                assignment.prompts.append(prompt_of(turn, text, None))
        else:
            assignment.prompts.append(prompt_of(turn, text, state.seen))
            assignment.unmet.pop(EXAM_RULES[ExamKind.EXAMINER], None)
        assignment.prompts = trimmed(assignment.prompts)

    def _is_over(self, assignment: Assignment, asked: Asked, now: str, head: str | None) -> bool:
        """Whether its work is committed with nothing unmet. Other files may be uncommitted."""
        snapshots = self._snapshots
        if snapshots.missing([asked.base]):
            return True
        if head is None or asked.base == now or self._has_unmet(assignment):
            return False
        uncommitted = {each.path for each in snapshots.changes(snapshots.of_commit(head), now)}
        return uncommitted.isdisjoint(each.path for each in snapshots.changes(asked.base, now))

    def _has_unmet(self, assignment: Assignment) -> bool:
        unmet = {id for ids in assignment.unmet.values() for id in ids}
        return bool(unmet and unmet.difference(acceptances(self._project)))

    def _resume(self, assignment: Assignment, conversation: str) -> None:
        """A conversation that is resumed goes on with its request."""
        for path in self._others()[:_MOST_RESUMED]:
            earlier = read_assignment(path)
            if earlier.conversation == conversation and not earlier.written:
                assignment.prompts = [replace(each, turn=0) for each in earlier.prompts]
                assignment.branch, assignment.has_left = earlier.branch, earlier.has_left
                assignment.unmet, assignment.announced = earlier.unmet, earlier.announced
                return

    def _others(self) -> list[Path]:
        """The latest first."""
        paths = set(self._path.parent.glob(f"*{TASK_SUFFIX}")) - {self._path}
        try:
            return sorted(paths, key=os.path.getmtime, reverse=True)
        except FileNotFoundError:  # pruned just now
            return self._others()

    def _order(self, assignment: Assignment, turn: int, *, may_retry: bool = False) -> None:
        """An examiner that failed is asked again only with `may_retry`, since each run costs."""
        before, order = assignment.order, _order_at(assignment, turn)
        if order == before and not may_retry:
            return
        if before and order != before:
            has_an_exam = is_ready(self._project, before)
            has_an_exam |= not self._withdraw(assignment, before)
            if order and (order.base, order.examiner) == (before.base, before.examiner):
                order = replace(order, earlier=before.key if has_an_exam else before.earlier)
        assignment.order = order
        if order:
            with suppress(HoldsupError):  # the verdict meets it again, and gives the cause
                place(self._project, order)

    def _withdraw(self, assignment: Assignment, order: Order) -> bool:
        """Unless a verdict needs it. Returns whether it did."""
        state = self._project.state
        awaited = assignment.awaited
        assignment.awaited = {id: key for id, key in awaited.items() if is_checking(state, id)}
        if order.key in assignment.awaited.values():
            return False
        withdraw(self._project, order)
        return True

    def _task(self, assignment: Assignment, turn: int) -> Task:
        hidden, written = assignment.hidden, assignment.written
        doubts = [each.trouble for each in (hidden, written) if each and each.trouble]
        if assignment.was_lost:
            doubts.append(_LOST)
        notes = notes_on_the_folder(assignment)
        asked = asked_at(assignment.prompts, turn)
        if assignment.examiner and asked and asked.is_cut:
            notes.append(_CUT)
        elif assignment.examiner and not (asked or written):
            notes.append(_UNASKED)
        elif asked and not assignment.examiner:
            notes.append(_UNNAMED)
        order = _order_at(assignment, turn)
        return Task(hidden.content if hidden else None, order, tuple(doubts), tuple(notes))


def _order_at(assignment: Assignment, turn: int) -> Order | None:
    examiner, asked = assignment.examiner, asked_at(assignment.prompts, turn)
    if not (examiner and asked):
        return None
    text = redact(asked.text)
    order = Order(examiner.command, text, asked.base, examiner.seconds, examiner.tokens)
    placed = assignment.order
    return placed if placed and placed.key == order.key else order
