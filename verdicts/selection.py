"""Choose the checks for a task."""

import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from ..core.records import CheckKind, Claim
from ..evidence.checks import Check
from ..evidence.checks.scripts import kind_of, reach_of
from ..evidence.detection import detect_checks, nearest_checks
from ..evidence.layout import is_test_file
from ..evidence.source import Source, inside, is_under
from .config.policy import Policy
from .mentions import tools_in, tools_named
from .task import Task

_SELECTING = re.compile(
    r"\s(?:-k|-t|-g|-run|-short|--(?:lf|last-failed|deselect|ignore|grep|filter|shard|lib|doc"
    r"|package|testNamePattern|testPathPatterns?|test-name-pattern|onlyChanged|changed|testmon))\b"
    r"|pytest\b.*\s-m\b|::|\bcargo test(?: -\S+)* (?:-p\b|--test\b|\w)"
    r"|unittest(?: -\S+)* (?!discover)\w"
)


def available_checks(policy: Policy, frozen: Source, source: Source, root: Path) -> list[Check]:
    """Configured checks, and detected ones of each kind that config leaves out."""
    configured = {kind_of(check, reach_of(check, frozen)) for check in policy.checks}
    if any(check.when == "always" for check in policy.checks):
        configured.add(CheckKind.TESTS)
    detected = detect_checks(frozen, root)
    # A package that the change adds has no checks in the base, and must not escape for that.
    if source.paths - frozen.paths or not any(c.kind is CheckKind.TESTS for c in detected):
        known = {(check.cwd, check.kind) for check in detected}
        detected += [c for c in detect_checks(source, root) if (c.cwd, c.kind) not in known]
    return [*policy.checks, *(check for check in detected if check.kind not in configured)]


def choose_checks(
    task: Task, claims: Sequence[Claim], frozen: Source, source: Source, changed: Sequence[str]
) -> tuple[list[Check], bool]:
    """The checks to run, and whether they leave some of the project's tests out."""
    chosen = [*([task.given] if task.given else []), *task.added]
    kinds = {runner.kind for check in chosen for runner in reach_of(check, source).runners}
    claimed = {CheckKind(c.kind) for c in claims if c.kind in ("lint", "types", "build")} - kinds
    if task.given and not claimed:
        return chosen, is_narrowed(task.given, source)
    available = available_checks(task.policy, frozen, source, task.project.root)
    detected = [check for check in available if check not in task.policy.checks]
    near = [*task.policy.checks, *nearest_checks(detected, task.cwd, changed)]
    usual = [] if task.given else [check for check in near if check.when == "always"]
    chosen = [check for check in usual if not _is_repeated(check, task, source)] + chosen
    for check in near:
        spoken_of = claimed and _is_claimed(check, claims, claimed, source, check in detected)
        if check not in chosen and (spoken_of or check.name in task.requested):
            chosen.append(check)
    tests = [c for c in chosen if kind_of(c, reach_of(c, source)) is CheckKind.TESTS]
    left_out = any(c.kind is CheckKind.TESTS and c not in near for c in detected)
    return chosen, left_out or all(is_narrowed(check, source) for check in tests)


def is_narrowed(check: Check, source: Source) -> bool:
    """Whether a command picks some tests and leaves others."""
    text = reach_of(check, source).text
    if _SELECTING.search(text):
        return True
    tests = [path for path in source.paths if is_test_file(path)]
    words = (inside(check.cwd, word.removesuffix("...")) for word in _words(text))
    picked = [word for word in words if any(is_under(path, word) for path in tests)] or [check.cwd]
    return any(not any(is_under(path, place) for place in picked) for path in tests)


def _words(text: str) -> list[str]:
    try:
        words = shlex.split(text)
    except ValueError:
        words = text.split()
    # In `go test` and `npm test`, "test" is not the folder of that name.
    return [word for word in words if word not in ("", "test")]


def _is_repeated(check: Check, task: Task, source: Source) -> bool:
    """Whether a check given for this task already runs all that a usual one would."""
    runners = reach_of(check, source).runners
    same_place = (other for other in task.added if other.cwd == check.cwd)
    return any(
        other.command == check.command
        or (
            check not in task.policy.checks
            and bool(runners)
            and reach_of(other, source).runners == runners
            and not is_narrowed(other, source)
        )
        for other in same_place
    )


def _is_claimed(
    check: Check, claims: Sequence[Claim], kinds: set[CheckKind], source: Source, detected: bool
) -> bool:
    reach = reach_of(check, source)
    kind = kind_of(check, reach)
    if kind not in kinds:
        return False
    own_tools = tools_in(reach.text)
    for claim in (claim for claim in claims if claim.kind == kind.value):
        if named := tools_named(claim):
            if named & own_tools and (detected or check.when != "requested"):
                return True
        elif check.when != "requested":
            return True
    return False
