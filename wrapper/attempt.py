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
from ..verdicts.request import Origin, Request
from .agents import recognise
from .agents.command import Command
from .feedback import feedback_text, owns_up
from .standalone.folders import ATTEMPT
from .transcripts.aider import AiderReader

_PROMPT_FLAGS = {"aider": ("--message", "--msg", "-m"), "gemini": ("--prompt", "-p")}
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
    if not (program := shutil.which(argv[0])):
        raise HoldsupError(f"cannot run `{argv[0]}`: it is not on PATH, or it is not executable.")
    follower, command = recognise([str(Path(program).absolute()), *argv[1:]], None)
    agent = follower.name if follower else Path(command.program).name
    if follower and follower.folder(command).resolve() != Path.cwd().resolve():
        raise HoldsupError("the agent is told to work in another folder. Use --cwd for that.")
    sandbox = follower.sandbox(command) if follower else None
    request = replace(request, origin=Origin("attempt", agent=agent, sandbox=sandbox))
    require(request.confinement)
    prompt = _prompt_at(agent, command, is_known=bool(follower))
    snapshots = Snapshots(request.project)
    start = judged = snapshots.take()
    decision, feedback = None, ""
    with scratch_checkout(snapshots, start) as scratch:
        for number in range(1, rounds + 1):
            say(f"round {number} of {rounds}")
            code, message = _run(
                agent, _told(command, prompt, feedback), feedback, scratch, request
            )
            if (source := scratch.take()) in (start, judged):
                ending = f"ended with exit code {code}, and " if code else ""
                return Attempt(number, f"The agent {ending}changed nothing.", decision)
            proposal = Proposal(judged := source, Base("the working tree", start), target=start)
            own = replace(request, message=message, origin=replace(request.origin, turn=number))
            decision = judge_proposal(own, proposal, apply and not code)
            verdict = decision.verdict
            say(f"{verdict.status}. {verdict.headline}")
            if code:
                return Attempt(number, f"The agent ended with exit code {code}.", decision)
            if verdict.status is not Status.BLOCKED:
                patch = request.project.folder("patches") / f"{verdict.id}.patch"
                write_private(patch, snapshots.patch(start, source))
                if verdict.status is Status.VERIFIED:
                    return Attempt(number, "The patch is verified.", decision, patch)
                return Attempt(number, f"A person must look at {patch}.", decision)
            if not verdict.false_claim and owns_up(verdict):
                return Attempt(number, "The agent says that it still fails.", decision)
            feedback = feedback_text(verdict)
    return Attempt(rounds, "It is still blocked after the last round.", decision)


def _prompt_at(agent: str, command: Command, is_known: bool) -> int | None:
    """Which argument holds the task. Other programs read $HOLDSUP_FEEDBACK."""
    words = command.arguments
    if not is_known:
        return None
    if flags := _PROMPT_FLAGS.get(agent):
        places = [at + (words[at] in flags) for at in command.positions(*flags)]
    else:
        is_headless = {"exec", "e", "run", "-p", "--print"} & set(words)
        plain = [at for at, word in enumerate(words) if is_headless and not word.startswith("-")]
        sentences = [at for at in plain if " " in words[at] and "=" not in words[at].split()[0]]
        places = sentences or [at for at in plain if words[at] not in ("exec", "e", "run")]
    if not places or places[-1] >= len(words):
        raise HoldsupError(
            f"{agent} must run without a terminal, with its task among the arguments, "
            'as in `codex exec "TASK"`, `claude -p "TASK"` or `aider --message "TASK"`.'
        )
    return places[-1]


def _told(command: Command, prompt: int | None, feedback: str) -> list[str]:
    words = list(command.arguments)
    if feedback and prompt is not None:
        words[prompt] += f"\n\nYour earlier edits for this task are in the files.\n{feedback}"
    return [*command.start, *words]


def _run(
    agent: str, argv: list[str], feedback: str, scratch: Scratch, request: Request
) -> tuple[int, str]:
    """The agent's exit code and final message. All that it prints goes to our stderr."""
    root, folder = request.project.root, scratch.folder / request.cwd
    variables = scratch.environment(clean_environment() | project_environment(root, request.cwd))
    # A stop hook of ours would otherwise judge the scratch checkout as a project of its own.
    variables |= {"PWD": str(folder), "HOLDSUP_FEEDBACK": feedback, "HOLDSUP_SESSION": ATTEMPT}
    history = scratch.project.folder() / "aider.md"
    history.unlink(missing_ok=True)
    if agent == "aider":
        variables["AIDER_CHAT_HISTORY_FILE"] = str(history)
    argv = [argv[0], *(word.replace(f"{root}/", f"{scratch.folder}/") for word in argv[1:])]
    printed = bytearray()
    with subprocess.Popen(
        argv, cwd=folder, env=variables, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
    ) as process:
        assert process.stdout
        while chunk := os.read(process.stdout.fileno(), 1 << 16):
            printed = (printed + chunk)[-_MESSAGE_BYTES:]
            sys.stderr.buffer.write(chunk)
            sys.stderr.flush()
    if history.exists():  # aider's output repeats the prompt
        turns = list(AiderReader().turns(history.read_bytes().splitlines(keepends=True)))
        return process.returncode, turns[-1].message if turns else ""
    return process.returncode, printable(decode(bytes(printed)))
