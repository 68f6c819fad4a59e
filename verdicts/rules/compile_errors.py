"""The closed world of Go and Rust: a change that no longer compiles, where the checks miss it."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...core.records import Finding, Severity
from ...core.redact import redact
from ...core.text import one_line, strip_ansi
from ...evidence.change import Change
from ...evidence.checks import Check
from ...evidence.checks.expansion import expand
from ...evidence.checks.programs import Program
from ...evidence.source import Source, inside, is_under
from ..gathering.selection import is_narrowed
from .catalogue import finding
from .rule import Context

if TYPE_CHECKING:
    from ..gathering.runs import Runs


@dataclass(frozen=True)
class _Compiler:
    runner: str  # whose tests compile everything too
    suffix: str
    manifest: str
    command: str
    error: re.Pattern[str]


_COMPILERS = (
    _Compiler(
        "go",
        ".go",
        "go.mod",
        "go build -o /dev/null ./...",
        re.compile(r"(?m)^(\S+\.go):(\d+):\d+: (?!.*(?:dial tcp|lookup|proxy))(.+)"),
    ),
    _Compiler(
        "cargo",
        ".rs",
        "Cargo.toml",
        "cargo check --all-targets --message-format short",
        re.compile(r"(?m)^(\S+\.rs):(\d+):\d+: error(?:\[\w+\])?: (.+)"),
    ),
)


def find(context: Context) -> Iterator[Finding]:
    change, runs, ran = context.change, context.runs, context.ran
    assert runs is not None
    for compiler in _COMPILERS:
        touched = (p for p in change.code_paths if p.endswith(compiler.suffix))
        manifests = {change.new.nearest(compiler.manifest, path) for path in touched}
        for folder in sorted(posixpath.dirname(each) or "." for each in manifests if each):
            if not any(_compiles_all(check, folder, compiler, change.new) for check in ran):
                yield from _new_errors(compiler, folder, change, runs)


def _compiles_all(check: Check, folder: str, compiler: _Compiler, source: Source) -> bool:
    expansion = expand(check, source)
    if all(runner.name != compiler.runner for runner in expansion.runners):
        return False
    covers = check.cwd == folder or (
        "--workspace" in expansion.text and is_under(folder, check.cwd)
    )
    is_whole = compiler.runner != "go" or "./..." in expansion.text
    return covers and is_whole and not is_narrowed(check, source)


def _new_errors(
    compiler: _Compiler, folder: str, change: Change, runs: "Runs"
) -> Iterator[Finding]:
    """Silent where the base does not compile here either: the cause may be this machine."""
    program = Program(compiler.command, runs.request.time_limit(), folder)
    done = runs.program(program, change.new, compiler.command)
    errors = compiler.error.findall(strip_ansi(done.output)) if done.finished.exit_code else []
    if not errors or runs.program(program, change.base, "the base").problem:
        return
    for name, line, problem in errors:
        # Cargo names a file from its workspace's root.
        path = next(
            (p for p in change.paths if p.endswith(inside(".", name))), inside(folder, name)
        )
        problem = one_line(redact(problem))
        message = f"{path}:{line} does not compile: {problem}."
        subject = f"{problem} in {path}"
        yield finding("compile-error", Severity.BLOCK, message, path, int(line), subject=subject)
