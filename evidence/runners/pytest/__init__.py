"""pytest. `reader.py` reads what it prints, and `probe.py` steers and records its runs."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ....core.records import CheckKind
from ..protocol import JsonReport, Output, Runner, Setup
from ..shared import python
from .probe import PytestProbe, PytestSelection
from .reader import PytestReader, read_report

if TYPE_CHECKING:
    from ....core.commands import Step
    from ...change import Change
    from ...checks import Check
    from ...detection.package import Package
    from ...exams.running import Examining


_SETTINGS = ("pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini")


def is_asked_for(package: Package) -> bool:
    """Whether the package configures pytest, or depends on it."""
    if package.has("pytest.ini", "pytest.toml") or package.has_match(r".*conftest\.py"):
        return True
    requirements = [p for p in package.files if "requirements" in p and p.endswith(".txt")]
    return "pytest" in package.text(*python.SHARED_SETTINGS, *requirements)


def _is_installed_for(program: Path, interpreter: Path) -> bool:
    """It lies beside that Python, or names it in its first line, as after `pip install --user`."""
    folder = interpreter.parent.resolve()
    if program.resolve().parent == folder:
        return True
    with program.open("rb") as file:
        named = re.match(rb"#! ?(/\S*python[\d.]*)\s", file.readline(1000))
    if named is None:
        return False
    own = Path(os.fsdecode(named[1]))
    return own.parent.resolve() == folder and own.resolve() == interpreter.resolve()


def command_in(package: Package) -> str:
    interpreter = package.program(python.interpreter(package))
    pytest = package.program("pytest")
    is_for_another_python = pytest and not (interpreter and _is_installed_for(pytest, interpreter))
    if is_for_another_python and not python.venv_of(package):
        return "pytest"
    # `python -m` also puts the folder on the import path, which many projects rely on.
    return f"{python.interpreter(package)} -m pytest"


def _arguments(package: Package) -> list[str]:
    """What keeps it to its own part of a workspace."""
    from ...languages.packaging import below
    from ...source import folders_above, inside
    from .collection import best_run_apart, settings_in

    arguments = [f"--ignore={below(package.folder, each)}" for each in best_run_apart(package)]
    # With no settings above it, pytest would look for no conftest.py beyond this package.
    above = list(folders_above(package.folder)) if package.folder != "." else []
    shared = [each for each in above if inside(each, "conftest.py") in package.source]
    if shared and all(settings_in(package.source, e) is None for e in (package.folder, *above)):
        arguments.append(f"--confcutdir={below(package.folder, shared[-1])}")
    return arguments


class _PytestSetup(Setup):
    def runs_doctests(self, change: Change, check: Check, commands: str) -> bool:
        from ...source import inside

        settings = (inside(folder, name) for folder in (".", check.cwd) for name in _SETTINGS)
        texts = [commands, *map(change.base.text, settings)]
        return any(re.search(r"--doctest-(?:modules|glob)|-m doctest", text) for text in texts)


class Pytest(Runner):
    name = "pytest"
    output = Output(
        PytestReader,
        report=JsonReport(read_report, proof='"exitcode"'),
        tests_print_first=True,
        has_one_summary=True,
        ids_have_places=True,
        wrong_value="AssertionError|^E +assert |DID NOT RAISE",
        versions={
            "python": r"^platform \w+ -- Python ",
            "pytest": r"^platform \w+ -- Python .*?, pytest-",
        },
    )
    test_setup = _PytestSetup(
        r"conftest\.py|\.?pytest\.(?:ini|toml)",
        paths=r"pytest(?:\.py|/.*\.py)",  # at the root, it is imported in place of the real one
        keys={"pyproject.toml": [("tool", "pytest"), ("project", "entry-points", "pytest11")]},
        sections={"setup.cfg": ["tool:pytest"]},
    )
    probe = PytestProbe()
    selection = PytestSelection()
    reach = python.WatchedAdditions()
    ecosystem = python.ECOSYSTEM
    manifests = rf"{python.MANIFESTS}|pytest\.ini"

    def detect(self, package: Package) -> None:
        from .collection import is_meant_for_members

        if package.has_check(CheckKind.TESTS):
            return
        if python.test_modules(package) or is_meant_for_members(package):
            command = " ".join([command_in(package), *map(shlex.quote, _arguments(package))])
            package.add(CheckKind.TESTS, "pytest", command)

    def command_for_files(self, package: Package, paths: Sequence[str]) -> str | None:
        from .left_out import without_choices

        if not all(path.endswith(".py") for path in paths):
            return None
        files = [f"./{path}" for path in paths]
        return f"{command_in(package)} {shlex.join([*without_choices(package), *files])}"

    def command_for_label(self, package: Package, label: str, usual: Sequence[str]) -> str | None:
        from .left_out import is_deselected, without_choices

        if not is_deselected(label, package, usual):
            return None
        arguments = [*_arguments(package), *without_choices(package), "-m", label]
        return f"{command_in(package)} {shlex.join(arguments)}"

    def runs_package(self, step: Step, folder: str, package: Package) -> bool:
        if not (step.tool and step.tool.name == self.name) or package.folder == folder:
            return False
        from .collection import collects

        is_alike = python.venv_of(package) == python.venv_of(package, folder)
        return is_alike and collects(step.arguments, folder, package)

    def examining(self) -> Examining:
        from .exam import EXAMINING

        return EXAMINING


RUNNER = Pytest()
