"""Python itself, pyenv, pip and uv, and the task runners that keep commands in pyproject.toml."""

import sys
from pathlib import Path

from .....core.commands import read_command
from .....core.records import CheckKind
from ....checks import Check
from ....checks.environment import find_program
from ....languages.python.environment import find_venv
from ...protocol import Output, Runner, Setup
from ...shared import python
from .coverage import PythonCoverage


def _runner_started_as_module(command: str) -> str | None:
    for step in read_command(command).steps[:1]:
        if step.words[1:2] == ("-m",) and step.tool and step.tool.kind is CheckKind.TESTS:
            return step.program
    return None


class Python(Runner):
    name = "python"
    output = Output(
        not_started=r"\S*python[\d.]*: (?:No module named|can't open file).*"
        r"|pyenv: .*command not found"
        # uv
        r"|error: (?:Failed to (?:spawn|fetch:|initialize cache|inspect Python)|No interpreter f).*"
        r"|(?:error:|×) (?:No solution found when resolving|Failed to download (?:and build )?`).*"
        r"|error: (?:Required uv version|The Python request from) .*"
        # pip and Poetry
        r"|ERROR: (?:No matching distribution found|Could not install packages due to).*"
        r"|Poetry was unable to find a compatible version.*"
    )
    test_setup = Setup(
        r"(?:site|user)customize\.py",  # Python imports these before any runner
        keys={
            "pyproject.toml": [
                ("tool", "poe"),
                ("tool", "hatch", "envs"),
                ("tool", "pdm", "scripts"),
            ]
        },
    )
    interpreter = PythonCoverage()

    def amend(self, command: str) -> str:
        return python.keep_import_path(command)

    def missing(self, check: Check, root: Path) -> str | None:
        """A runner that is started as a module installs a program of the same name beside it."""
        name = _runner_started_as_module(check.command)
        if name is None or name in sys.stdlib_module_names:
            return None
        program = find_program(name, root, check.cwd)
        venv = find_venv(root, check.cwd)
        if not program or (venv and not program.is_relative_to(venv)):
            return f"{name} is not installed in {venv or 'the Python on PATH'}"
        return None


RUNNER = Python()
