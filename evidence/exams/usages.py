"""Find which runner takes each file of an exam, and how the project starts it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ...core.commands import Step
from ...core.launchers import kind_of_script
from ...core.records import CheckKind
from ..checks import Check
from ..checks.expansion import Expansion, expand
from ..detection import packages_in
from ..detection.package import Package
from ..languages import language_of
from ..runners import all_runners
from ..source import Source, folder_of, is_under
from .running import Examining, Usage, shell_words

# A recipe's file may set variables outside any recipe.
_EXPORT = re.compile(r"""(?m)^export +(\w+) *[:?]?= *["']?([^"'`#\n]*?)["']? *$""")
_CURRENT_FOLDER = re.compile(r"\$+\((?:CURDIR|PWD|(?:shell )?pwd)\)|`pwd`")


class _Recipes(Source):
    """Its scripts name the current folder in a way that does not split a command in two."""

    def text(self, path: str) -> str:
        return _with_plain_folder(super().text(path))


def _with_plain_folder(script: str) -> str:
    return _CURRENT_FOLDER.sub("${PWD}", script)


class Choice(NamedTuple):
    examining: Examining
    usage: Usage


class Usages:
    """All the ways in which one source starts a test runner."""

    def __init__(self, source: Source, root: Path, checks: Sequence[Check]) -> None:
        self.source = source
        self._recipes = _Recipes(source.snapshots, source.digest)
        self._root = root
        self._checks = checks

    @cached_property
    def _packages(self) -> list[Package]:
        return packages_in(self.source, self._root)

    def package_of(self, path: str) -> Package:
        around = (each for each in self._packages if is_under(path, each.folder))
        return max(around, key=lambda each: _depth(each.folder))

    def checks_for(self, path: str) -> list[Check]:
        """A workspace's command may hand over to each package's script."""
        scripts = [
            written
            for package in self._packages
            if is_under(path, package.folder)
            for runner in all_runners()
            for written in runner.scripts(package, _is_for_tests)
        ]
        scripts.sort(key=lambda each: len(each.name))
        return [*self._checks, *(Check(e.name, e.command, cwd=e.cwd) for e in scripts)]

    def choices(self, path: str, among: Sequence[Examining]) -> list[Choice]:
        """The nearest first. One of another package comes last."""
        found = [
            Choice(examining, usage)
            for usage in self._for(path)
            for examining in among
            if usage.step and usage.step.tool and usage.step.tool.name in examining.tools
        ]
        return sorted(found, key=lambda each: -_nearness(each.usage.folder, path))

    def has_a_runner_for(self, path: str) -> bool:
        """Also one that cannot run an exam."""
        language = language_of(path)
        used = (each.step.tool for each in self._for(path) if each.step)
        return any(tool and language and tool.language == language.name for tool in used)

    def _for(self, path: str) -> Iterator[Usage]:
        for check in self.checks_for(path):
            expansion = expand(
                replace(check, command=_with_plain_folder(check.command)), self._recipes
            )
            for step, folder in expansion.placed:
                if step.tool and step.tool.kind is CheckKind.TESTS:
                    variables = tuple(self._variables(expansion))
                    yield Usage(folder, step, variables, _builds(expansion), check.timeout)

    def _variables(self, expansion: Expansion) -> Iterator[str]:
        for file in sorted(expansion.files):
            for name, value in _EXPORT.findall(self._recipes.text(file)):
                if "(" not in value:
                    yield f"{name}={value}"
        for step, _ in expansion.placed:
            words = step.arguments if step.program == "export" else ()
            may_run_tests = step.scripts and set(step.kinds) <= {CheckKind.TESTS}
            for word in step.launcher if may_run_tests else words:
                if re.match(r"\w+=", word) and not word.endswith("$"):
                    yield word


def examinings() -> list[Examining]:
    return list(filter(None, (runner.examining() for runner in all_runners())))


def choose(path: str, text: str, trusted: Usages, own: Usages) -> Choice | None:
    """By the trusted source's commands. The change's own only hint at the runner."""
    able = [each for each in examinings() if path.endswith(each.endings)]
    package = own.package_of(path)
    named = [each for each in able if each.is_named_by(text, package)]
    found = trusted.choices(path, named or able)
    # Another package's runner would do only for a file that is in none.
    if found and (is_under(path, found[0].usage.folder) or package.folder == "."):
        return _placed(found[0], path, own.source)
    hinted = [each.examining for each in own.choices(path, able)]
    at_hand = [each for each in able if each.is_at_hand(package)]
    if trusted.has_a_runner_for(path):
        at_hand = [each for each in at_hand if each.runs_any_tests]
    for examining in (*named, *hinted, *at_hand):
        return _placed(Choice(examining, Usage(package.folder)), path, own.source)
    return None


def _placed(choice: Choice, path: str, source: Source) -> Choice:
    name = choice.examining.manifest
    manifest = source.nearest(name, path) if name else None
    if manifest is None:
        return choice
    folder = folder_of(manifest)
    return choice._replace(usage=replace(choice.usage, folder=folder))


def _is_for_tests(script: str) -> bool:
    return kind_of_script(script) is CheckKind.TESTS


def _builds(expansion: Expansion) -> tuple[tuple[str, str], ...]:
    steps = [each for each in expansion.placed if _makes_output(each[0])]
    steps = [each for each in steps if each[0].scripts] or steps  # the others are their parts
    return tuple(dict.fromkeys((shell_words(step.words), folder) for step, folder in steps))


def _makes_output(step: Step) -> bool:
    if step.tool and step.tool.compiles:
        return False  # its runner builds all that it needs
    return CheckKind.BUILD in step.kinds or any(each.is_a_build(step) for each in examinings())


def _nearness(folder: str, path: str) -> int:
    return _depth(folder) if is_under(path, folder) else -1


def _depth(folder: str) -> int:
    return 0 if folder == "." else folder.count("/") + 1
