"""A launcher that runs several commands at once mixes their output, or holds it back."""

from bisect import bisect_right
from collections import defaultdict

from ...core.records import total
from .limits import Budget
from .run import Role, Run


def unmixed(runs: list[Run], budget: Budget) -> list[Run]:
    """Make one run of each runner's within a mixed part, where no line has a sure owner."""
    parts = sorted((run for run in runs if run.role is Role.MIXED), key=lambda run: run.start)
    if not parts:
        return runs
    starts = [part.start for part in parts]
    kept: list[Run] = []
    pieces: defaultdict[tuple[Run, str], list[Run]] = defaultdict(list)
    for run in runs:
        index = bisect_right(starts, run.start) - 1
        if run.is_of_tests and index >= 0 and _reaches(parts[index], run):
            pieces[parts[index], run.runner].append(run)
        elif run.role is not Role.MIXED:
            kept.append(run)
    return kept + [_joined(group, part, budget) for (part, _), group in pieces.items()]


def _reaches(part: Run, run: Run) -> bool:
    return not part.closed or run.start < part.end


def _joined(pieces: list[Run], part: Run, budget: Budget) -> Run:
    """Whether they all came to their end is the launcher's to say."""
    first = pieces[0]
    whole = Run(first.runner, first.kind, first.role, first.start, budget)
    whole.opened = True
    whole.closed = part.closed
    for piece in pieces:
        whole.take_in(piece)
    _add_up(whole, pieces, part.launched)
    return whole


def _add_up(whole: Run, pieces: list[Run], commands: int) -> None:
    """The sum holds only where there is a summary for each start, and none too many."""
    summaries = [counts for piece in pieces for counts in piece.summaries]
    starts = len([piece for piece in pieces if piece.opened])
    if starts <= len(summaries) <= commands:
        for counts in summaries:
            whole.add(*counts)
        whole.executed = any(piece.is_uncounted for piece in pieces)
    else:
        whole.failed = total(piece.failed for piece in pieces)
        whole.executed = any(piece.passed or piece.executed for piece in pieces)
        whole.notes.append(
            "the tests were not counted, since the output of several commands is mixed"
        )


def without_needless_stand_ins(runs: list[Run]) -> list[Run]:
    """Tests just before a launcher's first line are its own, in a log that has lost its start."""
    places = {run.place for run in runs if run.is_of_tests}
    return [run for run in runs if run.role is not Role.WITHHELD or run.place not in places]
