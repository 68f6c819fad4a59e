"""Unattended work behind the gate: an agent tries in a scratch checkout, for some rounds."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..core.errors import HoldsupError
from ..core.project import write_private
from ..core.records import Base, Status
from ..core.text import decode, printable
from ..evidence.checks.environment import project_environment
from ..evidence.git import clean_environment
from ..evidence.snapshots import Snapshots
from ..evidence.workspaces import require
from ..evidence.workspaces.scratch import Scratch, scratch_checkout
from ..gate.gating import Decision, judge_proposal
from ..gate.proposals import Proposal
from ..verdicts.judge.news import faults_in_the_work
from ..verdicts.request import Origin, Request
from .agents import recognise
from .agents.agent import Agent, AgentRun
from .command import Command
from .feedback import feedback_text, owns_up
from .projects import ATTEMPT

_MESSAGE_BYTES = 1 << 16


@dataclass(frozen=True)
class Attempt:
    rounds: int
    reason: str  # why it ended
    decision: Decision | None = None  # the last one
    patch: Path | None = None  # given only where it is verified


def attempt(
    request: Request,
    argv: Sequence[str],
    rounds: int,
    apply: bool,
    say: Callable[[str], None],
) -> Attempt:
    agent, command = _agent_in(argv)
    run = AgentRun(request.project.root / request.cwd, command)
    origin = Origin("attempt", agent=agent.name, sandbox=agent.sandbox(run))
    request = replace(request, origin=origin)
    require(request.confinement)
    task_at = _task_position(agent, command)
    snapshots = Snapshots(request.project)
    start = snapshots.take()
    judged = start
    decision = None
    feedback = ""
    with scratch_checkout(snapshots, start) as scratch:
        for number in range(1, rounds + 1):
            say(f"round {number} of {rounds}")
            told = _with_feedback(command, task_at, feedback)
            code, message = _run(agent, told, feedback, scratch, request)
            source = scratch.take()
            if source in (start, judged):
                ending = f"ended with exit code {code}, and " if code else ""
                return Attempt(number, f"The agent {ending}changed nothing.", decision)
            proposal = Proposal(source, Base("the working tree", start), target=start)
            own = replace(request, message=message, origin=replace(origin, turn=number))
            decision = judge_proposal(own, proposal, apply and not code)
            verdict = decision.verdict
            say(f"{verdict.status}. {verdict.headline}")
            if code:
                return Attempt(number, f"The agent ended with exit code {code}.", decision)
            is_blocked = verdict.status is Status.BLOCKED
            can_be_mended = number < rounds and bool(faults_in_the_work(verdict.findings))
            if not (is_blocked or can_be_mended):
                return _keep_patch(number, decision, request, snapshots.patch(start, source))
            if is_blocked and not verdict.false_claim and owns_up(verdict):
                return Attempt(number, "The agent says that it still fails.", decision)
            if is_blocked:  # else better words may do, with no edit
                judged = source
            feedback = feedback_text(verdict)
    return Attempt(rounds, "It is still blocked after the last round.", decision)


def _agent_in(argv: Sequence[str]) -> tuple[Agent, Command]:
    program = shutil.which(argv[0])
    if program is None:
        raise HoldsupError(f"cannot run `{argv[0]}`: it is not on PATH, or it is not executable.")
    agent, command = recognise([str(Path(program).absolute()), *argv[1:]], None)
    if agent.folder(command).resolve() != Path.cwd().resolve():
        raise HoldsupError("the agent is told to work in another folder. Use --cwd for that.")
    return agent, command


def _task_position(agent: Agent, command: Command) -> int | None:
    """Which argument holds the task. Other programs read $HOLDSUP_FEEDBACK."""
    if agent.headless is None:
        return None
    at = agent.headless.task_position(command)
    if at is None:
        raise HoldsupError(
            f"{agent.name} must run without a terminal, with its task among the arguments, "
            f"as in `{agent.headless.example}`."
        )
    return at


def _with_feedback(command: Command, task_at: int | None, feedback: str) -> list[str]:
    words = list(command.arguments)
    if feedback and task_at is not None:
        words[task_at] += f"\n\nYour earlier edits for this task are in the files.\n{feedback}"
    return [*command.start, *words]


def _keep_patch(rounds: int, decision: Decision, request: Request, patch: bytes) -> Attempt:
    path = request.project.folder("patches") / f"{decision.verdict.id}.patch"
    write_private(path, patch)
    if decision.verdict.status is Status.VERIFIED:
        return Attempt(rounds, "The patch is verified.", decision, path)
    return Attempt(rounds, f"A person must look at {path}.", decision)


def _run(
    agent: Agent, argv: list[str], feedback: str, scratch: Scratch, request: Request
) -> tuple[int, str]:
    """The agent's exit code and final message."""
    root = request.project.root
    folder = scratch.folder / request.cwd
    variables = scratch.environment(clean_environment() | project_environment(root, request.cwd))
    # A stop hook of ours would otherwise judge the scratch checkout as a project of its own.
    variables |= {"PWD": str(folder), "HOLDSUP_FEEDBACK": feedback, "HOLDSUP_SESSION": ATTEMPT}
    transcript = scratch.project.folder() / "transcript"
    transcript.unlink(missing_ok=True)
    if agent.headless and agent.headless.transcript_variable:
        variables[agent.headless.transcript_variable] = str(transcript)
    program, *arguments = argv
    arguments = [word.replace(f"{root}/", f"{scratch.folder}/") for word in arguments]
    code, printed = _run_program([program, *arguments], folder, variables)
    if agent.reader and transcript.exists():
        turns = list(agent.reader(transcript).turns(agent.reader.lines(transcript)))
        return code, turns[-1].message if turns else ""
    return code, printable(decode(printed))


def _run_program(argv: list[str], folder: Path, variables: dict[str, str]) -> tuple[int, bytes]:
    """Its exit code and the end of its output. All that it prints goes to our stderr."""
    printed = b""
    with subprocess.Popen(
        argv, cwd=folder, env=variables, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
    ) as process:
        assert process.stdout
        while chunk := os.read(process.stdout.fileno(), 1 << 16):
            printed = (printed + chunk)[-_MESSAGE_BYTES:]
            sys.stderr.buffer.write(chunk)
            sys.stderr.flush()
    return process.returncode, printed
