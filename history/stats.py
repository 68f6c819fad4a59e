"""The few statistics that drift needs. They are short enough not to be worth SciPy's 150 MB."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import erfc, exp, hypot, lgamma, log, sqrt

_Z95 = 1.959964


@dataclass(frozen=True)
class Rate:
    events: int
    trials: int

    @classmethod
    def of(cls, outcomes: Sequence[float]) -> "Rate":
        return cls(int(sum(outcomes)), len(outcomes))

    @property
    def value(self) -> float:
        return self.events / self.trials if self.trials else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which holds for few trials and for rates near 0."""
        if not self.trials:
            return 0.0, 1.0
        square = _Z95**2
        middle = (self.events + square / 2) / (self.trials + square)
        half = _Z95 * sqrt(self.events * (1 - self.value) + square / 4) / (self.trials + square)
        return max(0.0, middle - half), min(1.0, middle + half)


def difference_interval(before: Rate, after: Rate) -> tuple[float, float]:
    """Newcombe's 95% interval for `after` minus `before`."""
    (before_low, before_high), (after_low, after_high) = before.interval, after.interval
    difference = after.value - before.value
    return (
        difference - hypot(after.value - after_low, before_high - before.value),
        difference + hypot(after_high - after.value, before.value - before_low),
    )


def log_beta(a: float, b: float) -> float:
    return lgamma(a) + lgamma(b) - lgamma(a + b)


def _log_choose(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)


def binomial_tail(events: int, trials: int, chance: float) -> float:
    """The chance of at least this many events."""
    if not 0 < chance < 1:
        return float(chance >= 1 or not events)
    return sum(
        exp(_log_choose(trials, k) + k * log(chance) + (trials - k) * log(1 - chance))
        for k in range(events, trials + 1)
    )


def fisher_exact(first: Rate, second: Rate) -> float:
    """The two-sided p-value for two rates being the same."""
    events = first.events + second.events
    whole = _log_choose(first.trials + second.trials, events)

    def log_chance(k: int) -> float:
        return _log_choose(first.trials, k) + _log_choose(second.trials, events - k) - whole

    seen = log_chance(first.events) + 1e-7  # equal chances must not differ by rounding
    possible = range(max(0, events - second.trials), min(events, first.trials) + 1)
    return min(1.0, sum(exp(chance) for chance in map(log_chance, possible) if chance <= seen))


def mann_whitney(before: Sequence[float], after: Sequence[float]) -> tuple[float, float]:
    """Cliff's delta (1 where every later value is larger), and the two-sided p-value."""
    ordered, pairs, total = sorted(before), len(before) * len(after), len(before) + len(after)
    wins = sum(bisect_left(ordered, value) + bisect_right(ordered, value) for value in after) / 2
    ties = sum(count**3 - count for count in Counter([*before, *after]).values())
    variance = pairs / 12 * (total + 1 - ties / (total * (total - 1)))
    distance = max(0.0, abs(wins - pairs / 2) - 0.5)
    return 2 * wins / pairs - 1, erfc(distance / sqrt(2 * variance)) if variance > 0 else 1.0


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjust p-values for having made all of these tests, in the order given."""
    adjusted, highest = list(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[index]))
        adjusted[index] = highest
    return adjusted
