"""One stream of lines, given to the readers whose cues appear in it."""

from bisect import bisect_right

from ...core.records import Outcome
from ..runners import runner_named
from ..runners.formats.prefixes import package_in
from .blocks import BLOCK_BYTES, Block, block_of
from .cues import READERS, LazyReader, wakes_any
from .limits import Budget
from .parallel import unmixed, without_needless_stand_ins
from .reader import LineReader, Reader
from .run import Role, Run

_ENDING_CHARS = 1 << 16


class Stream:
    def __init__(self, label: str, budget: Budget) -> None:
        self._label = label
        self._budget = budget
        self._readers: dict[LazyReader, Reader] = {}
        self._offset = 0
        self._previous: Block | None = None
        self.ending = ""  # its last text

    def read(self, text: str, shapes: str) -> None:
        block = block_of(text, shapes, self._offset)
        self._offset += len(text)
        self.ending = (self.ending + text[-_ENDING_CHARS:])[-_ENDING_CHARS:]
        if self._budget.full:
            block = self._without_chatter(block)
        self._wake_readers(block)
        for reader in self._readers.values():
            reader.read(block)
        self._previous = block if len(text) < 2 * BLOCK_BYTES else None

    def _without_chatter(self, block: Block) -> Block:
        for reader in self._readers.values():
            if isinstance(reader, LineReader):
                block = block._replace(shapes=reader.without_chatter(block.shapes))
        return block

    def _wake_readers(self, block: Block) -> None:
        asleep = [lazy for lazy in READERS if lazy not in self._readers]
        # After the first block, one pass for all the cues nearly always finds none.
        if block.offset and not wakes_any(block.shapes, asleep):
            return
        for lazy in asleep:
            if wakes_any(block.shapes, [lazy]):
                reader = lazy.load()(self._budget)
                self._readers[lazy] = reader
                if self._previous:  # a cue may come a few lines into the run
                    reader.read(self._previous)

    def finish(self) -> list[Run]:
        """The runs in order, without those that a test only printed."""
        found = [run for reader in self._readers.values() for run in reader.finish()]
        found = unmixed(found, self._budget)
        found.sort(key=lambda run: (run.start, -run.end))
        runs: list[Run] = []
        heading = package = ""
        for run in _outermost(found):
            if run.role is Role.HEADING:
                heading, package = run.place, run.package
            else:
                run.package = package_in(self._label) or package
                run.place = " ".join(filter(None, (self._label, heading, run.place)))
                runs.append(run)
        runs = _with_coverage(_without_strays(without_needless_stand_ins(runs)))
        if any(run.may_not_have_started for run in runs):
            from .unstarted import blame_set_up

            blame_set_up(runs, self.ending, self._offset - len(self.ending))
        return runs


def _outermost(runs: list[Run]) -> list[Run]:
    """Drop what lies inside a finished run of tests or a report, which speaks for it."""
    kept: list[Run] = []
    covered = -1
    for run in runs:
        if run.end < covered and run.role is not Role.COVERAGE:
            continue
        kept.append(run)
        if (run.is_of_tests or run.role is Role.REPORT) and run.opened and run.closed:
            covered = max(covered, run.end)
    return kept


def _without_strays(runs: list[Run]) -> list[Run]:
    """Discount what a test may have printed before its runner's first line, or after its last."""
    real = _RealRuns(runs)
    kept: list[Run] = []
    for run in runs:
        if run.opened:
            kept.append(run)
        elif run.role is Role.WRAPPER:
            if not real.after(run):
                kept.append(run)
        elif not (run.is_of_tests and run.outcome is Outcome.PASS):
            kept.append(run)
        elif not real.has_one_like(run):
            _uncount_if_printed(run, real.after(run))
            kept.append(run)
    return kept


class _RealRuns:
    """The runs of tests that more than a summary proves."""

    def __init__(self, runs: list[Run]) -> None:
        self._runs = [run for run in runs if run.opened and run.is_of_tests]
        self._starts = [run.start for run in self._runs]
        self._owners = {(run.runner, run.place) for run in self._runs}

    def after(self, run: Run) -> Run | None:
        index = bisect_right(self._starts, run.start)
        return self._runs[index] if index < len(self._runs) else None

    def has_one_like(self, run: Run) -> bool:
        return (run.runner, run.place) in self._owners


def _uncount_if_printed(summary: Run, following: Run | None) -> None:
    if following is None or following.setting:  # a setting comes from a header, which is first
        return
    if runner_named(following.runner).output.tests_print_first:
        summary.passed = None
        summary.executed = True
        summary.notes.append("a summary was not counted, since a test may have printed it")


def _with_coverage(runs: list[Run]) -> list[Run]:
    """Give each total and missed threshold to the run of tests that it follows or lies in."""
    tests = [run for run in runs if run.is_of_tests]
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
