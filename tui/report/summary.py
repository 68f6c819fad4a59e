"""What a report says about a stretch of history, whichever form it takes."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta

from ...core.errors import HoldsupError
from ...core.records import Verdict
from ...history.database import History
from ...history.decoding import read_verdict
from ...history.lookup import latest_record
from ...history.selection import Selection
from ...history.signals import verified_by_us
from ...history.stats import Rate
from ...history.trends import AlertBook, Standing, Trend, over_days, over_turns, standings

_GROUPS = ("agent", "model", "label")
_DAYS = 60
_LATEST = 50
_FALSE_CLAIMS = 20
_MOST_COMMON = 10


@dataclass(frozen=True)
class Summary:
    name: str
    selection: Selection
    first: datetime  # UTC
    last: datetime
    statuses: Counter[str]
    false_claims: Rate
    days: dict[date, Counter[str]]  # statuses on each of the last local days, empty ones too
    trend: Trend
    by_turn: bool  # the trend follows verdicts, not days
    standings: dict[str, list[Standing]]  # by agent, model and label, where any is named
    broken_tests: dict[str, int]  # in how many verdicts each was a new failure
    rules: dict[str, int]  # in how many verdicts each held one back
    latest: list[Verdict]  # newest first, like the next
    refuted: list[Verdict]
    heading: Verdict  # the latest; without filters, this worktree's latest


def summarise(history: History, selection: Selection) -> Summary:
    where, parameters = verified_by_us(selection)
    [whole] = history.query(
        f"""SELECT min(time) AS first, max(time) AS last, count(*) AS verdicts,
                count(claimed_falsely) AS claims, count(*) FILTER (claimed_falsely) AS refuted,
                count(session) AS in_sessions,
                CASE WHEN min(session) = max(session) THEN min(session) END AS session
            FROM stored.measures WHERE {where}""",
        parameters,
    )
    if not whole["verdicts"]:
        cause = f"that matches {selection}" if selection.terms else "to report on"
        raise HoldsupError(f"{history.sources.name} has no verdict {cause}. See `holdsup log`.")

    def commonest(what: str, source: str, condition: str) -> dict[str, int]:
        rows = history.query(
            f"""SELECT {what} AS name, count(DISTINCT id) AS verdicts
                FROM (SELECT id, unnest({source}) AS item FROM stored.verdicts WHERE {where})
                WHERE {condition} AND {what} IS NOT NULL
                GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT {_MOST_COMMON}""",
            parameters,
        )
        return {row["name"]: row["verdicts"] for row in rows}

    days = _days(history, selection)
    # One session, or one day without any, is charted by turn: if those turns are all of it.
    one_day = len(days) == 1 and not whole["in_sessions"] and not selection.terms
    turns = over_turns(history, whole["session"]) if whole["session"] or one_day else None
    if turns and len(turns.labels) != whole["verdicts"]:
        turns = None
    groups = {group: standings(history, selection, group) for group in _GROUPS}
    latest = _newest(history, selection, _LATEST)
    return Summary(
        history.sources.name,
        selection,
        whole["first"],
        whole["last"],
        statuses=sum(days.values(), Counter[str]()),
        false_claims=Rate(whole["refuted"], whole["claims"]),
        days=_last_days(days),
        trend=turns or over_days(history, selection, AlertBook(history)),
        by_turn=turns is not None,
        standings={key: rows for key, rows in groups.items() if any(row.name for row in rows)},
        broken_tests=commonest(
            "item.id",
            "flatten([c.failures FOR c IN checks IF c.kind = 'tests'])",
            "item.age = 'new'",
        ),
        rules=commonest("item.rule", "findings", "item.severity <> 'note'"),
        latest=latest,
        refuted=_newest(history, replace(selection, false_claim=True), _FALSE_CLAIMS),
        heading=(None if selection.terms else _latest_here(history)) or latest[0],
    )


def _latest_here(history: History) -> Verdict | None:
    """A report is pasted into a branch's pull request, so another worktree must not head it."""
    here = history.sources.project
    record = here and latest_record(here.state, "verdict")
    return read_verdict(record.data) if record else None


def _days(history: History, selection: Selection) -> dict[date, Counter[str]]:
    where, parameters = verified_by_us(selection)
    days: dict[date, Counter[str]] = {}
    for row in history.query(
        f"""SELECT (time + $offset)::DATE AS day, status, count(*) AS verdicts
            FROM stored.verdicts WHERE {where} GROUP BY 1, 2""",
        parameters | {"offset": datetime.now().astimezone().utcoffset()},
    ):
        days.setdefault(row["day"], Counter())[row["status"]] = row["verdicts"]
    return days


def _last_days(days: dict[date, Counter[str]]) -> dict[date, Counter[str]]:
    count = min(_DAYS, (max(days) - min(days)).days + 1)
    shown = (max(days) - timedelta(back) for back in reversed(range(count)))
    return {day: days.get(day, Counter()) for day in shown}


def _newest(history: History, selection: Selection, count: int) -> list[Verdict]:
    where, parameters = verified_by_us(selection)
    if selection.false_claim:
        where += " AND NOT stored.is_early_import(origin, holdsup_version)"
        where += " AND id NOT IN (FROM stored.repeats)"
    rows = history.query(
        f"""SELECT * EXCLUDE (source, seq) FROM stored.verdicts WHERE {where}
            ORDER BY time DESC, seq DESC LIMIT {count:d}""",
        parameters,
    )
    return [read_verdict(row) for row in rows]
