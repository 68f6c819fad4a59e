"""Read the output of a failed test, whichever runner printed it."""

import re

from . import all_runners
from .registry import REGISTRY

_TEXTS = [entry.failures for entry in REGISTRY.values()]
_CAUSES = tuple(text.cause for text in _TEXTS if text.cause)
_STATEMENTS = tuple(text.statement for text in _TEXTS if text.statement)
_TRACEBACKS = tuple(text.traceback for text in _TEXTS if text.traceback)
_NOISE = "|".join(text.noise for text in _TEXTS if text.noise)
# A frame of a stack, a numbered line of source, or a value that an assertion only passed through.
_CONTEXT = r'\s*(?:at \S|File ".*", line \d|❯ |>? *\d+ ?\||(?:E +)?\+ +(?:where|and) )'
_FAILED_STATEMENT = r"\s*> *\d+ ?\||\s*(?:self\.assert|assert\b)"
_EXPECTATION = r"(?i)(?:^\W*expected\b[\w ]*:|[,;] (?:want|expected)\b|\bto (?:be|equal|throw)\b).*"
_STATES_THE_CAUSE = r"(?i)assert|expect|error\b|exception\b|panic(?:ked|:)|\b(?:got|want)\b"
_RULE = r"[\s|^~=_─-]*$"  # or the marks below a statement
_FILE = r"[^\s:'\"`()<>\[\],]{1,300}\.[A-Za-z]\w{0,7}"
_PLACE = re.compile(
    r'File "([^"\n]+)", line (\d{1,9})'
    r"|\((?:file://)?(/[^():\n]{1,300}):(\d{1,9})(?::\d+)?\)"  # it may hold spaces
    rf"|(?<![^\s:'\"`(<\[,])(?:file://)?({_FILE})(?::\[?|\(|,? line |:line )(\d{{1,9}})"
)


def cause_lines(output: str) -> list[str]:
    """The lines that the runner marks as the cause. Most runners mark none."""
    return [line for line in output.split("\n") if line.startswith(_CAUSES)]


def reported_lines(output: str, unless_expected: str = "") -> list[str]:
    """The lines that say what went wrong, without quoted source, frames and expected values.

    There are none if the statement that failed holds the pattern `unless_expected`.
    """
    lines = output.split("\n")
    causes = cause_lines(output)
    if causes:
        statements = [line for line in lines if line.startswith(_STATEMENTS)]
    else:
        statements = [line for line in lines if re.match(_FAILED_STATEMENT, line)]
    if unless_expected and any(re.search(unless_expected, line) for line in statements):
        return []
    telling = (line for line in causes or lines if not re.match(_CONTEXT, line))
    return [re.sub(_EXPECTATION, "", line) for line in telling]


def marked_lines(output: str) -> list[str]:
    """The cause, with the statement that failed. Empty where the runner marks no cause."""
    if not cause_lines(output):
        return []
    return [line for line in output.splitlines() if line.startswith(_CAUSES + _STATEMENTS)]


def excerpt(output: str, most: int) -> list[str]:
    """At most so many lines, from the end that holds the cause."""
    lines = [line for line in output.split("\n") if line.strip() and not re.match(_NOISE, line)]
    return lines[-most:] if _ends_with_its_cause(output) else lines[:most]


def assertion_lines(output: str, most: int) -> list[str]:
    """The statement that failed and what it met, in at most so many lines."""
    lines = [line for line in excerpt(output, len(output)) if not re.match(_RULE, line)]
    if cause_lines(output):
        return _last_cause(lines)[:most]
    if _ends_with_its_cause(output):
        frames = [number for number, line in enumerate(lines) if _PLACE.search(line)]
        return lines[frames[-1] + 1 if frames else -most :][:most] or lines[-most:]
    telling = [
        line for line in lines if re.match(_FAILED_STATEMENT, line) or not re.match(_CONTEXT, line)
    ]
    first = next((n for n, line in enumerate(telling) if re.search(_STATES_THE_CAUSE, line)), 0)
    return telling[first : first + most]


def _last_cause(lines: list[str]) -> list[str]:
    """Of errors that led to each other, the last is the one that failed the test."""
    end = max((n + 1 for n, line in enumerate(lines) if line.startswith(_CAUSES)), default=0)
    start = end
    while start and lines[start - 1].startswith(_CAUSES):
        start -= 1
    marked = [line for line in lines[:start] if line.startswith(_STATEMENTS)]
    # A short traceback marks no statement, and quotes only the one that failed.
    quoted = [line for line in lines[:start][-1:] if line.startswith(" ")]
    said = (line for line in lines[start:end] if line.split()[1:])
    return [*(marked[-1:] or quoted), *said]


def places_in(output: str) -> list[tuple[str, int]]:
    """The files and lines that it names, the nearest to the cause first. Any may be made up."""
    lines = output.split("\n")
    if _ends_with_its_cause(output):
        lines.reverse()
    else:  # a title names the test's first line, and a frame names the one that failed
        lines.sort(key=lambda line: not re.match(_CONTEXT, line))
    matches = (filter(None, match.groups()) for line in lines for match in _PLACE.finditer(line))
    return [(path, int(number)) for path, number in matches]


def _ends_with_its_cause(output: str) -> bool:
    return any(line.startswith(_CAUSES + _TRACEBACKS) for line in output.split("\n"))


def failed_on_a_value(output: str) -> bool:
    """Whether an assertion met a wrong value, as opposed to an error on the way to it."""
    patterns = (runner.output.wrong_value for runner in all_runners())
    return any(re.search(pattern, output, re.MULTILINE) for pattern in patterns if pattern)
