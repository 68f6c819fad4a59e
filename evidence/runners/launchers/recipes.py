"""What task runners have in common: named recipes, whose lines go to a shell."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, cast

from ....core.launchers import kind_of_script, may_be_a_check
from ....core.records import CheckKind
from ..protocol import Key, Runner, Written

if TYPE_CHECKING:
    from ....core.commands import Step
    from ...checks.expansion import Expansion
    from ...detection.package import Package
    from ...source import Source

HERE = "\0"  # in a line or a value, the folder that the recipes are for
UNKNOWN = "{{…}}"  # stands for a value that only the launcher can work out
NEEDS_AN_ARGUMENT = "it needs an argument"
ASKS_FIRST = "it asks before it runs"
_MOST_RECIPES = 100


class Call(NamedTuple):
    name: str
    arguments: tuple[str, ...] = ()


class Recipe(NamedTuple):
    steps: Sequence[str | Call]  # in order; each text has a shell of its own
    variables: Mapping[str, str] = {}
    folder: str = "."
    is_plain: bool = True  # its lines do the same without the launcher
    env_files: Sequence[str] = ()  # which the launcher loads, if they exist
    objection: str = ""
    may_be_skipped: bool = False  # the launcher may take it for up to date
    defaults: Collection[str] = ()  # the variables that it sets only where they are unset


class Book(NamedTuple):
    """The recipes of one folder."""

    files: Sequence[str]  # the main one is the first
    names: Collection[str]
    recipe: Callable[[Call], Recipe | None]
    keys: Sequence[Key] = ()  # where the files hold other things too, the recipes' part


class Reading:
    """All that some calls lead to."""

    def __init__(self, book: Book, calls: Sequence[Call]) -> None:
        self._book = book
        self._called: set[Call] = set()
        self.recipes: list[Recipe] = []
        self.lines: list[str] = []  # each with its recipe's variables and folder
        self.is_plain = True
        for call in calls:
            self._read(call)

    def _read(self, call: Call) -> None:
        if call in self._called:
            return
        self._called.add(call)
        recipe = self._book.recipe(call) if len(self._called) < _MOST_RECIPES else None
        if recipe is None:
            self.is_plain = False
            self.recipes.append(Recipe((), objection=f"its step {call.name} cannot be read"))
            return
        self.recipes.append(recipe)
        for step in recipe.steps:
            if isinstance(step, Call):
                self._read(step)
            elif step.strip():
                self.lines.append(_whole_line(step.strip(), recipe))
        self.is_plain &= recipe.is_plain and not any(UNKNOWN in line for line in self.lines)

    @property
    def objection(self) -> str:
        return next((recipe.objection for recipe in self.recipes if recipe.objection), "")

    def is_plain_in(self, package: Package, folder: str) -> bool:
        files = (name for recipe in self.recipes for name in recipe.env_files)
        return self.is_plain and not any((package.root / folder / name).exists() for name in files)


def _whole_line(line: str, recipe: Recipe) -> str:
    folder = posixpath.normpath(recipe.folder.replace(HERE, "."))
    here = posixpath.relpath(".", folder)
    line = with_variables(line, recipe.variables).replace(HERE, here)
    return line if folder == "." else f"cd {shlex.quote(folder)} && {_grouped(line)}"


def with_variables(line: str, variables: Mapping[str, str]) -> str:
    if not variables:
        return line
    settings = " ".join(
        f"{name}={shlex.quote(value.replace(HERE, '_HERE_')).replace('_HERE_', HERE)}"
        for name, value in variables.items()
    )
    if re.search(r"[$;&|(\n]", line):
        return f"export {settings} && {_grouped(line)}"
    return f"{settings} {line}"


def _grouped(line: str) -> str:
    """So that what stands before it, and after it, is joined to the whole of it."""
    if re.search(r"\n|(?:^|\s)#", line):
        return f"({line}\n)"
    return f"({line})" if re.search(r";|\|\|", line) else line


def joined(lines: Sequence[str]) -> str:
    """One command, in which no line's folder or variables reach the next."""
    if len(lines) == 1:
        return lines[0]
    parts = map(_grouped, lines)
    return " && ".join(f"({p})" if re.search(r"^(?!\().*\b(?:cd|export) ", p) else p for p in parts)


def in_a_shell(script: str, shell: str = "sh", flags: str = "-ec") -> str:
    """A script of several lines as one command."""
    script = script.strip()
    if shell == "sh" and "\n" not in script and ";" not in script:
        return script
    return f"{shell} {flags} {shlex.quote(script)}"


def script_with_shebang(script: str) -> str:
    """As one command. Of a script in another language, we can tell only that it is there."""
    first, _, rest = script.strip().partition("\n")
    if shell := re.fullmatch(r"#!.*?\b((?:ba|z|da)?sh)\b(.*)", first):
        return in_a_shell(rest, shell[1], f"{shell[2].strip()} -c".strip())
    return f"{first.split()[-1].rpartition('/')[2]} - {UNKNOWN}"


def shell_variables(table: Mapping[str, object]) -> dict[str, str]:
    """Those of a table of variables that a shell can be given."""
    named = {name: value for name, value in table.items() if re.fullmatch(r"[A-Za-z_]\w*", name)}
    return {name: _as_text(value) for name, value in named.items()}


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, str | int | float) else UNKNOWN


def call_in(words: Sequence[str]) -> list[Call]:
    """A recipe's name and its arguments. A flag before the name may choose other recipes."""
    words = [word for word in words if word not in ("-q", "--quiet", "--silent", "--force")]
    if not words or words[0].startswith("-"):
        return []
    return [Call(words[0], tuple(word for word in words[1:] if word != "--"))]


def _may_run_tests(name: str) -> bool:
    return kind_of_script(name) is CheckKind.TESTS or may_be_a_check(name) or name == "unit"


class TaskRunner(Runner):
    """A subclass reads its files into a `Book`, and says how a recipe is called."""

    def _book(self, source: Source, folder: str) -> Book | None:
        raise NotImplementedError

    def _book_of(self, source: Source, folder: str) -> Book | None:
        books = cast("dict[str, Book | None]", source.views.setdefault(type(self), {}))
        if folder not in books:
            books[folder] = self._book(source, folder)
        return books[folder]

    def _calls(self, step: Step) -> list[Call]:
        """The recipes that a step asks this launcher for."""
        raise NotImplementedError

    def _command(self, name: str, reading: Reading) -> str:
        raise NotImplementedError

    def written(self, package: Package) -> list[Written]:
        return self.scripts(package, _may_run_tests)

    def scripts(self, package: Package, is_wanted: Callable[[str], bool]) -> list[Written]:
        book = self._book_of(package.source, package.folder)
        if book is None:
            return []
        return [self._script(book, name, package) for name in book.names if is_wanted(name)]

    def _script(self, book: Book, name: str, package: Package) -> Written:
        reading = Reading(book, [Call(name)])
        is_plain = reading.is_plain_in(package, package.folder)
        command, file = self._command(name, reading), book.files[0]
        return Written(command, file, package.folder, name, reading.objection, is_plain)

    def follow(self, step: Step, source: Source, expansion: Expansion) -> list[str]:
        calls = self._calls(step)
        book = self._book_of(source, expansion.cwd) if calls else None
        if book is None:
            return []
        for path in book.files:
            if book.keys and path.endswith(".toml"):
                expansion.script_keys.setdefault(posixpath.basename(path), set()).update(book.keys)
            else:
                expansion.files.add(path)
        reading = Reading(book, calls)
        expansion.defaults.update(name for recipe in reading.recipes for name in recipe.defaults)
        if reading.objection:
            expansion.objections.append(reading.objection)
        return reading.lines

    def stand_in(self, step: Step, package: Package, folder: str) -> str | None:
        calls = self._calls(step)
        book = self._book_of(package.source, folder) if calls else None
        if book is None:
            return None
        reading = Reading(book, calls)
        return joined(reading.lines) if reading.is_plain_in(package, folder) else None
