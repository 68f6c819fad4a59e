"""Build the source that replay runs: the new code, with the base's tests and their set-up."""

import json
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ..core.records import CheckKind, Json
from ..core.tables import as_table
from .change import Change
from .checks import Check
from .checks.scripts import reach_of
from .layout import is_lint_setup
from .source import inside, is_under

Key = tuple[str, ...]

# The parts of shared manifests that belong to a check. The rest stays as the change has it.
_TEST_KEYS: dict[str, list[Key]] = {
    "pyproject.toml": [
        *(("tool", name) for name in ("pytest", "tox", "poe")),
        ("tool", "hatch", "envs"),
        ("tool", "pdm", "scripts"),
        ("project", "entry-points", "pytest11"),
    ],
    "package.json": [(name,) for name in ("jest", "vitest", "mocha", "ava", "tap")],
    "Cargo.toml": [
        ("lib", "test"),
        ("lib", "doctest"),
        ("lib", "harness"),
        ("package", "autotests"),
    ],
}
_LINT_KEYS: dict[str, list[Key]] = {
    "pyproject.toml": [("tool", n) for n in ("ruff", "mypy", "pyright", "basedpyright", "pylint")],
    "package.json": [("eslintConfig",), ("eslintIgnore",)],
    "Cargo.toml": [("lints",), ("workspace", "lints")],
}
_PYTEST_SETTINGS = ("pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini")
_TEST_SECTIONS = re.compile(r"\[(?:tool:pytest|tox:|testenv)")
_LINT_SECTIONS = re.compile(r"\[(?:flake8|mypy|pylint|pycodestyle)")


@dataclass
class Reversal:
    """What goes back to the base."""

    paths: list[str] = field(default_factory=list[str])  # whole files
    contents: dict[str, bytes] = field(default_factory=dict[str, bytes])  # parts of files

    @property
    def touched(self) -> list[str]:
        return [*self.paths, *self.contents]


def reversal(change: Change, check: Check, kind: CheckKind) -> Reversal:
    """What a change did to one check's tests or set-up. Empty where it left them alone."""
    reaches = [reach_of(check, source) for source in (change.base, change.new)]
    scripts = {path for reach in reaches for path in reach.files}
    script_keys = [("scripts", name) for reach in reaches for name in reach.package_scripts]
    for_tests = kind not in (CheckKind.LINT, CheckKind.TYPES)
    keys = _TEST_KEYS if for_tests else _LINT_KEYS
    belongs = change.is_test_side if for_tests else is_lint_setup
    has_doctests = for_tests and _runs_doctests(change, check)
    back = Reversal()
    for path in change.paths:
        name, folder = posixpath.basename(path), posixpath.dirname(path) or "."
        if not (is_under(path, check.cwd) or is_under(check.cwd, folder) or path in scripts):
            continue
        content = None
        if path in scripts or belongs(path) or (for_tests and _configures_vitest(change, path)):
            back.paths.append(path)
        elif name == "setup.cfg":
            content = _with_sections(change, path, _TEST_SECTIONS if for_tests else _LINT_SECTIONS)
        elif name == "package.json":
            # A workspace's script hands over to each package's script of the same name.
            own = path == inside(check.cwd, name) or path in change.base
            content = _with_keys(change, path, keys[name] + script_keys) if own else None
        elif name in keys:
            content = _with_keys(change, path, keys[name] + _cargo_targets(change, path))
        elif for_tests and name.endswith(".rs") and path in change.base and path in change.new:
            content = _with_inline_tests(change, path)
        elif has_doctests and ">>>" in change.base.text(path):
            content = _with_doctests(change, path)
        if content is not None:
            back.contents[path] = content
    return back


def _configures_vitest(change: Change, path: str) -> bool:
    is_vite = posixpath.basename(path).startswith("vite.config.")
    return is_vite and "test:" in change.base.text(path) + change.new.text(path)


def _cargo_targets(change: Change, path: str) -> list[Key]:
    """`[[test]]` goes back only where it switches a test off; it may also name a new file."""
    targets = str(change.new.table(path).get("test", ""))
    return [("test",)] if "False" in targets or "required-features" in targets else []


def _with_keys(change: Change, path: str, keys: list[Key]) -> bytes | None:
    old, new = change.base.table(path), change.new.table(path)
    differing = [key for key in keys if _lookup(old, key) != _lookup(new, key)]
    if not differing or path not in change.new:
        return None
    for key in differing:
        table = new
        for step in key[:-1]:
            table[step] = table = as_table(table, step)
        table.pop(key[-1], None)
        if (value := _lookup(old, key)) is not None:
            table[key[-1]] = value
    if path.endswith(".json"):
        return json.dumps(new, indent=2).encode()
    import tomlkit

    return tomlkit.dumps(new).encode()  # pyright: ignore[reportUnknownMemberType]


def _lookup(table: Json, key: Key) -> Any:
    return as_table(table, *key[:-1]).get(key[-1])


def _with_sections(change: Change, path: str, wanted: re.Pattern[str]) -> bytes | None:
    def sections(text: str, matching: bool) -> Iterator[str]:
        parts = re.split(r"(?m)^(?=\[)", text)
        return (part.rstrip() + "\n" for part in parts if bool(wanted.match(part)) == matching)

    old, new = change.base.text(path), change.new.text(path)
    if list(sections(old, True)) == list(sections(new, True)):
        return None
    return "".join([*sections(new, False), *sections(old, True)]).encode()


def _runs_doctests(change: Change, check: Check) -> bool:
    settings = (inside(folder, name) for folder in (".", check.cwd) for name in _PYTEST_SETTINGS)
    texts = [reach_of(check, change.base).text, *map(change.base.text, settings)]
    return any(re.search(r"--doctest-(?:modules|glob)|-m doctest", text) for text in texts)


def _with_doctests(change: Change, path: str) -> bytes | None:
    from .syntax.doctests import examples, with_doctests_of

    old, new = change.base.text(path), change.new.text(path)
    if path.endswith(".py"):
        return with_doctests_of(new, old)
    return old.encode(errors="replace") if new and examples(old) != examples(new) else None


def _with_inline_tests(change: Change, path: str) -> bytes | None:
    from .syntax.rust import inline_tests, with_tests_of

    old, new = change.base.text(path), change.new.text(path)
    return None if inline_tests(old) == inline_tests(new) else with_tests_of(new, old)
