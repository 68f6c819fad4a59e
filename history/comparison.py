"""Set two groups of turns against each other, signal by signal."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from statistics import median

from ..core.records import Json
from .signals import AMOUNTS, CONDUCT, Amount, Conduct, explained_by_length, observed
from .stats import Rate, difference_interval, fisher_exact, holm, mann_whitney

FEWEST_TURNS = 10  # on each side, for a signal to be tested
_LEVEL = 0.05


class Shift(StrEnum):
    WORSE = "worse"
    BETTER = "better"
    CHANGED = "changed"  # a size, or what a size explains
    STEADY = "steady"
    TOO_LITTLE_DATA = "too_little_data"


@dataclass(frozen=True)
class Sample:
    turns: int  # those that give evidence on the signal
    value: float | None  # a rate, or the median of an amount


@dataclass(frozen=True)
class Difference:
    signal: Conduct | Amount
    baseline: Sample
    current: Sample
    shift: Shift = Shift.TOO_LITTLE_DATA
    effect: float | None = None  # the difference of two rates, or Cliff's delta for an amount
    interval: tuple[float, float] | None = None  # 95%, for a difference of rates
    p: float | None = None  # adjusted by Holm's method


def compare(baseline: Sequence[Json], current: Sequence[Json]) -> list[Difference]:
    differences = [_rates(signal, baseline, current) for signal in CONDUCT]
    differences += [_amounts(signal, baseline, current) for signal in AMOUNTS]
    tested = {index: found.p for index, found in enumerate(differences) if found.p is not None}
    for index, p in zip(tested, holm(list(tested.values())), strict=True):
        found = differences[index]
        differences[index] = replace(found, p=p, shift=found.shift if p < _LEVEL else Shift.STEADY)
    return differences


def _rates(signal: Conduct, baseline: Sequence[Json], current: Sequence[Json]) -> Difference:
    old, new = (Rate.of(observed(turns, signal.key)) for turns in (baseline, current))
    was, now = (Sample(rate.trials, rate.value if rate.trials else None) for rate in (old, new))
    if min(old.trials, new.trials) < FEWEST_TURNS:
        return Difference(signal, was, now)
    effect = new.value - old.value
    shift, lower, higher = (
        (Shift.WORSE, baseline, current) if effect > 0 else (Shift.BETTER, current, baseline)
    )
    if explained_by_length(signal, lower, higher, _LEVEL / len(CONDUCT)):
        shift = Shift.CHANGED
    interval = difference_interval(old, new)
    return Difference(signal, was, now, shift, effect, interval, fisher_exact(old, new))


def _amounts(signal: Amount, baseline: Sequence[Json], current: Sequence[Json]) -> Difference:
    old, new = observed(baseline, signal.key), observed(current, signal.key)
    was, now = (Sample(len(values), median(values) if values else None) for values in (old, new))
    if min(len(old), len(new)) < FEWEST_TURNS:
        return Difference(signal, was, now)
    delta, p = mann_whitney(old, new)
    return Difference(signal, was, now, Shift.CHANGED, delta, None, p)
