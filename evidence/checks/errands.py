"""Run a command that is no check, such as a plug-in, with the project's environment."""

import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from ...core.text import decode, one_line
from ..workspaces import Finished, Workspace
from .environment import project_environment

_KEPT_BYTES = 8 << 20
FOLDER = "HOLDSUP_ERRAND"  # the variable that names the folder with the errand's files


@dataclass(frozen=True)
class Errand:
    command: str  # for `sh -c`
    timeout: float
    cwd: str = "."
    files: Mapping[str, bytes] = field(default_factory=dict[str, bytes])
    answer: str | None = None  # a file that it writes beside them


@dataclass(frozen=True)
class Done:
    finished: Finished
    output: str
    answer: str = ""

    @property
    def trouble(self) -> str | None:
        finished, last = self.finished, one_line(self.output.strip().rpartition("\n")[2])
        if finished.timed_out:
            return f"it timed out after {finished.seconds:.0f} s"
        if finished.exit_code:
            return f"exit code {finished.exit_code}" + (f": {last}" if last else "")
        return finished.error or finished.doubt


def python_command(script: str, *arguments: str) -> str:
    """The line that runs one of an errand's files with the project's Python."""
    return f'python3 "${FOLDER}/{script}" {shlex.join(arguments)}'


def run_errand(errand: Errand, workspace: Workspace, on_output: Callable[[bytes], None]) -> Done:
    folder, kept = workspace.scratch / "errand", bytearray()
    folder.mkdir()
    for name, content in errand.files.items():
        (folder / name).write_bytes(content)

    def receive(chunk: bytes) -> None:
        kept.extend(chunk)
        del kept[:-_KEPT_BYTES]
        on_output(chunk)

    finished = workspace.run(
        ["sh", "-c", errand.command],
        cwd=errand.cwd,
        env=project_environment(workspace.root, errand.cwd) | {FOLDER: str(folder)},
        timeout=errand.timeout,
        on_output=receive,
    )
    answer = folder / (errand.answer or ".")
    return Done(
        finished, decode(bytes(kept)), decode(answer.read_bytes()) if answer.is_file() else ""
    )
