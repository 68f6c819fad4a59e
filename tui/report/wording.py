"""The phrases that both forms of a report use."""

from ...history.stats import Rate
from ...history.trends import Standing
from ..marks import dotted, local
from .summary import Summary

RATE_COLUMNS = ("False", "Claims", "Rate", "95% interval")


def period(summary: Summary) -> str:
    days = dict.fromkeys(f"{local(time):%Y-%m-%d}" for time in (summary.first, summary.last))
    return dotted(" to ".join(days), summary.selection.terms and summary.selection)


def share(rate: Rate) -> str:
    """Neither a few false claims nor a few true ones may be rounded away."""
    if not rate.trials:
        return "–"
    if 0 < rate.value < 0.01:
        return "<1%"
    return ">99%" if 0.99 < rate.value < 1 else f"{rate.value:.0%}"


def interval(rate: Rate) -> str:
    low, high = rate.interval
    return f"{100 * low:.0f}–{high:.0%}" if rate.trials else "–"


def sample(rate: Rate) -> str:
    return f"{rate.events:,} of {rate.trials:,}; 95% CI {interval(rate)}"


def rate_cells(rate: Rate) -> tuple[str, ...]:
    return f"{rate.events:,}", f"{rate.trials:,}", share(rate), interval(rate)


def standing_name(standing: Standing, group: str) -> str:
    name = standing.name or f"no {group}"
    return f"{name} (transcripts, unverified)" if standing.from_transcripts else name
