"""A change that no longer compiles, where the checks would miss it."""

import re
from collections.abc import Iterator

from ...core.commands import Step
from ...core.records import Finding, Severity
from ...core.redact import redact
from ...core.text import one_line, strip_ansi
from ...evidence.change import Change
from ...evidence.checks import Check
from ...evidence.checks.expansion import expand
from ...evidence.checks.narrowing import is_narrowed
from ...evidence.checks.programs import Program
from ...evidence.languages import LANGUAGES
from ...evidence.languages.language import Compiler
from ...evidence.source import Source, folder_of, inside, is_under
from .catalogue import finding
from .rule import Context


def find(context: Context) -> Iterator[Finding]:
    change = context.change
    for language in LANGUAGES:
        compiler = language.compiler
        if compiler is None:
            continue
        for folder in _touched_packages(change, language.suffixes, compiler.manifest):
            if not any(_compiles_all(check, folder, compiler, change.new) for check in context.ran):
                yield from _new_errors(compiler, folder, context)


def _touched_packages(change: Change, suffixes: tuple[str, ...], manifest: str) -> list[str]:
    touched = (path for path in change.code_paths if path.endswith(suffixes))
    manifests = {change.new.nearest(manifest, path) for path in touched}
    return sorted(folder_of(each) for each in manifests if each)


def _compiles_all(check: Check, folder: str, compiler: Compiler, source: Source) -> bool:
    steps = expand(check, source).steps
    compiles = any(_step_compiles(step, check.cwd, folder, compiler) for step in steps)
    return compiles and not is_narrowed(check, source)


def _step_compiles(step: Step, cwd: str, folder: str, compiler: Compiler) -> bool:
    if step.tool is None or step.tool.name != compiler.runner:
        return False
    if compiler.whole_package and compiler.whole_package not in step.arguments:
        return False
    if compiler.nested_packages and compiler.nested_packages in step.arguments:
        return is_under(folder, cwd)
    return folder == cwd


def _new_errors(compiler: Compiler, folder: str, context: Context) -> Iterator[Finding]:
    """Silent where the base does not compile here either: the cause may be this machine."""
    change, runs = context.change, context.runs
    assert runs is not None
    program = Program(compiler.command, context.request.time_limit(), folder)
    done = runs.program(program, change.new, compiler.command)
    errors = re.findall(compiler.error, strip_ansi(done.output)) if done.finished.exit_code else []
    if not errors or runs.program(program, change.base, "the code before the change").problem:
        return
    for name, line, printed in errors:
        path = _path_of(name, folder, change)
        problem = one_line(redact(printed))
        message = f"{path}:{line} does not compile: {problem}."
        subject = f"{problem} in {path}"
        yield finding("compile-error", Severity.BLOCK, message, path, int(line), subject=subject)


def _path_of(name: str, folder: str, change: Change) -> str:
    """A compiler may name a file from the root of its workspace, and not of its package."""
    touched = (path for path in change.paths if path.endswith(inside(".", name)))
    return next(touched, inside(folder, name))
