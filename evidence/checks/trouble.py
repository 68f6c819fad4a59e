"""Tell a failure that comes from where we ran a check from one that comes from the code."""

import posixpath
import re
from dataclasses import replace

from ...core.records import CheckResult, Outcome
from ...core.tables import as_table
from ..source import Source

_BUSY_PORT = re.compile(r"(?i)EADDRINUSE|address already in use")
_FULL_DISK = re.compile(r"ENOSPC|No space left on device")
_CONFINED = re.compile(
    r"Read-only file system|EROFS|Network is unreachable|ENETUNREACH|EAI_AGAIN"
    r"|Temporary failure in name resolution|Connection refused|ECONNREFUSED"
)
_MISSING_MODULE = re.compile(
    r"(?:No module named|Cannot find (?:module|package)) '(@[\w.-]+/[\w.-]+|[\w-]+)'"
)
_PYTHON_MANIFEST = re.compile(r"pyproject\.toml|setup\.(?:py|cfg)|Pipfile|.*requirements.*\.txt")
_OPEN_WORKSPACES = ("in-place", "copy", "bubblewrap")


def excuse(result: CheckResult, output: str, source: Source | None, isolation: str) -> CheckResult:
    """Turn a red result into "could not run" where our surroundings explain every failure."""
    if result.outcome is not Outcome.FAIL:
        return result
    texts = [failure.output or output for failure in result.failures] or [output]
    for text in texts[1:]:
        if not _cause(text, source, isolation):
            return result
    cause = _cause(texts[0], source, isolation)
    return replace(result, outcome=Outcome.ERROR, detail=cause) if cause else result


def _cause(text: str, source: Source | None, isolation: str) -> str | None:
    # pytest quotes the test's source above the error, and that may name any of these.
    text = "\n".join(re.findall(r"^E .*", text, re.MULTILINE)) or text
    if _BUSY_PORT.search(text):
        return "a port that it needs is in use"
    if _FULL_DISK.search(text):
        return "the disk is full"
    if isolation not in _OPEN_WORKSPACES and (found := _CONFINED.search(text)):
        return f"it needs more than the sandbox allows ({found[0]}); see [isolation] in the config"
    if source and (found := _MISSING_MODULE.search(text)) and _is_dependency(found[1], source):
        return f"the dependency {found[1]} is not installed; set up the project's environment"
    return None


def _is_dependency(module: str, source: Source) -> bool:
    spelling = re.sub(r"[_-]", "[_-]", module)
    declared = re.compile(
        rf"""(?im)(?:^\s*|[\[,]\s*)["']?(?:py)?{spelling}["']?\s*(?:[\[=<>~!;,\]]|$)"""
    )
    if any(re.search(rf"(?:^|/){re.escape(module)}(?:/|\.py$)", path) for path in source.paths):
        return False
    for path in source.paths:
        name = posixpath.basename(path)
        if name == "package.json":
            groups = ("dependencies", "devDependencies")
            if any(module in as_table(source.table(path), group) for group in groups):
                return True
        elif _PYTHON_MANIFEST.fullmatch(name) and declared.search(source.text(path)):
            return True
    return False
