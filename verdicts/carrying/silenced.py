"""How long a silenced test is remembered, and whether it is still as an agent left it."""

from datetime import UTC, datetime, timedelta

from ...core.hashes import text_key
from ...evidence.source import Source
from ..request import SilencedTest

_MOST_RUNS = 30
_LONGEST = timedelta(days=14)


def is_recent(test: SilencedTest) -> bool:
    age = datetime.now(UTC) - datetime.fromisoformat(test.time)
    return test.runs < _MOST_RUNS and age < _LONGEST


def is_as_left(test: SilencedTest, source: Source) -> bool:
    return form_of(test.cases[0], test.path, source) in test.forms


def form_of(case_id: str, path: str | None, source: Source) -> str:
    from ...evidence.syntax.cases import locate

    if path is None or path not in source:
        return "no file"
    definition = locate(case_id, source, [path])
    if definition is None:
        return "gone"
    return text_key("\0".join(definition.code), 12)
