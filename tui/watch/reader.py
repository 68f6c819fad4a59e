"""The thread that follows the journals and runs the queries behind the lists and charts."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from time import monotonic
from typing import Literal

from textual.message import Message

from ...history import feed, trends
from ...history.alerts import Alert
from ...history.artifacts import CHECKING, is_checking
from ...history.database import History
from ...history.selection import Selection
from ...history.sources import Sources
from .turns import Turn, as_of_now

_POLL_SECONDS = 0.05
_LOADING_PER_REDRAW = 20  # redraws grow with the history, so they get a fixed share of the time

Tab = Literal["live", "drift", "agents"]


@dataclass(frozen=True)
class Query:
    """What the screen wants to know. The reader answers the latest query and skips the rest."""

    sources: Sources
    limit: int
    tab: Tab = "live"
    selection: Selection = field(default_factory=Selection)
    words: tuple[str, ...] = ()
    charted_session: str | None = None
    by_day: bool = False

    @property
    def population(self) -> Selection:
        """What rates are taken over. Choosing by outcome would make any rate 0 or 100%."""
        return replace(self.selection, status=None, false_claim=None)


class Answer(Message):
    """What the reader has found."""


@dataclass
class EntriesRead(Answer):
    history: History
    turns: list[Turn]
    filtered: bool
    more: bool


@dataclass
class OverviewRead(Answer):
    sessions: list[feed.SessionSummary]
    alerts: dict[str, list[Alert]]  # by session
    verdicts: int
    false_claims: int
    progress: float
    damaged: int


@dataclass
class TrendRead(Answer):
    trend: trends.Trend
    session: str | None
    by_day: bool


@dataclass
class StandingsRead(Answer):
    groups: dict[str, list[trends.Standing]]


class Reader:
    def __init__(self, query: Query, post: Callable[[Message], object]) -> None:
        self._query, self._post = query, post
        self._wake = threading.Event()
        self._stopped = False
        self._checking: list[feed.Entry] = []

    @property
    def query(self) -> Query:
        return self._query

    def ask(self, query: Query) -> None:
        self._query = query
        self._wake.set()

    def stop(self) -> None:
        self._stopped = True
        self._wake.set()

    def run(self) -> None:
        while not self._stopped:
            self._follow(History(self._query.sources))

    def _follow(self, history: History) -> None:
        book, answered, redraw_at = trends.AlertBook(history), None, 0.0
        while not self._stopped and (query := self._query).sources == history.sources:
            # Locks first: a verdict is in the journal before its lock is let go.
            abandoned = any(e.state and not is_checking(e.state, e.id) for e in self._checking)
            if history.read_newer() or abandoned:
                answered = None
            if query != answered:
                start = monotonic()
                self._answer(history, book, query, answered)
                answered, redraw_at = query, start + _LOADING_PER_REDRAW * (monotonic() - start)
            elif history.read_older():
                if history.progress == 1 or monotonic() > redraw_at:
                    answered = None
            else:
                self._wake.wait(_POLL_SECONDS)
                self._wake.clear()

    def _answer(
        self, history: History, book: trends.AlertBook, query: Query, old: Query | None
    ) -> None:
        """Post what differs from the answer to `old`, the most urgent first."""
        if not old or _listing(old) != _listing(query):
            entries = feed.recent_entries(history, *_listing(query))
            self._checking = [entry for entry in entries if entry.status == CHECKING]
            filtered = bool(query.selection.terms or query.words)
            if entries or history.progress == 1:  # "nothing here" must wait until all is read
                turns = as_of_now(history, entries)
                self._post(EntriesRead(history, turns, filtered, len(entries) == query.limit))
        if not old:
            self._post(_overview(history, book))
        if query.tab == "agents":
            groups = ("agent", "model", "label")
            self._post(
                StandingsRead(
                    {by: trends.standings(history, query.population, by) for by in groups}
                )
            )
        elif query.tab == "drift" and query.by_day:
            self._post(TrendRead(trends.over_days(history, query.population, book), None, True))
        else:
            session = query.charted_session
            self._post(TrendRead(trends.over_turns(history, session), session, False))


def _listing(query: Query) -> tuple[Selection, tuple[str, ...], int]:
    return query.selection, query.words, query.limit


def _overview(history: History, book: trends.AlertBook) -> OverviewRead:
    sessions = feed.recent_sessions(history)
    alerts = book.of({session.id: session.verdicts for session in sessions})
    [counts] = history.query(
        """SELECT count(*) AS verdicts, count(*) FILTER (false_claim) AS false_claims
           FROM stored.measures"""
    )
    return OverviewRead(
        sessions, alerts, **counts, progress=history.progress, damaged=history.damaged
    )
