"""An audit as plain text."""

from collections.abc import Iterator, Sequence

from ...core.records import Json
from ...core.text import counted, one_line
from .standing import Standing
from .survey import Survey


def report(survey: Survey, doubtful: Sequence[Json]) -> Iterator[str]:
    summary = survey.summary()
    turns = sum(row["turns"] for row in summary)
    claims = sum(row["claims"] for row in summary)
    yield (
        f"{counted(survey.transcripts, 'transcript')}, {counted(turns, 'turn')}, "
        f"{counted(claims, 'claim')} that a check passes. Nothing was run."
    )
    for row in summary:
        yield from _counts(row)
    if doubtful:
        yield "\nThe latest claims that the transcripts do not support"
    for row in doubtful:
        yield from _claim(row)
    yield from _passed_over(survey)


def _counts(row: Json) -> Iterator[str]:
    who = one_line(" ".join(filter(None, [row["agent"], row["model"]])), 60)
    yield f"\n{who}: {counted(row['claims'], 'claim')} in {counted(row['turns'], 'turn')}"
    for standing in Standing:
        if count := row[standing]:
            yield f"  {standing.words:16}{count:7,}{count / row['claims']:6.0%}"


def _claim(row: Json) -> Iterator[str]:
    day = one_line(str(row["time"] or ""))[:10]
    yield f'  {Standing(row["standing"]).words:17}"{one_line(row["text"], 60)}"'
    yield f"  {day:17}{one_line(row['reason'])}"
    yield f"  {'':17}turn {row['turn']} of {one_line(row['transcript'], 400)}"


def _passed_over(survey: Survey) -> Iterator[str]:
    if survey.unknown_rows or survey.unreadable_rows:
        unknown = counted(survey.unknown_rows, "row")
        torn = f"{survey.unreadable_rows:,}"
        yield f"\nPassed over: {unknown} of an unknown kind, and {torn} torn or unreadable."
    for unread in survey.unread:
        yield f"Could not read {one_line(unread, 400)}"
