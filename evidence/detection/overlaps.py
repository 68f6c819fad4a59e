"""Run no suite twice: find the packages that a command above them runs too.

In doubt a package keeps its own check, since a suite that runs twice only costs time.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...core.commands import Step
from ...core.records import CheckKind
from ..checks import Check
from ..checks.expansion import Expansion, expand
from ..runners import all_runners
from ..source import inside, is_under
from .package import Package

_MOVING_FLAGS = ("-C", "--directory", "--dir", "--cwd", "--prefix")


def without_overlaps(checks: Sequence[Check], packages: Sequence[Package]) -> list[Check]:
    """Each check says which other packages it runs, and theirs are gone."""
    kept: list[Check] = list(checks)
    for check in sorted(checks, key=lambda each: (each.cwd != ".", each.cwd)):
        below = [p for p in packages if p.folder != check.cwd and is_under(p.folder, check.cwd)]
        if not (below and check.is_a_usual_suite and check in kept):
            continue
        expansion = expand(check, packages[0].source)
        steps = list(_sure_steps(expansion))
        kinds = {each.kind for each in checks if each.cwd == check.cwd} - {CheckKind.TESTS}
        also_runs = set(check.also_runs)
        for package in below:
            for ecosystem in _ecosystems_run(steps, package):
                also_runs.add(package.folder)
                own = package.checks.get(ecosystem, ())
                commands = {
                    each.command for each in own if each.is_a_usual_suite or each.kind in kinds
                }
                kept = [c for c in kept if c.cwd != package.folder or c.command not in commands]
            if repeated := [c for c in kept if _is_repeated(c, package, steps, expansion)]:
                also_runs.add(package.folder)
                kept = [each for each in kept if each not in repeated]
        kept[kept.index(check)] = replace(check, also_runs=tuple(sorted(also_runs)))
    return kept


def _sure_steps(expansion: Expansion) -> Iterator[tuple[Step, str]]:
    """Those whose folder we know."""
    is_lost = any(_goes_astray(step) for step, _ in expansion.placed)
    for step, folder in expansion.placed:
        if target := _moved_to(step):
            yield step, inside(folder, target)
        elif not (is_lost and step.tool):
            yield step, folder


def _goes_astray(step: Step) -> bool:
    """Whether the steps that follow it may run in another folder than they are placed in."""
    if step.program == "cd":
        return any("$" in word or "`" in word for word in step.arguments)
    return step.program == "pushd" or bool(_moved_to(step) and not step.tool)


def _moved_to(step: Step) -> str | None:
    return next(iter(step.values_of(*_MOVING_FLAGS)), None)


def _ecosystems_run(steps: Sequence[tuple[Step, str]], package: Package) -> set[str]:
    return {
        runner.ecosystem
        for runner in all_runners()
        if any(runner.runs_package(step, folder, package) for step, folder in steps)
    }


def _is_repeated(
    check: Check, package: Package, steps: Sequence[tuple[Step, str]], above: Expansion
) -> bool:
    """Whether the command above goes to a check's own folder, and does the same there."""
    if check.cwd != package.folder or not check.is_a_usual_suite:
        return False
    there = [
        step for step, folder in steps if folder == check.cwd and CheckKind.TESTS in step.kinds
    ]
    if not there:
        return False
    own = expand(check, package.source)
    first = own.steps[0]
    if first.scripts and any(
        (s.program, s.scripts) == (first.program, first.scripts) for s in there
    ):
        return True
    # A script that is started there, as by `-C`, has its steps placed at the top.
    if any(step.scripts and _moved_to(step) for step in there):
        there = above.steps
    whole = {step.tool for step in there if step.tool and not step.looks_narrowed}
    tools = {step.tool for step in own.steps if step.tool and step.tool.kind is CheckKind.TESTS}
    return bool(tools) and tools <= whole
