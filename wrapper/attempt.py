"""Unattended work behind the gate: an agent tries in a scratch checkout, for some rounds."""

from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from ..core.errors import HoldsupError
from ..core.project import write_private
from ..core.records import Base, Status, Verdict
from ..evidence.snapshots import Snapshots
from ..evidence.workspaces import require
from ..evidence.workspaces.scratch import Scratch, scratch_checkout
from ..gate.gating import Decision, judge_proposal
from ..gate.proposals import Proposal
from ..verdicts.judge.news import failed_exams, faults_in_the_work
from ..verdicts.request import Request, Sources
from .attempters import Attempter
from .feedback import feedback_text, owns_up
from .unmet import unanswered

Say = Callable[[str], None]


@dataclass(frozen=True)
class Round:
    """Field names are the JSON keys."""

    number: int
    agent: str
    escalated: bool  # it is the second agent's
    verdict: str | None = None  # its id; None where the agent changed nothing
    status: Status | None = None


@dataclass(frozen=True)
class Attempt:
    history: tuple[Round, ...]
    reason: str  # why it ended
    decision: Decision | None = None  # the last one
    patch: Path | None = None  # given only where it is verified

    @property
    def rounds(self) -> int:
        return len(self.history)


@dataclass(frozen=True)
class _Ending:
    reason: str
    is_stuck: bool = True  # so another agent may do better
    patch: Path | None = None


def attempt(
    request: Request,
    argv: Sequence[str],
    rounds: int,
    apply: bool,
    say: Say,
    escalate: str | None = None,
) -> Attempt:
    first = Attempter.of(argv)
    task = first.task or request.options.request
    second = None if escalate is None else Attempter.to_take_over(escalate, task)
    for each in filter(None, (first, second)):
        require(replace(request, origin=each.origin(request)).confinement)
    snapshots = Snapshots(request.project)
    start = snapshots.take()
    with (
        _held_to_its_task(request, start, first.task, say) as request,
        scratch_checkout(snapshots, start) as scratch,
    ):
        work = _Work(request, scratch, start, task or "", apply, say)
        ending = work.try_with(first, rounds, is_last=second is None)
        if second and ending.is_stuck:
            say(f"{ending.reason} The second agent takes over.")
            ending = work.try_with(second, rounds, is_last=True, escalated=True)
    return Attempt(tuple(work.history), ending.reason, work.decision, ending.patch)


@contextmanager
def _held_to_its_task(
    request: Request, start: str, argument: str | None, say: Say
) -> Generator[Request]:
    """The examiner works beside the agent's first round."""
    if not request.has_exams:
        yield request
        return
    from ..verdicts.exams.orders import place, withdraw
    from ..verdicts.exams.task import task_of
    from ..verdicts.sessions.freezing import with_config_in_force
    from .task_lines import examiner_lines

    named = with_config_in_force(replace(request, sources=Sources(frozen=start)))
    if named.examiner and not (named.options.request or named.config.request):
        if named.options.examiner and not argument:
            raise HoldsupError("this agent's task is not among its arguments. Add --request FILE.")
        named = replace(named, options=replace(named.options, request=argument))
    task = task_of(named, start)
    if task.order:
        say(*examiner_lines(task.order.examiner))
        place(request.project, task.order, tied=True)
    try:
        yield replace(request, task=task)
    finally:
        if task.order:
            withdraw(request.project, task.order)


class _Work:
    """The scratch checkout and the last feedback, which pass from one agent to the next."""

    def __init__(
        self, request: Request, scratch: Scratch, start: str, task: str, apply: bool, say: Say
    ) -> None:
        self._request = request
        self._scratch = scratch
        self._start = start
        self._task = task
        self._apply = apply
        self._say = say
        self._failed: str = start  # the latest source that better words would not mend
        self._feedback = ""
        self.decision: Decision | None = None
        self.history: list[Round] = []

    def try_with(
        self, attempter: Attempter, rounds: int, is_last: bool, escalated: bool = False
    ) -> _Ending:
        total = len(self.history) + rounds
        while (number := len(self.history) + 1) <= total:
            self._say(f"round {number} of {total}")
            self.history.append(Round(number, attempter.agent.name, escalated))
            if ending := self._round(attempter, number, is_final=is_last and number == total):
                return ending
        assert self.decision
        state = "blocked" if self.decision.verdict.status is Status.BLOCKED else "unfinished"
        return _Ending(f"It is still {state} after the last round.")

    def _round(self, attempter: Attempter, number: int, is_final: bool) -> _Ending | None:
        code, message = attempter.run(self._task, self._feedback, self._scratch, self._request)
        source = self._scratch.take()
        if source in (self._start, self._failed):
            return self._without_an_edit(code, message, source)
        origin = replace(attempter.origin(self._request), turn=number)
        request = replace(self._request, message=message, origin=origin)
        proposal = Proposal(source, Base("the working tree", self._start), target=self._start)
        self.decision = judge_proposal(request, proposal, self._apply and not code)
        verdict = self.decision.verdict
        self.history[-1] = replace(self.history[-1], verdict=verdict.id, status=verdict.status)
        self._say(f"{verdict.status}. {verdict.headline}")

        is_blocked = verdict.status is Status.BLOCKED
        has_faults = bool(faults_in_the_work(verdict.findings))
        if is_blocked or failed_exams(verdict.findings):
            self._failed = source
        if is_blocked or has_faults:
            self._feedback = feedback_text(verdict)
        if code:
            return _Ending(f"The agent ended with exit code {code}.", is_blocked or has_faults)
        if _objects(verdict, message):
            return self._disputed(source)
        if not (is_blocked or (has_faults and not is_final)):
            return self._with_a_patch(source)
        if not verdict.false_claim and _admits_it(verdict):
            return _Ending(f"The agent says that it still fails.{self._kept(source)}")
        return None

    def _without_an_edit(self, code: int, message: str, source: str) -> _Ending:
        if self.decision and source != self._start and _objects(self.decision.verdict, message):
            return self._disputed(source)
        ending = f"ended with exit code {code}, and " if code else ""
        return _Ending(f"The agent {ending}changed nothing.{self._kept(source)}")

    def _disputed(self, source: str) -> _Ending:
        reason = f"The agent says that a test is wrong. A person must look at {self._save(source)}."
        return _Ending(reason, is_stuck=False)

    def _kept(self, source: str) -> str:
        """The patch may be right where only an examiner's test fails."""
        verdict = self.decision.verdict if self.decision else None
        if verdict and verdict.status is Status.REVIEW and verdict.source_digest == source:
            return f" A person must look at {self._save(source)}."
        return ""

    def _with_a_patch(self, source: str) -> _Ending:
        assert self.decision
        path = self._save(source)
        if self.decision.verdict.status is Status.VERIFIED:
            return _Ending("The patch is verified.", is_stuck=False, patch=path)
        return _Ending(f"A person must look at {path}.", is_stuck=False)

    def _save(self, source: str) -> Path:
        assert self.decision
        project = self._request.project
        path = project.folder("patches") / f"{self.decision.verdict.id}.patch"
        write_private(path, Snapshots(project).patch(self._start, source))
        return path


def _objects(verdict: Verdict, message: str) -> bool:
    """To an exam's test, where nothing else is the agent's to mend."""
    failed = failed_exams(verdict.findings)
    if not failed or set(verdict.reasons) - {each.message for each in failed}:
        return False
    from ..claims.stances import disputes_a_test

    return disputes_a_test(message)


def _admits_it(verdict: Verdict) -> bool:
    failed = {each.message for each in failed_exams(verdict.findings)}
    if failed and set(verdict.reasons) <= failed:
        return not unanswered(verdict)
    return verdict.status is Status.BLOCKED and owns_up(verdict)
