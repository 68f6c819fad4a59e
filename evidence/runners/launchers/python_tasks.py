"""Poe, Hatch and PDM, which keep a project's commands in pyproject.toml."""

from ..protocol import Runner, Setup


class PythonTasks(Runner):
    name = "python tasks"
    test_setup = Setup(
        keys={
            "pyproject.toml": [
                ("tool", "poe"),
                ("tool", "hatch", "envs"),
                ("tool", "pdm", "scripts"),
            ]
        }
    )


RUNNER = PythonTasks()
