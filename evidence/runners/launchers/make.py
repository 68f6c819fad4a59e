"""make's targets."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ....core.launchers import kind_of_script
from ....core.records import CheckKind
from ...source import Source, inside
from ..protocol import Output, Runner, Written

if TYPE_CHECKING:
    from ....core.commands import Step
    from ...checks.expansion import Expansion
    from ...detection.package import Package

_MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
_TARGETS = {
    CheckKind.TESTS: ("test", "tests", "check"),
    CheckKind.LINT: ("lint",),
    CheckKind.TYPES: ("typecheck", "type-check", "mypy"),
    CheckKind.BUILD: ("build",),
}
_VARIABLE = r"(?m)^(\w+)\s*[:?]?=\s*(.*)$"
_RULE = r"(?m)^([^\s:=#][^:=\n]*):(?!=)([^\n#]*).*((?:\n\t.*|\n(?=\n))*)"
_PLAIN_TARGET = r"\w[\w./-]*"
_DEEPEST_VARIABLE = 3


class _Rule(NamedTuple):
    prerequisites: list[str]
    recipe: str


class Make(Runner):
    name = "make"
    output = Output(
        not_started=r"make.*: \*\*\* No (?:rule to make target|targets specified).*"
        r"|\S*make\S*: .*(?:not found|No such file or directory|Permission denied)"
    )
    ecosystem = "make"
    manifests = "Makefile"

    def detect(self, package: Package) -> None:
        """Only the kinds of check that no other tool gives the package."""
        rules = _rules_in(package.text(*_MAKEFILES))
        given = {check.kind for check in package.all_checks if check.when != "requested"}
        for kind, names in _TARGETS.items():
            targets = [name for name in names if name in rules]
            if targets and kind not in given:
                package.add(kind, f"make {targets[0]}", f"make {targets[0]}")

    def scripts(self, package: Package, is_wanted: Callable[[str], bool]) -> list[Written]:
        return [
            Written(f"make {target}", inside(package.folder, name), package.folder, target)
            for name in filter(package.has, _MAKEFILES)
            for target in _rules_in(package.text(name))
            if re.fullmatch(_PLAIN_TARGET, target) and is_wanted(target)
        ]

    def hints(self, package: Package) -> list[Written]:
        return self.scripts(package, lambda target: kind_of_script(target) is CheckKind.TESTS)

    def follow(self, step: Step, source: Source, expansion: Expansion) -> list[str]:
        if step.program not in ("make", "gmake"):
            return []
        folder = inside(expansion.cwd, _directory(step.arguments))
        paths = [inside(folder, name) for name in _MAKEFILES if inside(folder, name) in source]
        if not paths:
            return []
        text = source.text(paths[0])
        includes = re.findall(r"(?m)^-?include\s+(\S+)", text)
        expansion.files.update([paths[0], *(inside(folder, name) for name in includes)])
        rules = _rules_in(text)
        return [rules[target].recipe for target in _targets_made(step.scripts, rules)]


def _directory(arguments: Sequence[str]) -> str:
    for word, following in zip(arguments, [*arguments[1:], "."], strict=False):
        if word.startswith("-C"):
            return word.removeprefix("-C") or following
    return "."


def _targets_made(asked: Sequence[str], rules: Mapping[str, _Rule]) -> list[str]:
    """Those that are asked for, or else the first, and all that they need."""
    targets = [target for target in asked if target in rules]
    if not targets:
        targets = [target for target in rules if not target.startswith(".")][:1]
    for target in targets:  # it grows as it is walked
        needed = rules[target].prerequisites
        targets += [each for each in needed if each in rules and each not in targets]
    return targets


def _rules_in(text: str) -> dict[str, _Rule]:
    """By target, with plain variables filled in."""
    variables = {"MAKE": "make"} | dict(re.findall(_VARIABLE, text))
    text = text.replace("\\\n", " ")
    for _ in range(_DEEPEST_VARIABLE):
        text = re.sub(r"\$[({](\w+)[)}]", lambda use: variables.get(use[1], use[0]), text)
    return {
        target: _Rule(prerequisites.split(), re.sub(r"\n\t[@+-]*", "\n", recipe).strip())
        for targets, prerequisites, recipe in re.findall(_RULE, text)
        for target in targets.split()
    }


RUNNER = Make()
