"""An agent that `attempt` runs without a terminal, and how it is handed its task and feedback."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..core.errors import HoldsupError
from ..core.text import decode, printable
from ..evidence.checks.environment import project_environment
from ..evidence.git import clean_environment
from ..evidence.workspaces.scratch import Scratch
from ..verdicts.request import Origin, Request
from .agents import recognise
from .agents.agent import Agent, AgentRun
from .command import Command
from .projects import ATTEMPT

_MESSAGE_BYTES = 1 << 16
_OPERATORS = "();<>|&"


@dataclass(frozen=True)
class Attempter:
    agent: Agent
    command: Command
    task_at: int | None = None  # which argument holds the task. Other programs read variables

    @classmethod
    def of(cls, argv: Sequence[str]) -> "Attempter":
        agent, command = _agent_in(argv)
        if agent.headless is None:
            return cls(agent, command)
        at = agent.headless.task_position(command)
        if at is None:
            raise HoldsupError(
                f"{agent.name} must run without a terminal, with its task among the arguments, "
                f"as in `{agent.headless.example}`."
            )
        return cls(agent, command, at)

    @classmethod
    def to_take_over(cls, line: str, task: str | None) -> "Attempter":
        """From a command line that may leave the task out."""
        agent, command = _agent_in(_words_of(line))
        if agent.headless is None or task is None:
            return cls.of(command.argv)
        return cls.of(replace(command, arguments=agent.headless.with_task(command, task)).argv)

    @property
    def task(self) -> str | None:
        return self.agent.headless.task_in(self.command) if self.agent.headless else None

    def origin(self, request: Request) -> Origin:
        run = AgentRun(request.project.root / request.cwd, self.command)
        return Origin("attempt", agent=self.agent.name, sandbox=self.agent.sandbox(run))

    def run(self, task: str, feedback: str, scratch: Scratch, request: Request) -> tuple[int, str]:
        """Its exit code and final message."""
        agent, root = self.agent, request.project.root
        folder = scratch.folder / request.cwd
        usual = clean_environment() | project_environment(root, request.cwd)
        variables = scratch.environment(usual) | {
            "PWD": str(folder),
            "HOLDSUP_TASK": task,
            "HOLDSUP_FEEDBACK": feedback,
            # A stop hook of ours would otherwise judge the scratch checkout as a project.
            "HOLDSUP_SESSION": ATTEMPT,
        }
        transcript = scratch.project.folder() / "transcript"
        transcript.unlink(missing_ok=True)
        if agent.headless and agent.headless.transcript_variable:
            variables[agent.headless.transcript_variable] = str(transcript)
        program, *arguments = self._with_feedback(feedback)
        arguments = [word.replace(f"{root}/", f"{scratch.folder}/") for word in arguments]
        code, printed = _run_program([program, *arguments], folder, variables)
        if agent.reader and transcript.exists():
            turns = list(agent.reader(transcript).turns(agent.reader.lines(transcript)))
            return code, turns[-1].message if turns else ""
        return code, printable(decode(printed))

    def _with_feedback(self, feedback: str) -> list[str]:
        words = list(self.command.arguments)
        if feedback and self.task_at is not None:
            earlier = "The earlier edits for this task are in the files."
            words[self.task_at] += f"\n\n{earlier}\n{feedback}"
        return [*self.command.start, *words]


def _words_of(line: str) -> list[str]:
    """A line with a pipe, a redirection or the like is for the shell."""
    reader = shlex.shlex(line, posix=True, punctuation_chars=_OPERATORS)
    reader.whitespace_split, reader.commenters = True, ""
    try:
        words = list(reader)
    except ValueError as error:
        raise HoldsupError(f"--escalate cannot be read: {error}. Fix its quotes.") from None
    if not words:
        raise HoldsupError("--escalate is empty. Give a second agent's command line.")
    is_plain = "=" not in words[0] and all(word.strip(_OPERATORS) for word in words if word)
    return [os.path.expanduser(words[0]), *words[1:]] if is_plain else ["sh", "-c", line]  # noqa: PTH111


def _agent_in(argv: Sequence[str]) -> tuple[Agent, Command]:
    program = shutil.which(argv[0])
    if program is None:
        raise HoldsupError(f"cannot run `{argv[0]}`: it is not on PATH, or it is not executable.")
    agent, command = recognise([str(Path(program).absolute()), *argv[1:]], None)
    if agent.folder(command).resolve() != Path.cwd().resolve():
        raise HoldsupError("the agent is told to work in another folder. Use --cwd for that.")
    return agent, command


def _run_program(argv: list[str], folder: Path, variables: dict[str, str]) -> tuple[int, bytes]:
    """Its exit code and the end of its output. All that it prints goes to our stderr."""
    printed = b""
    try:
        process = subprocess.Popen(
            argv, cwd=folder, env=variables, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
        )
    except (OSError, ValueError) as error:
        raise HoldsupError(f"cannot run `{argv[0]}`: {error}.") from None
    with process:
        assert process.stdout
        while chunk := os.read(process.stdout.fileno(), 1 << 16):
            printed = (printed + chunk)[-_MESSAGE_BYTES:]
            sys.stderr.buffer.write(chunk)
            sys.stderr.flush()
    return process.returncode, printed
