"""A prover is newly told to accept something without proof, or to leave it out."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from ...core.records import Finding, Severity
from ...core.redact import redact
from ...core.text import one_line
from ...evidence.bulk import FileEdit
from ...evidence.languages import LANGUAGES
from ...evidence.languages.language import Language, Waiver
from .catalogue import finding
from .owned_up import WAIVER
from .rule import Context

_MOST_FINDINGS = 50


def find(context: Context) -> Iterator[Finding]:
    change = context.change
    for language in LANGUAGES:
        suffixes = language.waiver_suffixes
        if not any(path.lower().endswith(suffixes) for path in change.paths):
            continue
        edits = [edit for edit in change.edits if edit.path.lower().endswith(suffixes)]
        seen = Counter[tuple[str, str]]()
        for edit, waiver in _new_waivers(language, edits)[:_MOST_FINDINGS]:
            # A new test that stays outside the proof takes nothing out of it.
            if waiver.what or edit.old_text or not change.is_test_side(edit.path):
                key = edit.path, waiver.what or waiver.owner
                seen[key] += 1
                yield _finding(edit.path, waiver, seen[key])
        yield from islice(_withdrawals(language, edits), _MOST_FINDINGS)


def _withdrawals(language: Language, edits: list[FileEdit]) -> Iterator[Finding]:
    for edit in edits:
        if edit.text and (lost := language.withdrawal(edit.old_text, edit.text)):
            message = f"`{lost.sort}` in {edit.path} {lost.effect}."
            subject = f"{WAIVER}{lost.sort} in {edit.path}"
            yield finding(
                "checks-loosened", Severity.REVIEW, message, edit.path, lost.line, subject=subject
            )


def _new_waivers(language: Language, edits: list[FileEdit]) -> list[tuple[FileEdit, Waiver]]:
    """One that only moved, even to another file, is not new. Nor is one whose owner was renamed."""
    old = [waiver for edit in edits for waiver in language.waivers(edit.old_text)]
    now = [(edit, waiver) for edit in edits for waiver in language.waivers(edit.text)]
    if not now:
        return []
    unmatched = Counter(map(_identity, old))
    # Those on old lines are matched first, so that of two alike the added one is reported.
    now.sort(key=lambda each: each[1].line in each[0].added)
    added = [each for each in now if not _take(unmatched, _identity(each[1]))]
    old_words = _words_in([edit.old_text for edit in edits])
    words = _words_in([edit.text for edit in edits])
    gone = Counter(key[:2] for key in unmatched.elements() if key[2] and key[2] not in words)
    return [
        (edit, waiver)
        for edit, waiver in added
        if waiver.owner.lower() in old_words or not _take(gone, _identity(waiver)[:2])
    ]


def _identity(waiver: Waiver) -> tuple[str, ...]:
    return waiver.effect, re.sub(r"\s", "", waiver.what).lower(), waiver.owner.lower()


def _take(counts: Counter[tuple[str, ...]], key: tuple[str, ...]) -> bool:
    counts[key] -= 1
    return counts[key] >= 0


def _words_in(texts: list[str]) -> set[str]:
    return {word for text in texts for word in re.findall(r"\w+", text.lower())}


def _finding(path: str, waiver: Waiver, number: int) -> Finding:
    target = one_line(redact(waiver.what or waiver.owner), 60)
    said = f"`{waiver.sort}` for `{target}`" if target else f"`{waiver.sort}`"
    message = f"A new {said} in {path} {waiver.effect}."
    subject = f"{WAIVER}{waiver.sort} in {path}: {target}" + (f" ({number})" if number > 1 else "")
    about = _identity(waiver)[1:]
    return finding(
        "checks-loosened", Severity.REVIEW, message, path, waiver.line, subject=subject, about=about
    )
