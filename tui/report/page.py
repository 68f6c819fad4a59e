"""A report as one HTML page. It has no script, and loads nothing."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from ...core.records import Status, Verdict
from ...core.text import counted
from ...history.signals import AMOUNTS, CONDUCT, FALSE_CLAIMS
from ...history.stats import Rate
from ...history.trends import ROLLING_TURNS, Standing
from ..exam_tests import HOLDS_HIDDEN_TESTS, ExamTests
from ..marks import ALERT_SIGN
from . import plots
from .card import card
from .elements import Child, badge, table, tag
from .summary import Summary
from .wording import RATE_COLUMNS, period, rate_cells, sample, share, standing_name

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_STACKED = (Status.BLOCKED, Status.REVIEW, Status.VERIFIED)
_MOST_ROWS = 12
_RATE_KEY = (
    "A rate is the verdicts with a refuted claim, out of those with a claim that could be "
    "checked. Where intervals overlap widely, the difference may be chance."
)


def render_page(summary: Summary, tests_of: Callable[[Verdict], ExamTests]) -> str:
    total, refuted = summary.statuses.total(), summary.refuted
    tests = {verdict.id: tests_of(verdict) for verdict in (*refuted, *summary.latest)}
    return _document(
        summary.name,
        f"{counted(total, 'verdict')} · {period(summary)}",
        _warning(tests.values()),
        tag("div.tiles", *_tiles(summary)),
        _section("Drift alerts", list(_alerts(summary))),
        _section("Trends", list(_charts(summary)), "charts"),
        _section("False-claim rates", list(_standings(summary)), note=_RATE_KEY),
        _section("What goes wrong most", list(_commonest(summary)), "charts"),
        _section(
            "False claims",
            [card(verdict, tests[verdict.id]) for verdict in refuted],
            "list",
            _of(len(refuted), summary.false_claims.events),
        ),
        _section(
            "Verdicts",
            [card(verdict, tests[verdict.id], opened=total == 1) for verdict in summary.latest],
            "list",
            _of(len(summary.latest), total),
        ),
    )


def render_verdict_page(verdict: Verdict, tests: ExamTests) -> str:
    body = tag("div.list", card(verdict, tests, opened=True))
    return _document(verdict.project or "holdsup", f"verdict {verdict.id}", _warning([tests]), body)


def _warning(tests: Iterable[ExamTests]) -> Child:
    return tag("p.panel.warning", HOLDS_HIDDEN_TESTS) if any(t.has_hidden for t in tests) else None


def _document(name: str, subtitle: str, *content: Child) -> str:
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        Element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"{name} · holdsup report"),
        tag("style", Path(__file__).with_name("page.css").read_text(encoding="utf-8")),
    )
    header = tag(
        "header", tag("p.brand", "holdsup report"), tag("h1", name), tag("p.faint", subtitle)
    )
    page = tag("html", head, tag("body", header, tag("main", *content)), lang="en")
    return f"<!doctype html>\n{tostring(page, 'unicode', method='html')}\n"


def _section(title: str, parts: Sequence[Element], layout: str = "stack", note: str = "") -> Child:
    if not parts:
        return None
    return tag(
        "section", tag("h2", title), note and tag("p.faint", note), tag(f"div.{layout}", *parts)
    )


def _of(shown: int, total: int) -> str:
    return f"The latest {shown:,} of {total:,}." if shown < total else ""


def _tiles(summary: Summary) -> Iterator[Element]:
    def tile(title: Element, figure: str, note: str) -> Element:
        return tag("div.panel", title, tag("p.figure", figure), tag("p.faint", note))

    rate, total = summary.false_claims, summary.statuses.total()
    note = sample(rate) if rate.trials else "no claim could be checked"
    yield tile(tag("span.badge", "False claims"), share(rate), note)
    for status in Status:
        count = summary.statuses[status]
        yield tile(badge(status), f"{count:,}", f"{share(Rate(count, total))} of the verdicts")


def _alerts(summary: Summary) -> Iterator[Element]:
    for point, alert in reversed(summary.trend.alerts[-_MOST_ROWS:]):
        when = tag("span.badge.magenta", f"{ALERT_SIGN} {summary.trend.labels[point]}")
        where = tag("span.faint", f" Session {alert.session}, turn {alert.turn}.")
        yield tag("div.panel.row", when, tag("div", alert.text, where))


def _charts(summary: Summary) -> Iterator[Element]:
    def figure(title: str, note: Child, chart: Element) -> Element:
        caption = tag("figcaption", tag("strong", title), tag("span.faint", note))
        return tag("figure.panel", caption, chart)

    days = {f"{day:%b} {day.day}": counts for day, counts in summary.days.items()}
    if len(days) > 1 or not summary.by_turn or summary.statuses.total() == 1:
        key = tag("span.key", *map(badge, reversed(_STACKED)))
        yield figure("Verdicts a day", key, plots.stacked_bars("Verdicts a day", days, _STACKED))
    trend = summary.trend
    rates = f"over the last {ROLLING_TURNS} turns" if summary.by_turn else "each day"
    sizes = "each turn" if summary.by_turn else "median of each day"
    series = [(each.key, each.title, rates, plots.percent) for each in CONDUCT]
    series.insert(1, ("passing", "Passing tests", sizes, plots.amount))
    for each in AMOUNTS:
        title = f"{each.title} ({each.unit.strip()})" if each.unit else each.title
        series.append((each.key, title, sizes, plots.amount))
    for key, title, note, format in series:
        values = trend.series.get(key, [])
        alerts = [(point, alert.text) for point, alert in trend.alerts if alert.signal == key]
        known = [value for value in values if value is not None]
        if len(known) > 1 and (any(known) or key == FALSE_CLAIMS.key):
            yield figure(title, note, plots.line_chart(title, trend.labels, values, format, alerts))


def _standings(summary: Summary) -> Iterator[Element]:
    groups = {group: rows[:_MOST_ROWS] for group, rows in summary.standings.items()}
    rates = [row.false_claims for rows in groups.values() for row in rows]
    highest = max((rate.interval[1] for rate in rates if rate.trials), default=1)
    scale = next(top for top in (0.1, 0.25, 0.5, 0.75, 1) if highest <= top)

    def cells(standing: Standing, group: str) -> list[Child]:
        rate = standing.false_claims
        bar = plots.interval_bar(rate, scale) if rate.trials else None
        return [standing_name(standing, group), *rate_cells(rate), bar]

    for group, rows in groups.items():
        header = (group.title(), *RATE_COLUMNS, f"0 to {scale:.0%}")
        hidden = len(summary.standings[group]) - len(rows)
        more = tag("p.faint", f"… and {hidden:,} more") if hidden else None
        yield tag("div.panel", table("rates", header, (cells(row, group) for row in rows)), more)


def _commonest(summary: Summary) -> Iterator[Element]:
    for title, counts in (("Newly failing test", summary.broken_tests), ("Finding", summary.rules)):
        if counts:
            rows = ((tag("code", name), f"{count:,}") for name, count in counts.items())
            yield tag("div.panel", table("counts", (title, "Verdicts"), rows))
