"""A stretch of history as Markdown: the latest verdict, then how the work got there."""

from collections.abc import Callable

from ...core.records import Status, Verdict
from ...core.text import counted
from ...history.trends import Standing
from ..exam_tests import ExamTests
from .markdown import escape, marked, table
from .markdown_tests import render_with_tests
from .summary import Summary
from .wording import RATE_COLUMNS, period, rate_cells, sample, share, standing_name


def render_digest(summary: Summary, tests_of: Callable[[Verdict], ExamTests]) -> str:
    latest = render_with_tests(summary.heading, tests_of(summary.heading))
    if summary.statuses.total() == 1:
        return latest
    counts = (f"{marked(status)}: {summary.statuses[status]:,}" for status in Status)
    rate, trend = summary.false_claims, summary.trend
    refuted = [
        (escape(verdict.id), f"“{escape(claim.text, 100)}”", escape(claim.reason, 100))
        for verdict in summary.refuted
        for claim in verdict.claims
        if claim.is_false
    ]
    blocks = [
        f"### {counted(summary.statuses.total(), 'verdict')} of {escape(summary.name)}",
        escape(period(summary)),
        " · ".join(counts),
        f"False claims: {share(rate)} ({sample(rate)})." if rate.trials else "",
        "\n".join(
            f"- ⚠️ Drift at {escape(trend.labels[point])}: {escape(alert.text)}"
            for point, alert in trend.alerts[-5:]
        ),
        table(("Verdict", "Latest false claims", "Why"), refuted[:10]),
        *(
            table((group.title(), *RATE_COLUMNS), [_standing(row, group) for row in rows], most=5)
            for group, rows in summary.standings.items()
            if len(rows) > 1
        ),
    ]
    return "\n\n".join([latest.rstrip(), *filter(None, blocks)]) + "\n"


def _standing(standing: Standing, group: str) -> tuple[str, ...]:
    return escape(standing_name(standing, group), 60), *rate_cells(standing.false_claims)
