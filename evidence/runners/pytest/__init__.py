"""pytest. `reader.py` reads what it prints, and `probe.py` steers and records its runs."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ....core.records import CheckKind
from ..protocol import JsonReport, Output, Runner, Setup
from ..shared import python
from .probe import PytestProbe, PytestSelection
from .reader import PytestReader, read_report

if TYPE_CHECKING:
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
    is_for_another_python = pytest and interpreter and pytest.parent != interpreter.parent
    if is_for_another_python and not python.venv_of(package):
        return "pytest"
    # `python -m` also puts the folder on the import path, which many projects rely on.
    return f"{python.interpreter(package)} -m pytest"


def _collects_nested_packages(package: Package) -> bool:
    if "testpaths" in package.text(*python.SHARED_SETTINGS, "pytest.ini"):
        return False
    own = python.venv_of(package)
    return all(python.venv_of(package, folder) == own for folder in package.nested_folders)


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
        if python.needs_a_runner(package):
            package.add(CheckKind.TESTS, "pytest", _command(package))
            if _collects_nested_packages(package):
                package.cover_nested()


RUNNER = Pytest()
