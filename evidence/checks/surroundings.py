"""Tell a failure that comes from where a check ran from one that comes from the code."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from ...core.records import CheckResult, Outcome
from ...core.text import listing, printable
from ..languages import missing_dependency, unreachable_module
from ..layout import is_code
from ..logs import LogParser
from ..logs.unstarted import set_up_problem
from ..runners.failures import cause_lines, reported_lines
from ..source import Source
from ..workspaces.main_checkout import only_in_main
from .room import real_lack_of_room

_BUSY_PORT = r"(?i)EADDRINUSE|address already in use"
_FULL_DISK = r"ENOSPC|EDQUOT|(?i:No space left on device|Dis[ck] quota exceeded|or disk is full)"
_NO_WATCHERS = r"System limit for number of file watchers|(?i:inotify watch limit reached)"
_READ_ONLY = r"(?i)Read-only file system|\bEROFS\b|(?:write|writing) (?:to )?a read-?only database"
_NO_NETWORK = (
    r"(?i)Network is unreachable|\b(?:ENETUNREACH|EAI_AGAIN|ENOTFOUND|UnknownHostException)\b"
    r"|Temporary failure in name resolution|Name or service not known|nodename nor servname"
    r"|Could not resolve host|: no such host|failed to lookup address"
)
_REFUSED = r"(?i)Connection refused|\bECONNREFUSED\b|Connect call failed"
_DENIED = r"(?i:Operation not permitted)|\bE(?:PERM|ACCES)\b|(?:\]|:|@ \w+ -) [Pp]ermission denied"
_NO_PROGRAM = (
    r"(?m)command not found|sh: \d+: \S+: not found$|\bspawn(?:Sync)? \S+ ENOENT"
    r"|executable file not found|Cannot run program|Executable doesn't exist"
    r"|(?:Cannot connect to the|Could not find a valid) Docker"
)
_NO_FILE = (
    r"(?i)No such file or directory|\bENOENT\b|\b(?:FileNotFound|NoSuchFile)(?:Error|Exception):"
    r"|unable to open database file|not a git repository"
)
_NO_MOVE = r"(?i)cross-device link|\bEXDEV\b"
_NO_SANDBOX = r"(?m)^(?:sandbox-exec|bwrap): .*|no new privileges"
_BY_MOUNTS = (_READ_ONLY, _NO_NETWORK, _REFUSED)
_BY_RULES = (*_BY_MOUNTS, _DENIED, _NO_MOVE, _NO_SANDBOX)
# How each kind of workspace refuses what it does not allow.
_REFUSALS = {
    "sandboxed": _BY_MOUNTS,
    "isolated-bubblewrap": _BY_MOUNTS,
    "isolated-container": _BY_MOUNTS,
    "sandboxed-copy": _BY_RULES,
    "sandboxed-in-place": _BY_RULES,
}

# What no run gets past, whatever the code does.
_OBSTACLES = {
    _BUSY_PORT: "a port that is in use",
    _FULL_DISK: "a full disk",
    _READ_ONLY: "a read-only file",
    _NO_NETWORK: "no network",
    _REFUSED: "a refused connection",
    _DENIED: "a denied permission",
    _NO_MOVE: "a file that could not be moved or linked",
    _NO_PROGRAM: "a program that did not start",
}
_DIFFERENCES = _OBSTACLES | {_NO_FILE: "a missing file"}
_WRONG_VALUE = r"(?i)assert|expect"
_LAST_LINES = 40


def blame_surroundings(
    result: CheckResult, output: str, source: Source | None, isolation: str
) -> CheckResult:
    """Turn a red result into "could not run" where our surroundings explain every failure."""
    if result.outcome is not Outcome.FAIL:
        return result
    cause = _cause_of_all(result, output, lambda text: _cause(text, source, isolation))
    return replace(result, outcome=Outcome.ERROR, detail=cause) if cause else result


def why_it_could_not_run(output: str) -> str | None:
    """What kept a command from checking the code, going by its output alone.

    That is a launcher that could not set itself up, or a sandbox that denied the network, a port
    or a folder. None for a green run, and for one with any failure that these do not explain.
    """
    output = printable(output)
    parser = LogParser()
    parser.feed(output.encode())
    results = parser.finish()
    ending = "\n".join(output.strip().split("\n")[-_LAST_LINES:])
    if red := [result for result in results if result.outcome is Outcome.FAIL]:
        causes = [_cause_of_all(result, _if_untested(result, ending), _obstacle) for result in red]
        return causes[0] if all(causes) else None
    if unstarted := [result for result in results if result.outcome is Outcome.ERROR]:
        return unstarted[0].detail
    if any(result.outcome is Outcome.PASS or result.passed for result in results):
        return None
    return set_up_problem(output) or _obstacle(ending)


def fails_for_lack_of_network(result: CheckResult) -> bool:
    """Whether each failure tells of a connection that could not be made."""
    signs: dict[str, str] = {pattern: _OBSTACLES[pattern] for pattern in (_NO_NETWORK, _REFUSED)}
    return bool(_cause_of_all(result, result.output, lambda text: _first_of(signs, text)))


def difference_in(output: str, source: Source, copies: str | None) -> str | None:
    """What a failure's output blames that may be otherwise where the agent works.

    Code can cause any of these too, so it means something only if the base fails in the same way.
    `copies` is the folder that holds our copies of the project.
    """
    if difference := _first_of(_DIFFERENCES, output):
        return difference
    reported = "\n".join(reported_lines(output))
    if module := unreachable_module(reported, source) or missing_dependency(reported, source):
        return f"no way to import {module}"
    if copies and _names_a_place_in(copies, reported):
        return "the path of holdsup's copy"
    if not re.search(_WRONG_VALUE, reported) and (lacking := _only_in_main(source)):
        return f"a worktree without the main checkout's {lacking} (build or copy that there)"
    return None


@lru_cache(maxsize=4)
def _only_in_main(source: Source) -> str:
    """An agent that uses the main checkout's environment loads these from there, and we do not."""
    lacking = only_in_main(source.snapshots.project.root)
    return listing(lacking) if lacking else ""


def _names_a_place_in(folder: str, text: str) -> bool:
    """A file of code is only where the error was, as in any traceback."""
    paths = re.findall(rf"{re.escape(folder)}[^\s'\"`:,)]*", text)
    return not all(map(is_code, paths))


def _if_untested(result: CheckResult, ending: str) -> str:
    """Where tests ran, the end of the output may be any test's."""
    return "" if result.passed or result.failed else ending


def _cause_of_all(
    result: CheckResult, output: str, cause_in: Callable[[str], str | None]
) -> str | None:
    first, *others = [failure.output or output for failure in result.failures] or [output]
    cause = cause_in(first)
    return cause if cause and all(map(cause_in, others)) else None


def _obstacle(output: str) -> str | None:
    return _first_of(_OBSTACLES, output)


def _first_of(causes: dict[str, str], output: str) -> str | None:
    for pattern, cause in causes.items():
        if any(
            re.search(pattern, line) for line in reported_lines(output, unless_expected=pattern)
        ):
            return cause
    return None


def _cause(text: str, source: Source | None, isolation: str) -> str | None:
    # A runner may quote the test's source above the error, and that may name any of these.
    text = "\n".join(cause_lines(text)) or text
    if re.search(_BUSY_PORT, text):
        return "a port that it needs is in use"
    if re.search(_NO_WATCHERS, text):  # the kernel calls this ENOSPC too
        return "the system's limit on watched files is reached"
    if complaints := [line for line in text.split("\n") if re.search(_FULL_DISK, line)]:
        project = source.snapshots.project if source else None
        if cause := real_lack_of_room("\n".join(complaints), project):
            return cause
    for pattern in _REFUSALS.get(isolation, ()):
        if found := re.search(pattern, text):
            advice = "see [isolation] in the config"
            return f"it needs more than the sandbox allows ({found[0].lstrip(']: ')}); {advice}"
    if source and (name := missing_dependency(text, source)):
        return f"the dependency {name} is not installed; set up the project's environment"
    return None
