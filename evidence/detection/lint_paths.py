"""The paths that a project gives its linter or type checker.

Our guess checks the whole folder. Where the project checks only `src`, an error in `examples` is
none of its errors, and must not make "lint is clean" false.
"""

import shlex
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ...core.commands import Step, read_command
from ...core.records import CheckKind
from ..checks import Check
from ..checks.expansion import expand
from ..runners.protocol import Written
from ..source import Source, inside
from . import packages_in
from .workflows import written_in_ci
from .written import FOR_AGENTS, in_prose, recipes_of


def on_written_paths(check: Check, source: Source, root: Path) -> Check:
    """Only paths are taken from what is written, so the command stays ours."""
    steps = read_command(check.command).steps
    if check.kind not in (CheckKind.LINT, CheckKind.TYPES) or len(steps) != 1:
        return check
    [guess] = steps
    if guess.tool is None or (guess.words[-1] != "." and guess.arguments):
        return check
    paths: dict[str, str] = {}  # each with the file that gives it
    for written in _all_written(source, root):
        for step in _steps_like(guess, check.cwd, written, source):
            named = [word for word in step.operands if _exists(inside(check.cwd, word), source)]
            if not named or any(inside(".", word) == "." for word in named):
                return check
            paths |= {inside(".", word): written.file for word in named}
    # A single file is an example of how to call it.
    if not any(source.has_folder(inside(check.cwd, path)) for path in paths):
        return check
    command = f"{check.command.removesuffix(' .')} {shlex.join(sorted(paths))}"
    return replace(check, command=command, written_in=next(iter(paths.values())))


def _all_written(source: Source, root: Path) -> Iterator[Written]:
    packages = packages_in(source, root)
    yield from recipes_of(packages)
    yield from in_prose(packages, FOR_AGENTS)
    for lines in written_in_ci(source):
        yield from lines


def _steps_like(guess: Step, cwd: str, written: Written, source: Source) -> Iterator[Step]:
    check = Check(written.command, written.command, cwd=written.cwd)
    for step, folder in expand(check, source).placed:
        if step.tool is guess.tool and folder == cwd:
            yield step


def _exists(path: str, source: Source) -> bool:
    return not path.startswith("-") and source.holds(path)
