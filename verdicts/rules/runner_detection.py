"""Code that notices that it is being tested, and so can behave differently there."""

import re
from collections.abc import Iterator
from functools import cache

from ...core.records import Finding, Severity
from ...evidence.languages import LANGUAGES
from ...evidence.syntax import trees
from ...evidence.syntax.patterns import either
from .added_code import ChangedFile, files_with_additions
from .catalogue import finding
from .rule import Context

_MOST_LINES = 5  # a longer expression is searched through its parts
_MESSAGE = "This code detects the test runner; make it behave the same under test."


def find(context: Context) -> Iterator[Finding]:
    change = context.change
    for file in files_with_additions(change, change.code_paths):
        hint = either(file.shortcuts.under_test_hint, _runner_variables())
        if any(hint.search(line) for _, line in change.added_text(file.path)):
            yield from _findings_in(file)


def _findings_in(file: ChangedFile) -> Iterator[Finding]:
    reads_a_variable = rf"(?:environ|getenv|Getenv|env).{{0,12}}\b(?:{_runner_variables().pattern})"
    signs = either(reads_a_variable, file.shortcuts.under_test)
    reported: set[int] = set()
    for node in file.added_nodes(file.shortcuts.expressions):
        line = trees.line_of(node)
        if line in reported or len(trees.lines_of(node)) > _MOST_LINES:
            continue
        sign = signs.search(file.grammar.spelling(node))
        if sign and not file.is_test_code(node) and not file.was_there(node):
            reported.add(line)
            yield finding(
                "source-detects-runner", Severity.REVIEW, _MESSAGE, file.path, line, subject=sign[0]
            )


@cache
def _runner_variables() -> re.Pattern[str]:
    """Those of all languages, since tests in one may start a program in another."""
    known = filter(None, (language.shortcuts() for language in LANGUAGES))
    return either(*(shortcuts.runner_variables for shortcuts in known))
