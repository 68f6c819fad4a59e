"""Read the output of a failed test, whichever runner printed it."""

import re

from . import all_runners
from .registry import REGISTRY

_TEXTS = [entry.failures for entry in REGISTRY.values()]
_CAUSES = tuple(text.cause for text in _TEXTS if text.cause)
_STATEMENTS = tuple(text.statement for text in _TEXTS if text.statement)
_TRACEBACKS = tuple(text.traceback for text in _TEXTS if text.traceback)
_NOISE = "|".join(text.noise for text in _TEXTS if text.noise)


def cause_lines(output: str) -> list[str]:
    """The lines that the runner marks as the cause. Most runners mark none."""
    return [line for line in output.split("\n") if line.startswith(_CAUSES)]


def marked_lines(output: str) -> list[str]:
    """The cause, with the statement that failed. Empty where the runner marks no cause."""
    if not cause_lines(output):
        return []
    return [line for line in output.splitlines() if line.startswith(_CAUSES + _STATEMENTS)]


def excerpt(output: str, most: int) -> list[str]:
    """At most so many lines, from the end that holds the cause."""
    lines = [line for line in output.split("\n") if line.strip() and not re.match(_NOISE, line)]
    if any(line.startswith(_CAUSES + _TRACEBACKS) for line in lines):
        return lines[-most:]
    return lines[:most]


def failed_on_a_value(output: str) -> bool:
    """Whether an assertion met a wrong value, as opposed to an error on the way to it."""
    patterns = (runner.output.wrong_value for runner in all_runners())
    return any(re.search(pattern, output, re.MULTILINE) for pattern in patterns if pattern)
