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
        keys = [run.total, *[frozenset(run.units)] * bool(run.units)]
        lists = [alike[run.runner, run.role, run.place, key] for key in keys]
        earlier = (old for olds in lists for old in reversed(olds) if id(old) in kept)
        if same := next((old for old in earlier if _same_suite(old, run)), None):
            del kept[id(same)]
            if same.outcome is Outcome.FAIL and run.outcome is Outcome.PASS:
                overturned.append(same)
        if run.role is not Role.WRAPPER and run.outcome in (Outcome.PASS, Outcome.FAIL):
            for olds in lists:
                olds.append(run)
                del olds[:-_LOOK_BACK]
        kept[id(run)] = run
    return list(kept.values()), overturned


def _same_suite(old: Run, new: Run) -> bool:
    """Whether `new` replaces `old`, given one tool and one place."""
    if new.outcome not in (Outcome.PASS, Outcome.FAIL):
        return False
    did_not_load = old.broken and not old.failed
    if old.total != new.total and None not in (old.total, new.total) and not did_not_load:
        return False
    if old.setting and new.setting and old.setting != new.setting:
        return False
    if old.units and new.units and old.units != new.units:
        return False
    all_named = old.total and len(old.cases) == len(new.cases) == old.total
    if all_named and old.cases.keys() != new.cases.keys():
        return False
    named_alike = bool(all_named or (old.units and new.units))
    if old.outcome is Outcome.FAIL and new.outcome is Outcome.PASS:
        if new.cases and new.total == len(new.cases) and old.failures and old.failed:
            return any(new.cases.get(id) is PASSED for id in old.failures)
        return named_alike or old.source == new.source
    if old.source != new.source:
        return False  # shards
    return named_alike and (
        old.outcome is Outcome.PASS or old.failures.keys() == new.failures.keys()
    )


def _without_twin_reports(runs: list[Run]) -> list[Run]:
    """Drop the reports, taken singly or together, that say what a console log says."""
    tests = [run for run in runs if run.kind is CheckKind.TESTS and run.closed]
    reports = [run for run in tests if run.role is Role.REPORT]
    consoles = [run for run in tests if run.role is Role.CONSOLE]
    if not reports or not consoles:
        return runs
    dropped: set[int] = set()
    for whole in (True, False):
        for copies in _groups([run for run in reports if id(run) not in dropped], whole):
            twins = (g for g in _groups(consoles[-_LOOK_BACK:], whole) if _twins(g, copies))
            if originals := next(twins, None):
                dropped.update(map(id, copies))
                consoles = [run for run in consoles if run not in originals]
                _borrow_names(originals, copies)
    return [run for run in runs if id(run) not in dropped]


def _groups(runs: list[Run], whole: bool) -> list[list[Run]]:
    if not whole:
        return [[run] for run in runs]
    groups: defaultdict[str, list[Run]] = defaultdict(list)
    for run in runs:
        groups[run.runner].append(run)
    return list(groups.values())


def _twins(consoles: list[Run], reports: list[Run]) -> bool:
    def figures(runs: list[Run]) -> tuple[int, bool]:
        return sum(run.passed or 0 for run in runs), any(run.broken for run in runs)

    if figures(consoles) != figures(reports):
        return False
    if reports[0].runner != consoles[0].runner and not reports[0].is_of_any_runner:
        return False
    # Formats spell ids differently, but agree on the last word of a test's or a file's name.
    named = [name for run in consoles for name in islice(run.cases or run.units, 20)]
    ids = "\n".join(id for run in reports for id in run.cases)
    words = [re.findall(r"\w+", re.sub(r"\.\w{1,3}$", "", name))[-1:] for name in named]
    return not named or not ids or any(word[0] in ids for word in words if word)


def _borrow_names(consoles: list[Run], reports: list[Run]) -> None:
    """A report names every test, where a quiet console names only the failures."""
    if len(consoles) == 1 and not consoles[0].cases:
        for report in reports:
            consoles[0].cases.update(report.cases)
