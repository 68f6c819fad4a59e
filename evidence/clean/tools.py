"""Say why a package manager failed."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from ...core.redact import redact
from ...core.text import decode, one_line, printable
from ..languages.installing import ToolFailed
from ..workspaces.processes import Finished, OnOutput

_KEPT_BYTES = 4 << 20
_UNREACHABLE = (
    r"(?i)connection (?:refused|reset|timed out)|\bE(?:CONNREFUSED|CONNRESET|TIMEDOUT|NOTFOUND)\b"
    r"|EAI_AGAIN|name resolution|name or service not known|could not resolve|no such host"
    r"|network is unreachable|failed to lookup address|(?:could not|couldn't|failed to) connect"
    r"|\b50[234] (?:bad gateway|service unavailable|gateway time)|\bE50[234]\b"
)
_COMPLAINT = r"(?i)\b(?:error|err!|fatal)\b"


def output_of(
    argv: Sequence[str],
    run: Callable[[OnOutput], Finished],
    on_output: OnOutput,
    *,
    has_network: bool,
) -> str:
    """Run it, and show its output as it comes. Raises `ToolFailed`."""
    kept = bytearray()

    def receive(chunk: bytes) -> None:
        kept.extend(chunk)
        del kept[:-_KEPT_BYTES]
        on_output(chunk)

    finished = run(receive)
    output = printable(decode(bytes(kept)))
    if finished.timed_out:
        cause = f"{_name(argv)} timed out after {finished.seconds:.0f} s. Raise --timeout"
        raise ToolFailed(cause, output)
    if finished.error:
        raise ToolFailed(finished.error, output)
    if finished.exit_code == 0:
        return output
    if found := re.search(_UNREACHABLE, output):
        if has_network:
            cause = f"could not reach the package registry ({found[0]}). Try again when it is up"
        else:
            cause = f"needs the network to build ({found[0]}), and --clean builds without it"
        raise ToolFailed(f"{_name(argv)} {cause}", output)
    raise failure_of(argv, output)


def failure_of(argv: Sequence[str], output: str) -> ToolFailed:
    lines = [line.strip() for line in output.split("\n") if line.strip()]
    complaints = [line for line in lines if re.search(_COMPLAINT, line)]
    said = one_line(redact(" ".join(complaints[:3] or lines[-2:])), 300)
    return ToolFailed(f"{_name(argv)} failed: {said or 'it printed nothing'}", output)


def _name(argv: Sequence[str]) -> str:
    if tuple(argv[1:2]) == ("-m",):
        return argv[2]
    return Path(argv[0]).name
