"""pytest. `reader.py` reads what it prints."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ....core.records import CheckKind
from ..protocol import JsonReport, Output, Runner, Setup
from ..shared import python
from .reader import PytestReader, read_report

if TYPE_CHECKING:
    from pathlib import Path

    from ...change import Change
    from ...checks import Check
    from ...detection.package import Package


_SETTINGS = ("pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini")


def is_asked_for(package: Package) -> bool:
    """Whether the package configures pytest, or depends on it."""
    if package.has("pytest.ini", "pytest.toml") or package.has_match(r".*conftest\.py"):
        return True
    requirements = [p for p in package.files if "requirements" in p and p.endswith(".txt")]
    return "pytest" in package.text(*python.SHARED_SETTINGS, *requirements)


def _command(package: Package) -> str:
    interpreter = package.program("python")
    pytest = package.program("pytest")
    if pytest and interpreter and pytest.parent != interpreter.parent and not package.venv():
        return "pytest"  # it is installed for another Python
    # `python -m` also puts the folder on the import path, which many projects rely on.
    return f"{python.interpreter(package)} -m pytest"


def _collects_nested_packages(package: Package) -> bool:
    if "testpaths" in package.text(*python.SHARED_SETTINGS, "pytest.ini"):
        return False
    return all(package.venv(folder) == package.venv() for folder in package.nested_folders)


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
        id_separator="::",
        wrong_value="AssertionError|^E +assert |DID NOT RAISE",
        versions={
            "python": r"^platform \w+ -- Python ",
            "pytest": r"^platform \w+ -- Python .*?, pytest-",
        },
    )
    test_setup = _PytestSetup(
        rf"conftest\.py|\.?pytest\.(?:ini|toml)|{python.START_UP_FILES}",
        paths=r"pytest(?:\.py|/.*\.py)",  # at the root, it is imported in place of the real one
        keys={"pyproject.toml": [("tool", "pytest"), ("project", "entry-points", "pytest11")]},
        sections={"setup.cfg": ["tool:pytest"]},
    )
    ecosystem = python.ECOSYSTEM
    manifests = rf"{python.MANIFESTS}|pytest\.ini"

    def detect(self, package: Package) -> None:
        if python.needs_a_runner(package):
            package.add(CheckKind.TESTS, "pytest", _command(package))
            if _collects_nested_packages(package):
                package.cover_nested()

    def missing(self, check: Check, root: Path) -> str | None:
        from ...checks.environment import find_program, find_venv

        if check.command.split()[1:3] != ["-m", "pytest"]:
            return None
        pytest = find_program("pytest", root, check.cwd)
        venv = find_venv(root, check.cwd)
        if not pytest or (venv and not pytest.is_relative_to(venv)):
            return f"pytest is not installed in {venv or 'the Python on PATH'}"
        return None


RUNNER = Pytest()
