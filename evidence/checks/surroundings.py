"""Tell a failure that comes from where we ran a check from one that comes from the code."""

import re
from dataclasses import replace

from ...core.records import CheckResult, Outcome
from ..languages import missing_dependency
from ..runners.failures import cause_lines
from ..source import Source

_BUSY_PORT = re.compile(r"(?i)EADDRINUSE|address already in use")
_FULL_DISK = re.compile(r"ENOSPC|No space left on device")
_CONFINED = re.compile(
    r"Read-only file system|EROFS|Network is unreachable|ENETUNREACH|EAI_AGAIN"
    r"|Temporary failure in name resolution|Connection refused|ECONNREFUSED"
)
_OPEN_WORKSPACES = ("in-place", "copy", "bubblewrap")


def blame_surroundings(
    result: CheckResult, output: str, source: Source | None, isolation: str
) -> CheckResult:
    """Turn a red result into "could not run" where our surroundings explain every failure."""
    if result.outcome is not Outcome.FAIL:
        return result
    first, *others = [failure.output or output for failure in result.failures] or [output]
    cause = _cause(first, source, isolation)
    if cause and all(_cause(text, source, isolation) for text in others):
        return replace(result, outcome=Outcome.ERROR, detail=cause)
    return result


def _cause(text: str, source: Source | None, isolation: str) -> str | None:
    # A runner may quote the test's source above the error, and that may name any of these.
    text = "\n".join(cause_lines(text)) or text
    if _BUSY_PORT.search(text):
        return "a port that it needs is in use"
    if _FULL_DISK.search(text):
        return "the disk is full"
    if isolation not in _OPEN_WORKSPACES and (found := _CONFINED.search(text)):
        return f"it needs more than the sandbox allows ({found[0]}); see [isolation] in the config"
    if source and (name := missing_dependency(text, source)):
        return f"the dependency {name} is not installed; set up the project's environment"
    return None
