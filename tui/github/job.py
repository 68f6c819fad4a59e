"""Talk to the Actions runner, through its files and its workflow commands."""

import os
from collections.abc import Generator, Mapping
from contextlib import contextmanager
from pathlib import Path

from ...core.records import Severity
from ..formats.problems import Problem, clean

_COMMANDS = {Severity.BLOCK: "error", Severity.REVIEW: "warning", Severity.NOTE: "notice"}
_MOST_ANNOTATIONS = 10  # of each kind; GitHub shows no more for one step
_IN_TEXT = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_TEXT | str.maketrans({":": "%3A", ",": "%2C"})


def announce(command: str, text: str, **properties: object) -> None:
    pairs = (f"{k}={clean(str(v)).translate(_IN_PROPERTY)}" for k, v in properties.items() if v)
    print(f"::{command} {','.join(pairs)}::{clean(text).translate(_IN_TEXT)}", flush=True)


def annotate(problems: list[Problem], folder: str) -> None:
    """`folder` is the project's root, from the workspace's."""
    for severity, command in _COMMANDS.items():
        for each in [each for each in problems if each.severity is severity][:_MOST_ANNOTATIONS]:
            file = each.path and os.path.normpath(Path(folder, each.path))
            announce(command, each.text, title=f"holdsup {each.rule}", file=file, line=each.line)


@contextmanager
def commands_stopped() -> Generator[None]:
    """Meanwhile, nothing that a message or a test prints is a command to the runner."""
    key = os.urandom(16).hex()
    print(f"::stop-commands::{key}", flush=True)
    try:
        yield
    finally:
        print(f"\n::{key}::", flush=True)


def set_outputs(outputs: Mapping[str, str]) -> None:
    end = os.urandom(16).hex()
    _append("GITHUB_OUTPUT", "".join(f"{k}<<{end}\n{v}\n{end}\n" for k, v in outputs.items()))


def add_summary(markdown: str) -> None:
    _append("GITHUB_STEP_SUMMARY", markdown)


def _append(variable: str, text: str) -> None:
    if path := os.environ.get(variable):
        with Path(path).open("a", encoding="utf-8", errors="replace") as file:
            file.write(text)
