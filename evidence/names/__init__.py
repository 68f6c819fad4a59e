"""Names that code refers to and that do not exist. No code of the project's is ever imported."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..bulk import FileEdit, files_with, read_texts
from ..change import Change
from ..languages import LANGUAGES, language_to_analyse
from ..languages.language import Language
from .checker import NameChecker, UnknownName

Use = tuple[FileEdit, UnknownName]

# Input for a tool, a template or an excerpt: it need not run where it lies.
_NOT_A_PROGRAM = re.compile(
    r"(?:^|/)(?:_*fixtures?_*|test[_-]?data|templates?|snippets?|stubs|_?vendor|dist)/|\{\{"
    r"|(?:^|/)tests?/(?:.*/)?(?:data|cases|samples?|inputs?|resources)/"
)
_MOST_USERS = 300  # untouched files that are searched for a removed name


def new_unknown_names(change: Change, root: Path) -> Iterator[Use]:
    """What a change refers to that does not exist, and what it removes that is still used."""
    for language in LANGUAGES:
        edits = [edit for edit in change.edits if _is_program_in(language, edit)]
        checker = language.names() if edits else None
        if checker is None:
            continue
        with suppress(RecursionError):  # code nested too deeply to read leaves us unsure
            yield from _new_in(language, checker, edits, change, root)


def _is_program_in(language: Language, edit: FileEdit) -> bool:
    is_in_language = language in map(language_to_analyse, (edit.path, edit.old_path))
    return is_in_language and not _NOT_A_PROGRAM.search(edit.path)


def _new_in(
    language: Language,
    checker: type[NameChecker],
    edits: list[FileEdit],
    change: Change,
    root: Path,
) -> Iterator[Use]:
    now = checker(change.new, change.base, root)
    removed: set[str] = set()
    for edit in edits:
        if edit.old_path in change.base:
            removed |= now.removed_names(edit)
    found: list[Use] = []
    for edit in (*edits, *_untouched_users(language, removed, change)):
        if edit.text:
            found += [(edit, unknown) for unknown in now.unknown_names(edit, removed)]
    old = _unknown_before(checker(change.base, change.base, root), edits, found)
    for edit, unknown in sorted(found, key=lambda use: (use[0].path, -use[1].line)):
        if _identity(unknown) not in old:
            yield edit, unknown


def _untouched_users(language: Language, removed: set[str], change: Change) -> list[FileEdit]:
    """The untouched files that hold a removed name."""
    touched = set(change.paths)
    holders = (path for path in files_with(change.new, removed) if path not in touched)
    paths = [
        path
        for path in holders
        if language_to_analyse(path) is language and not _NOT_A_PROGRAM.search(path)
    ]
    texts = read_texts(change.new, paths[:_MOST_USERS])
    return [FileEdit(path, path, text, text, added=()) for path, text in texts.items()]


def _unknown_before(
    before: NameChecker, edits: list[FileEdit], found: list[Use]
) -> set[tuple[str, ...]]:
    """A name that was unknown already is not this change's, even if it moved to another file."""
    words = {unknown.name.rpartition(".")[2] for _, unknown in found}
    suspects = {edit.path: edit for edit in (*edits, *(edit for edit, _ in found))}
    old: set[tuple[str, ...]] = set()
    for edit in suspects.values():
        if any(word in edit.old_text for word in words):
            old.update(map(_identity, before.unknown_names(_as_it_was(edit), ())))
    return old


def _identity(unknown: UnknownName) -> tuple[str, ...]:
    return unknown.kind, unknown.name, unknown.problem


def _as_it_was(edit: FileEdit) -> FileEdit:
    """The base's file as a new one, so that it is read whole."""
    every_line = range(1, edit.old_text.count("\n") + 2)
    return FileEdit(edit.old_path, edit.old_path, edit.old_text, "", every_line)
