"""Runs that tell of the same tests, which must not be counted twice."""

import re
from collections import defaultdict
from itertools import islice

from ...core.records import CheckKind, Outcome
from .run import PASSED, Role, Run

# A log may hold thousands of runs of one size; a repeat is looked for among the latest.
_LOOK_BACK = 50


def without_repeats(runs: list[Run]) -> tuple[list[Run], list[Run]]:
    """Return the runs that count, and the red ones that a green run of the same suite followed."""
    kept: dict[int, Run] = {}
    overturned: list[Run] = []
    alike: defaultdict[object, list[Run]] = defaultdict(list)
    for run in _without_twin_reports(runs):
        kept[id(run)] = run
        if run.role is Role.WRAPPER or run.outcome not in (Outcome.PASS, Outcome.FAIL):
            continue
        groups = [alike[key] for key in _likenesses(run)]
        earlier = (old for group in groups for old in reversed(group) if id(old) in kept)
        same = next((old for old in earlier if _replaces(run, old)), None)
        if same:
            del kept[id(same)]
            if _overturns(run, same):
                overturned.append(same)
        for group in groups:
            group.append(run)
            del group[:-_LOOK_BACK]
    return list(kept.values()), overturned


def _likenesses(run: Run) -> list[object]:
    """A repeat has the same tool and place, and the same size or the same files."""
    tool = (run.runner, run.role, run.place)
    if run.units:
        return [(tool, run.total), (tool, frozenset(run.units))]
    return [(tool, run.total)]


def _overturns(new: Run, old: Run) -> bool:
    return old.outcome is Outcome.FAIL and new.outcome is Outcome.PASS


def _replaces(new: Run, old: Run) -> bool:
    """Whether it is the same suite again, given one tool and one place."""
    if _sizes_differ(old, new) or _names_differ(old, new):
        return False
    named_alike = _name_every_test(old, new) or bool(old.units and new.units)
    if _overturns(new, old):
        if _can_show_mended(new, old):
            return any(new.cases.get(id) is PASSED for id in old.failures)
        return named_alike or old.source == new.source
    if old.source != new.source or not named_alike:
        return False  # they may be shards
    return old.outcome is Outcome.PASS or old.failures.keys() == new.failures.keys()


def _sizes_differ(old: Run, new: Run) -> bool:
    did_not_load = old.broken and not old.failed
    return old.total != new.total and None not in (old.total, new.total) and not did_not_load


def _names_differ(old: Run, new: Run) -> bool:
    if old.setting and new.setting and old.setting != new.setting:
        return True
    if old.units and new.units and old.units != new.units:
        return True
    return _name_every_test(old, new) and old.cases.keys() != new.cases.keys()


def _name_every_test(old: Run, new: Run) -> bool:
    return bool(old.total) and len(old.cases) == len(new.cases) == old.total


def _can_show_mended(new: Run, old: Run) -> bool:
    """Whether the green run names all of its tests, and the red one those that failed."""
    return bool(new.cases and new.total == len(new.cases) and old.failures and old.failed)


def _without_twin_reports(runs: list[Run]) -> list[Run]:
    """Drop the reports, taken together or singly, that say what a console log says."""
    reports = _finished_tests(runs, Role.REPORT)
    consoles = _finished_tests(runs, Role.CONSOLE)
    if not reports or not consoles:
        return runs
    dropped: set[int] = set()
    # One run may leave a report in each format.
    unmatched = defaultdict[str, list[Run]](consoles.copy)
    for grouped in (_by_runner, _singly):
        for copies in grouped([run for run in reports if id(run) not in dropped]):
            others = unmatched[copies[0].runner]
            originals = _twin_among(grouped(others[-_LOOK_BACK:]), copies)
            if originals:
                dropped.update(map(id, copies))
                others[:] = [run for run in others if run not in originals]
                _borrow_names(originals, copies)
    return [run for run in runs if id(run) not in dropped]


def _finished_tests(runs: list[Run], role: Role) -> list[Run]:
    return [run for run in runs if run.kind is CheckKind.TESTS and run.closed and run.role is role]


def _singly(runs: list[Run]) -> list[list[Run]]:
    return [[run] for run in runs]


def _by_runner(runs: list[Run]) -> list[list[Run]]:
    groups: defaultdict[str, list[Run]] = defaultdict(list)
    for run in runs:
        groups[run.runner].append(run)
    return list(groups.values())


def _twin_among(groups: list[list[Run]], reports: list[Run]) -> list[Run] | None:
    for consoles in groups:
        is_same_tool = reports[0].is_of_any_runner or reports[0].runner == consoles[0].runner
        if not is_same_tool or _figures(consoles) != _figures(reports):
            continue
        if _may_share_a_test(consoles, reports):
            return consoles
    return None


def _figures(runs: list[Run]) -> tuple[int, bool]:
    return sum(run.passed or 0 for run in runs), any(run.broken for run in runs)


def _may_share_a_test(consoles: list[Run], reports: list[Run]) -> bool:
    """Formats spell ids differently, but agree on the last word of a test's or a file's name."""
    named = [name for run in consoles for name in islice(run.cases or run.units, 20)]
    ids = "\n".join(id for run in reports for id in run.cases)
    if not named or not ids:
        return True
    words = (re.findall(r"\w+", re.sub(r"\.\w{1,3}$", "", name)) for name in named)
    return any(found[-1] in ids for found in words if found)


def _borrow_names(consoles: list[Run], reports: list[Run]) -> None:
    """A report names every test, where a quiet console names only the failures."""
    if len(consoles) == 1 and not consoles[0].cases:
        for report in reports:
            consoles[0].cases.update(report.cases)
