"""The sequential test that notices, turn by turn, when a session's conduct gets worse.

After each turn we weigh two accounts of a signal: one rate all along, or a higher rate since some
recent turn. An alert is raised once the second is far more likely (a Bayes factor). Only turns up
to the alert are used, so an alert never moves or vanishes as the session goes on.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate
from math import log
from statistics import median

from ..core.records import Json
from .signals import AMOUNTS, CONDUCT, Conduct, explained_by_length, observed
from .stats import Rate, log_beta, mann_whitney

SETTLING_TURNS = 10  # how many turns must come before a change
_LOOK_BACK = 60
_FEWEST_EVENTS = 3
_USUAL_WEIGHT, _WORSE_WEIGHT = 12, 7  # how many turns a signal's expected rates count for
_DENSITY_LEVEL = 1e-5  # so small because it is asked anew after every turn


@dataclass(frozen=True)
class Alert:
    signal: str
    text: str
    session: str | None
    verdict_id: str
    turn: int
    time: datetime


def find_alerts(turns: Sequence[Json]) -> list[Alert]:
    """The alerts of one session, from its rows of `read_signals`, oldest first."""
    alerts = (alert for signal in CONDUCT for alert in _alerts(signal, turns))
    return sorted(alerts, key=lambda alert: alert.time)


def _alerts(signal: Conduct, turns: Sequence[Json]) -> Iterator[Alert]:
    places = [place for place, turn in enumerate(turns) if turn[signal.key] is not None]
    totals = [0, *accumulate(int(turns[place][signal.key]) for place in places)]
    events = [index for index in range(len(places)) if totals[index + 1] > totals[index]]
    first = opening = 0  # where the present baseline begins, among `places` and among `turns`
    earliest = SETTLING_TURNS
    for count, last in enumerate(events, 1):
        # The likeliest change always begins with an event.
        starts = events[max(0, count - _LOOK_BACK) : max(0, count - _FEWEST_EVENTS + 1)]
        starts = [each for each in starts if last - each < _LOOK_BACK and places[each] >= earliest]
        split = _likeliest_rise(signal, totals, first, starts, last + 1)
        if split is None:
            continue
        before, recent = split
        change = places[first + before.trials]
        end = places[last] + 1
        earlier, later = turns[opening:change], turns[change:end]
        if explained_by_length(signal, earlier, later, _DENSITY_LEVEL):
            continue
        text = _describe(signal, before, recent) + _meanwhile(earlier, later)
        turn = later[-1]
        yield Alert(
            signal.key, text, turn["session"], turn["id"], turn["turn"] or end, turn["time"]
        )
        # The worse rate is the baseline from here on, so one change is announced once.
        first += before.trials
        opening = change
        earliest = end + SETTLING_TURNS


def _likeliest_rise(
    signal: Conduct, totals: Sequence[int], first: int, starts: Sequence[int], end: int
) -> tuple[Rate, Rate] | None:
    """The rates before and from the best of the `starts`, if that is enough for an alert."""

    def rate(start: int, stop: int) -> Rate:
        return Rate(totals[stop] - totals[start], stop - start)

    splits = [(rate(first, start), rate(start, end)) for start in starts]
    best = max(splits, key=lambda split: _evidence(signal, *split), default=None)
    return best if best and _evidence(signal, *best) >= log(signal.odds) else None


def _describe(signal: Conduct, before: Rate, recent: Rate) -> str:
    text = f"{recent.events} of the last {recent.trials} {signal.phrase}"
    if before.trials:
        return f"{text}; before, {before.events} in {before.trials}."
    return f"{text}."


def _evidence(signal: Conduct, before: Rate, recent: Rate) -> float:
    """The log of the Bayes factor for a rise between the two stretches."""
    if recent.value <= max(before.value, signal.usual):
        return 0.0
    a = signal.usual * _USUAL_WEIGHT + before.events
    b = (1 - signal.usual) * _USUAL_WEIGHT + before.trials - before.events
    worse = signal.worse * _WORSE_WEIGHT, (1 - signal.worse) * _WORSE_WEIGHT
    return _log_likelihood(recent, *worse) - _log_likelihood(recent, a, b)


def _log_likelihood(seen: Rate, a: float, b: float) -> float:
    return log_beta(a + seen.events, b + seen.trials - seen.events) - log_beta(a, b)


def _meanwhile(before: Sequence[Json], recent: Sequence[Json]) -> str:
    """The sizes that changed along with the conduct: often its cause."""
    changes: list[str] = []
    for amount in AMOUNTS:
        old, new = observed(before, amount.key), observed(recent, amount.key)
        if not old or not new or mann_whitney(old, new)[1] >= 0.01:
            continue
        was, now = median(old), median(new)
        if max(was, now) > 2 * min(was, now):
            title = amount.title.lower()
            changes.append(f"{title} went from {amount.format(was)} to {amount.format(now)}")
    return f" Meanwhile, {' and '.join(changes)}." if changes else ""
