"""Run a program that is no check, such as a plug-in, with the project's environment."""

import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from ...core.text import decode, one_line
from ..workspaces import Finished, Workspace
from .environment import project_environment

_KEPT_BYTES = 8 << 20
FOLDER = "HOLDSUP_PROGRAM_FILES"  # the variable that names the folder with the program's files


@dataclass(frozen=True)
class Program:
    command: str  # for `sh -c`
    timeout: float
    cwd: str = "."
    files: Mapping[str, bytes] = field(default_factory=dict[str, bytes])
    answer: str | None = None  # a file that it writes beside them


@dataclass(frozen=True)
class ProgramResult:
    finished: Finished
    output: str
    answer: str = ""
    rewritten: tuple[str, ...] = ()  # the files of the source that it edited

    @property
    def problem(self) -> str | None:
        """None where it ran to its end and exited with 0."""
        finished = self.finished
        if finished.timed_out:
            return f"it timed out after {finished.seconds:.0f} s"
        if not finished.exit_code:
            return finished.error or finished.doubt
        last_line = one_line(self.output.strip().rpartition("\n")[2])
        if last_line:
            return f"exit code {finished.exit_code}: {last_line}"
        return f"exit code {finished.exit_code}"


def python_command(script: str, *arguments: str) -> str:
    """The line that runs one of a program's files with the project's Python."""
    return f'python3 "${FOLDER}/{script}" {shlex.join(arguments)}'


def run_program(
    program: Program, workspace: Workspace, on_output: Callable[[bytes], None]
) -> ProgramResult:
    folder = workspace.scratch / "program"
    folder.mkdir()
    for name, content in program.files.items():
        (folder / name).write_bytes(content)
    kept = bytearray()

    def receive(chunk: bytes) -> None:
        kept.extend(chunk)
        del kept[:-_KEPT_BYTES]
        on_output(chunk)

    finished = workspace.run(
        ["sh", "-c", program.command],
        cwd=program.cwd,
        env=project_environment(workspace.root, program.cwd) | {FOLDER: str(folder)},
        timeout=program.timeout,
        on_output=receive,
    )
    answer = ""
    if program.answer and (folder / program.answer).is_file():
        answer = decode((folder / program.answer).read_bytes())
    return ProgramResult(finished, decode(bytes(kept)), answer, tuple(workspace.rewritten()))
