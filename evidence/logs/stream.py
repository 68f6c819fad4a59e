"""One stream of lines, given to the readers whose cues appear in it."""

import re
from bisect import bisect_right
from functools import lru_cache
from itertools import groupby

from ...core.records import CheckKind, Outcome
from .blocks import BLOCK_BYTES, Block, block_of
from .limits import Budget
from .reader import LineReader, Reader
from .readers import READERS, load
from .run import Role, Run

# Runners that let a test print before they have printed anything themselves.
_HEADLESS = ("jest", "mocha", "node:test", "pytest", "unittest")
_SHORT = 1 << 14
_SPECIAL = re.compile(r".?[?*{]|[\\\[(+$.|]")


@lru_cache(maxsize=256)
def _pattern(starts: frozenset[str]) -> re.Pattern[str]:
    # Branches are tried one by one, except that `re` factors out what those of a group start with.
    groups = ("|".join(alike) for _, alike in groupby(sorted(starts), key=lambda start: start[0]))
    return re.compile(f"\n *+(?:(?:{')|(?:'.join(groups)}))", re.MULTILINE)


def _cued(text: str, *names: str) -> bool:
    starts = {start for name in names for start in READERS[name].starts.split(";")}
    if len(text) < _SHORT:  # compiling costs more than searching, so first try without it
        starts = {start for start in starts if _SPECIAL.split(start)[0] in text}
    if starts and _pattern(frozenset(starts)).search(text):
        return True
    return any(word in text for word in {word for name in names for word in READERS[name].words})


class Stream:
    def __init__(self, label: str, budget: Budget) -> None:
        self._label = label
        self._budget = budget
        self._readers: dict[str, Reader] = {}
        self._offset = 0
        self._previous: Block | None = None

    def read(self, text: str, shapes: str) -> None:
        block = block_of(text, shapes, self._offset)
        for reader in self._readers.values() if self._budget.full else ():
            if isinstance(reader, LineReader):
                block = block._replace(shapes=reader.without_chatter(block.shapes))
        self._offset += len(text)
        asleep = [name for name in READERS if name not in self._readers]
        # After the first block, one pass for all the cues nearly always finds none.
        if asleep and (not block.offset or _cued(block.shapes, *asleep)):
            for name in asleep:
                if _cued(block.shapes, name):
                    self._readers[name] = load(name)(self._budget)
                    if self._previous:  # a cue may come a few lines into the run
                        self._readers[name].read(self._previous)
        for reader in self._readers.values():
            reader.read(block)
        self._previous = block if len(text) < 2 * BLOCK_BYTES else None

    def finish(self) -> list[Run]:
        """The runs in order, without those that a test only printed."""
        found = [run for reader in self._readers.values() for run in reader.finish()]
        found.sort(key=lambda run: (run.start, -run.end))
        runs: list[Run] = []
        scene = ""
        for run in _outermost(found):
            if run.role is Role.SCENE:
                scene = run.place
            else:
                run.place = " ".join(filter(None, (self._label, scene, run.place)))
                runs.append(run)
        return _with_coverage(_without_strays(runs))


def _is_tests(run: Run) -> bool:
    return run.kind is CheckKind.TESTS and run.role in (Role.CONSOLE, Role.REPORT)


def _outermost(runs: list[Run]) -> list[Run]:
    """Drop what lies inside a finished run of tests: that run's own summary speaks for it."""
    kept: list[Run] = []
    covered = -1
    for run in runs:
        if run.end < covered and run.role is not Role.COVERAGE:
            continue
        kept.append(run)
        if _is_tests(run) and run.opened and run.closed:
            covered = max(covered, run.end)
    return kept


def _without_strays(runs: list[Run]) -> list[Run]:
    """Discount what a test may have printed before its runner's first line, or after its last."""
    real = [run for run in runs if run.opened and _is_tests(run)]
    owners = {(run.runner, run.place) for run in real}
    starts = [run.start for run in real]
    kept: list[Run] = []
    for run in runs:
        early = bool(real) and not run.opened and run.start < real[-1].start
        if run.role is Role.WRAPPER and early:
            continue
        if not run.opened and _is_tests(run) and run.outcome is Outcome.PASS:
            if (run.runner, run.place) in owners:
                continue
            following = real[bisect_right(starts, run.start)] if early else None
            if following and following.runner in _HEADLESS and not following.setting:
                run.passed, run.executed = None, True
                run.notes.append("not counted: a test may have printed this summary")
        kept.append(run)
    return kept


def _with_coverage(runs: list[Run]) -> list[Run]:
    """Give each total and missed threshold to the run of tests that it follows or lies in."""
    tests = [run for run in runs if _is_tests(run)]
    if not tests:
        return runs
    starts = [run.start for run in tests]
    for found in runs:
        if found.role is Role.COVERAGE:
            owner = tests[max(0, bisect_right(starts, found.start) - 1)]
            owner.threshold = owner.threshold or found.threshold
            if found.coverage is not None:
                owner.coverage = found.coverage
    return [run for run in runs if run.role is not Role.COVERAGE]
