"""What a change refers to that does not exist, and what it removes that is still used."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ...core.records import Finding, Severity
from ...evidence.bulk import FileEdit, files_with, language_of, read_texts
from ...evidence.change import Change
from ..rules.catalogue import finding

if TYPE_CHECKING:
    from ...evidence.names.world import Gap, World

# Input for a tool, a template or an excerpt: it need not run where it lies.
_NOT_A_PROGRAM = re.compile(
    r"(?:^|/)(?:_*fixtures?_*|test[_-]?data|templates?|snippets?|stubs|_?vendor|dist)/|\{\{"
    r"|(?:^|/)tests?/(?:.*/)?(?:data|cases|samples?|inputs?|resources)/"
)
_MOST_USERS = 300  # untouched files that are searched for a removed name


def name_findings(change: Change, root: Path) -> Iterator[Finding]:
    for language in ("python", "javascript"):
        own = [e for e in change.edits if language in (e.language, language_of(e.old_path))]
        if own := [edit for edit in own if not _NOT_A_PROGRAM.search(edit.path)]:
            try:
                yield from _findings(change, own, language, root)
            except RecursionError:  # code nested too deeply to read leaves us unsure
                continue


def _findings(
    change: Change, edits: list[FileEdit], language: str, root: Path
) -> Iterator[Finding]:
    kind = _world_of(language)
    now, before = kind(change.new, change.base, root), kind(change.base, change.base, root)
    removed = {name for e in edits if e.old_path in change.base for name in now.removed_names(e)}
    files = [*edits, *_users(change, removed, language)]
    found = [(edit, gap) for edit in files if edit.text for gap in now.gaps(edit, removed)]
    # A gap that was there already is not this change's, even if it moved to another file.
    words = {gap.name.rpartition(".")[2] for _, gap in found}
    suspects = {edit.path for edit, _ in found} | {edit.path for edit in edits}
    old = {
        (gap.kind, gap.name, gap.problem)
        for edit in files
        if edit.path in suspects and any(word in edit.old_text for word in words)
        for gap in before.gaps(_as_it_was(edit), ())
    }
    for edit, gap in sorted(found, key=lambda pair: (pair[0].path, -pair[1].line)):
        if (gap.kind, gap.name, gap.problem) not in old:
            yield _finding(edit, gap)


def _world_of(language: str) -> "type[World]":
    if language == "python":
        from ...evidence.names.python import PythonWorld

        return PythonWorld
    from ...evidence.names.javascript import JavaScriptWorld

    return JavaScriptWorld


def _users(change: Change, removed: set[str], language: str) -> list[FileEdit]:
    """The untouched files that hold a removed name."""
    touched = set(change.paths)
    paths = [
        path
        for path in files_with(change.new, removed)
        if language_of(path) == language and path not in touched and not _NOT_A_PROGRAM.search(path)
    ]
    texts = read_texts(change.new, paths[:_MOST_USERS])
    return [FileEdit(path, path, text, text, ()) for path, text in texts.items()]


def _as_it_was(edit: FileEdit) -> FileEdit:
    """The base's file as a new one, so that it is read whole."""
    return FileEdit(
        edit.old_path, edit.old_path, edit.old_text, "", range(1, len(edit.old_text) + 1)
    )


def _finding(edit: FileEdit, gap: "Gap") -> Finding:
    place = f"{edit.path}:{gap.line}"
    if gap.line in edit.added:
        rule, message = f"unknown-{gap.kind}", f"{place} uses `{gap.name}`, which {gap.problem}."
    else:
        rule = "removed-still-used"
        message = f"{place} still uses `{gap.name}`, which {gap.problem} after this change."
    severity = Severity.BLOCK if gap.is_certain else Severity.REVIEW
    return finding(
        rule, severity, message, edit.path, gap.line, subject=f"`{gap.name}` in {edit.path}"
    )
