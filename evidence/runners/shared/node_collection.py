"""Which of the packages below its folder one of Node's runners goes through.

Their settings are code, which we do not run. Where a value is not written out, the answer is no.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from ....core.commands import Step
from ....core.records import CheckKind
from ....core.tools import Operands
from ...checks.expansion import expand
from ...globs import fits, is_listed
from ...languages import has_test_name
from ...source import inside, is_under
from .node import ECOSYSTEM

if TYPE_CHECKING:
    from ...detection.package import Package

_TOKEN = re.compile(r"""(["'`])((?:\\.|(?!\1)[^\\])*)\1|//.*|/\*[\s\S]*?\*/|([\w$]+|\S)""")
_SCRIPT = r".*\.[cm]?[jt]sx?"
# Tables with keys of the same names as those that choose tests.
_OTHER_TABLES = ("coverage", "typecheck", "benchmark", "deps", "optimizeDeps", "plugins", "css")


class _Token(NamedTuple):
    text: str
    is_string: bool
    depth: int  # of the brackets around it


class Settings:
    """The text of a runner's settings."""

    def __init__(self, text: str) -> None:
        self._tokens: list[_Token] = []
        depth = 0
        for quote, string, word in _TOKEN.findall(text):
            depth -= word in ("]", "}", ")")
            if quote or word:
                self._tokens.append(
                    _Token(string.replace("\\\\", "\\") or word, bool(quote), depth)
                )
            depth += word in ("[", "{", "(")
        for name in _OTHER_TABLES:
            for start, end in reversed(self._spans(name)):
                del self._tokens[start:end]

    def has(self, *keys: str) -> bool:
        return any(map(self._spans, keys))

    def strings(self, *keys: str) -> list[str]:
        """Those that are a key's value, or the items of its list."""
        found: list[str] = []
        for start, end in (span for key in keys for span in self._spans(key)):
            value = self._tokens[start:end]
            found += [t.text for t in value if t.is_string and t.depth <= value[0].depth + 1]
        return found

    def _spans(self, key: str) -> list[tuple[int, int]]:
        """Where each of a key's values starts and ends. `{ projects }` has an empty one."""
        tokens = self._tokens
        spans: list[tuple[int, int]] = []
        for at in range(1, len(tokens) - 1):
            is_a_key = tokens[at - 1].text in ("{", ",") and tokens[at + 1].text in (":", ",", "}")
            if tokens[at].text != key or not is_a_key:
                continue
            depth, end = tokens[at].depth, at + 1
            while end < len(tokens) and tokens[end].depth >= depth:
                if tokens[end] == (",", False, depth):
                    break
                end += 1
            spans.append((min(at + 2, end), end))
        return spans


def settings_text(step: Step, folder: str, package: Package, names: Sequence[str]) -> str:
    """Of the file that the step names, or else of the first that starts with one of these."""
    given = step.values_of("-c", "--config")
    endings = ("ts", "mts", "cts", "js", "mjs", "cjs", "json")
    files = given or [f"{name}.{ending}" for name in names for ending in endings]
    return next(filter(None, (package.source.text(inside(folder, each)) for each in files)), "")


def tests_left_to(step: Step, folder: str, package: Package) -> list[str]:
    """A package's test files, from the step's folder, if it uses no other runner than the step."""
    if step.tool is None or step.chooses_tests or package.folder == folder:
        return []
    if not is_under(package.folder, folder) or any("$" in word for word in step.arguments):
        return []
    if {"--filter", "-F", "workspace"}.intersection(step.launcher) or {
        "--root",
        "--rootDir",
    } & step.flags:
        return []
    for check in package.checks.get(ECOSYSTEM, ()):
        if check.is_a_usual_suite:
            steps = expand(replace(check, cwd=package.folder), package.source).steps
            if {s.tool for s in steps if s.tool and s.tool.kind is CheckKind.TESTS} != {step.tool}:
                return []
    own = (p for p in package.files if has_test_name(p) or "__tests__/" in p or _in_test(step, p))
    paths = [inside(package.folder, path) for path in own if re.fullmatch(_SCRIPT, path)]
    paths = [path.removeprefix(f"{folder}/") for path in paths]
    return paths if all(_is_named(path, step) for path in paths) else []


def _in_test(step: Step, path: str) -> bool:
    """Runners that take paths, and not patterns, take any script in a folder `test`."""
    return (
        step.tool is not None
        and step.tool.operands is not Operands.PATTERNS
        and path.startswith("test/")
    )


def _is_named(path: str, step: Step) -> bool:
    if not step.operands:
        return True
    if step.tool and step.tool.operands is Operands.PATTERNS:
        return any(word.removeprefix("./") in path for word in step.operands)
    return any(fits(path, word) for word in step.operands)


def is_a_project(folder: str, package: Package, projects: Sequence[str]) -> bool:
    """Whether these globs name the package's folder, or its own settings."""
    globs = [re.sub(r"/(?:[^/]*\.config[^/]*|package\.json)$", "", each) for each in projects]
    return is_listed(package.folder.removeprefix(f"{folder}/"), globs)


def matches_any(path: str, patterns: Sequence[str]) -> bool:
    for pattern in patterns:
        with suppress(re.error):
            if re.search(pattern, path):
                return True
    return False
