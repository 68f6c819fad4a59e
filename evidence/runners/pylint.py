"""Pylint. It is judged by its exit code."""

from .protocol import Runner, Setup


class Pylint(Runner):
    name = "pylint"
    lint_setup = Setup(
        r"\.?pylintrc",
        keys={"pyproject.toml": [("tool", "pylint")]},
        sections={"setup.cfg": ["pylint"]},
    )


RUNNER = Pylint()
