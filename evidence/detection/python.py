"""The checks of a Python package."""

import posixpath
import re

from ...core.records import CheckKind
from ...core.tables import as_table
from ..checks.environment import find_program, find_venv
from ..source import is_under
from .package import Offer, Package

_TEST_MODULE = re.compile(r"(?:^|/)(?:test[^/]*|[^/]*_test)\.py$")
_FOREIGN = re.compile(r"(?:^|/)(?:vendor|third[_-]party|fixtures?|test[_-]?data|examples?)/")
_SETTINGS = ("pyproject.toml", "setup.cfg", "tox.ini", "Pipfile")
_SAMPLED_TESTS = 5


def offer(package: Package) -> Offer:
    found = Offer()
    modules = [path for path in package.files if path.endswith(".py") and not _FOREIGN.search(path)]
    if not modules:
        return found
    if tests := [path for path in modules if _TEST_MODULE.search(path)]:
        found.add(CheckKind.TESTS, *_test_command(package, tests))
        # With nothing to narrow it, pytest collects from nested folders too.
        own_venvs = (
            find_venv(package.root, folder) != find_venv(package.root, package.folder)
            for folder in package.all_folders
            if is_under(folder, package.folder)
        )
        narrowed = "testpaths" in package.text(*_SETTINGS, "pytest.ini")
        is_pytest = found.checks[0].name == "pytest"
        found.covers_nested = is_pytest and not narrowed and not any(own_venvs)
    _add_linters(found, package)
    return found


def _test_command(package: Package, tests: list[str]) -> tuple[str, str]:
    python = find_program("python", package.root, package.folder)
    interpreter = "python" if python else "python3"
    pytest = find_program("pytest", package.root, package.folder)
    requirements = [p for p in package.files if "requirements" in p and p.endswith(".txt")]
    wants_pytest = (
        package.has("pytest.ini", "pytest.toml")
        or any(path.endswith("conftest.py") for path in package.files)
        or "pytest" in package.text(*_SETTINGS, *requirements)
    )
    if not wants_pytest and package.has("manage.py"):
        return "django", f"{interpreter} manage.py test"
    if not wants_pytest and _only_unittest(package.text(*tests[:_SAMPLED_TESTS])):
        top = tests[0].partition("/")[0]
        importable = "/" not in tests[0] or package.has(f"{top}/__init__.py")
        start = "" if importable else f" discover -s {posixpath.dirname(tests[0])}"
        return "unittest", f"{interpreter} -m unittest{start}"
    has_tox = package.has("tox.ini", "tox.toml") or "[tool.tox" in package.text("pyproject.toml")
    if has_tox and not pytest:
        return "tox", "tox -e py"
    # `python -m` also puts the folder on the import path, which many projects rely on.
    in_venv = find_venv(package.root, package.folder) is not None
    elsewhere = pytest and python and pytest.parent != python.parent and not in_venv
    return "pytest", "pytest" if elsewhere else f"{interpreter} -m pytest"


def _only_unittest(text: str) -> bool:
    return "unittest" in text and not re.search(r"^def test|\bpytest\b", text, re.MULTILINE)


def _add_linters(found: Offer, package: Package) -> None:
    """A tool that the project does not configure runs only where a message names it."""
    tools = as_table(package.table("pyproject.toml"), "tool")
    ini = package.text("setup.cfg", "tox.ini")
    mypy_ini = package.text("mypy.ini", ".mypy.ini", "setup.cfg")
    has_targets = {"files", "packages", "modules"} & set(as_table(tools, "mypy")) or re.search(
        r"^\[mypy\][^\[]*^(?:files|packages|modules)\s*=", mypy_ini, re.MULTILINE
    )
    source_folder = "src" if any(path.startswith("src/") for path in package.files) else "."
    mypy = "mypy" if has_targets else f"mypy {source_folder}"
    has_ruff = "ruff" in tools or package.has("ruff.toml", ".ruff.toml")
    has_pyright = "pyright" in tools or package.has("pyrightconfig.json")
    for kind, name, command, configured in (
        (CheckKind.LINT, "ruff", "ruff check --no-fix .", has_ruff),
        (CheckKind.LINT, "flake8", "flake8", package.has(".flake8") or "[flake8]" in ini),
        (CheckKind.TYPES, "mypy", mypy, "mypy" in tools or "[mypy]" in mypy_ini),
        (CheckKind.TYPES, "pyright", "pyright", has_pyright),
        (CheckKind.TYPES, "basedpyright", "basedpyright", "basedpyright" in tools),
    ):
        found.add(kind, name, command, "claimed" if configured else "requested")
