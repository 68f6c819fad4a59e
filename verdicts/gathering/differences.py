"""Failures that may be ours: the base shares them, and they point at where we ran the check."""

from collections.abc import Mapping
from dataclasses import replace

from ...core.project import Project
from ...core.records import Age, CheckResult, Outcome
from ...core.text import listing
from ...evidence.change import Change
from ...evidence.checks import Check
from ...evidence.checks.surroundings import difference_in
from ...evidence.source import Source
from .failures import identity

_LAST_LINES = 12  # of a command that names no failure


def shared_differences(
    result: CheckResult, base: CheckResult, change: Change, project: Project
) -> dict[str, str]:
    """For each such failure, what it blames. A command that names none stands for them all."""
    from .baseline import outputs_on

    if result.failures:
        before = outputs_on(base, change)
        old = (each for each in result.failures if each.age is Age.PREEXISTING)
        outputs = {each.id: (each.output, before.get(identity(result, each), "")) for each in old}
    elif _fails_alike(result, base):
        outputs = {result.name: (_last_lines(result), _last_lines(base))}
    else:
        return {}
    # Launchers print the folder that they run in, so only a failure's own output can blame it.
    copies = copies_of(project) if result.failures else None
    differences: dict[str, str] = {}
    for name, (now, then) in outputs.items():
        difference = difference_in(now, change.new, copies)
        if difference and difference_in(then, change.base, copies):
            differences[name] = difference
    return differences


def of_a_stand_in(result: CheckResult, base: CheckResult, check: Check) -> dict[str, str]:
    """Where the project's own command could not be run, an old failure may be for lack of it."""
    if not check.in_place_of:
        return {}
    difference = f"a run without the project's own {check.in_place_of}"
    if not result.failures:
        return {result.name: difference} if _fails_alike(result, base) else {}
    return {each.id: difference for each in result.failures if each.age is Age.PREEXISTING}


def points_at_surroundings(output: str, source: Source, project: Project) -> bool:
    return difference_in(output, source, copies_of(project)) is not None


def copies_of(project: Project) -> str:
    return str((project.state / "copies").resolve())


def with_differences(
    result: CheckResult, differences: Mapping[str, str], is_tolerated: bool
) -> CheckResult:
    """Name them. A run that has no other failure does not show that the code is wrong."""
    if not differences:
        return result
    causes = listing(list(dict.fromkeys(differences.values())))
    what = listing(list(differences), 1) if result.failures else "it"
    fails = "fails" if len(differences) == 1 else "fail"
    said = (
        f"{what} {fails} on {causes}, with or without the change; "
        "the cause may be where holdsup runs it"
    )
    others = [each for each in result.failures if each.id not in differences]
    has_unnamed = bool(result.failures) and (result.failed or 0) > len(result.failures)
    if is_tolerated or has_unnamed or any(each.age is not Age.FLAKY for each in others):
        return replace(result, notes=(*result.notes, said))
    return replace(result, outcome=Outcome.AMBIGUOUS, detail=said)


def _fails_alike(result: CheckResult, base: CheckResult) -> bool:
    is_as_red = base.outcome is Outcome.FAIL and base.failed == result.failed
    return is_as_red and not result.threshold_missed


def _last_lines(result: CheckResult) -> str:
    return "\n".join(result.output.split("\n")[-_LAST_LINES:])
