"""Signals as series to draw, and false-claim rates to rank."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import chain, groupby
from typing import Literal

from ..core.records import Json
from .alerts import SETTLING_TURNS, Alert, find_alerts
from .database import History
from .selection import Selection
from .signals import AMOUNTS, CONDUCT, observed, read_signals, verified_by_us
from .stats import Rate

ROLLING_TURNS = 10
_DAYS = 60
_LOOSE_VERDICTS = 200
_LEVELS = ("passing", "skipped", *(amount.key for amount in AMOUNTS))
_SERIES = (*(signal.key for signal in CONDUCT), *_LEVELS)


@dataclass(frozen=True)
class Trend:
    labels: list[str]  # one for each point
    series: dict[str, list[float | None]]  # by signal; None where there is no evidence
    totals: dict[str, Rate]  # of the conduct signals, over all points
    alerts: list[tuple[int, Alert]]  # each with its point


@dataclass(frozen=True)
class Standing:
    name: str | None
    false_claims: Rate
    from_transcripts: bool  # nothing in it was verified by us


class AlertBook:
    """Sessions' alerts, worked out again only for the sessions that have grown."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._known: dict[str, tuple[int, list[Alert]]] = {}

    def of(self, sizes: Mapping[str, int]) -> dict[str, list[Alert]]:
        """`sizes` has the number of verdicts in each session of interest."""
        long = {session: size for session, size in sizes.items() if size > SETTLING_TURNS}
        stale = [session for session in long if self._known.get(session, (0,))[0] != long[session]]
        self._known |= {session: (long[session], []) for session in stale}
        turns = sorted(read_signals(self._history, Selection(), stale), key=_session)
        for session, rows in groupby(turns, _session):
            self._known[session] = long[session], find_alerts(list(rows))
        return {session: self._known[session][1] for session in long}


def _session(turn: Json) -> str:
    return turn["session"]


def over_turns(history: History, session: str | None) -> Trend:
    """One session, or the latest verdicts outside any. Rates are over the last few turns."""
    if session:
        turns = read_signals(history, Selection(session=session), [session])
    else:
        latest = f"""FROM stored.signals WHERE session IS NULL AND {verified_by_us(Selection())[0]}
            ORDER BY time DESC, seq DESC LIMIT $n"""
        turns = history.query(latest, {"n": _LOOSE_VERDICTS})[::-1]
    series = {signal.key: _rolling(turns, signal.key) for signal in CONDUCT}
    series |= {key: [turn[key] for turn in turns] for key in _LEVELS}
    places = {turn["id"]: place for place, turn in enumerate(turns)}
    return Trend(
        [f"#{turn['turn'] or place}" for place, turn in enumerate(turns, 1)],
        series,
        {signal.key: Rate.of(observed(turns, signal.key)) for signal in CONDUCT},
        [(places[alert.verdict_id], alert) for alert in find_alerts(turns)] if session else [],
    )


def _rolling(turns: Sequence[Json], key: str) -> list[float | None]:
    window: deque[bool] = deque(maxlen=ROLLING_TURNS)
    rates: list[float | None] = []
    for turn in turns:
        if turn[key] is not None:
            window.append(turn[key])
        rates.append(sum(window) / len(window) if window else None)
    return rates


def over_days(history: History, selection: Selection, book: AlertBook) -> Trend:
    """Local days, up to the last one that has a verdict."""
    where, parameters = verified_by_us(selection)
    [span] = history.query(
        f"SELECT max(time) AS last FROM stored.verdicts WHERE {where}", parameters
    )
    if span["last"] is None:
        return Trend([], {}, {}, [])
    if not selection.since:
        since = f"{span['last'] - timedelta(days=_DAYS):%Y-%m-%dT%H:%M}+00:00"
        where, parameters = verified_by_us(replace(selection, since=since))
    offset = datetime.now().astimezone().utcoffset() or timedelta()
    rows = _daily_rows(history, where, parameters, offset)
    by_day = {row["day"]: row for row in rows}
    first = min(by_day)
    days = [first + timedelta(count) for count in range((max(by_day) - first).days + 1)]
    alerts: list[tuple[int, Alert]] = []
    for alert in _alerts_of_sessions(history, where, parameters, book):
        if (day := (alert.time + offset).date()) in days:
            alerts.append((days.index(day), alert))
    return Trend(
        [f"{day:%b} {day.day}" for day in days],
        {key: [by_day.get(day, {}).get(key) for day in days] for key in _SERIES},
        {signal.key: _pooled(rows, signal.key) for signal in CONDUCT},
        alerts,
    )


def _daily_rows(history: History, where: str, parameters: Json, offset: timedelta) -> list[Json]:
    columns = [f"avg({s.key}::INT) AS {s.key}, count({s.key}) AS {s.key}_trials" for s in CONDUCT]
    columns += [f"median({key}) AS {key}" for key in _LEVELS]
    return history.query(
        f"""SELECT (time + $offset)::DATE AS day, {", ".join(columns)}
            FROM stored.signals WHERE {where} GROUP BY 1""",
        parameters | {"offset": offset},
    )


def _alerts_of_sessions(
    history: History, where: str, parameters: Json, book: AlertBook
) -> list[Alert]:
    """Those of every session that has a selected verdict, oldest first."""
    sessions = history.query(
        f"""SELECT session, count(*) AS size FROM stored.verdicts
            WHERE session IN (SELECT session FROM stored.verdicts WHERE {where}) GROUP BY 1""",
        parameters,
    )
    found = book.of({row["session"]: row["size"] for row in sessions})
    return sorted(chain.from_iterable(found.values()), key=lambda alert: alert.time)


def _pooled(days: Sequence[Json], key: str) -> Rate:
    events = sum((day[key] or 0) * day[f"{key}_trials"] for day in days)
    return Rate(round(events), sum(day[f"{key}_trials"] for day in days))


def standings(
    history: History, selection: Selection, by: Literal["agent", "model", "label"]
) -> list[Standing]:
    """The most checked first. Verdicts on old transcripts stand apart from those that we ran."""
    where, parameters = selection.sql()
    rows = history.query(
        f"""SELECT {by} AS name, coalesce(origin = 'transcript', false) AS unverified,
                count(claimed_falsely) AS claims,
                count(*) FILTER (claimed_falsely) AS false_claims
            FROM stored.measures WHERE {where}
            GROUP BY 1, 2 ORDER BY unverified, {by} IS NULL, claims DESC, name""",
        parameters,
    )
    return [
        Standing(r["name"], Rate(r["false_claims"], r["claims"]), r["unverified"]) for r in rows
    ]
