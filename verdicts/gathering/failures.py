"""Small questions about a check's failures."""

import re
from collections.abc import Container
from dataclasses import replace

from ...core.records import Age, CheckKind, CheckResult, Failure

_POSITION = re.compile(r"(?<=\S):\d+(?::\d+)?(?=:)|\bline \d+")


def identity(result: CheckResult, failure: Failure) -> str:
    """What stays the same about a failure when lines move."""
    return failure.id if result.kind is CheckKind.TESTS else _POSITION.sub("", failure.id)


def with_age(result: CheckResult, ids: Container[str], age: Age) -> CheckResult:
    failures = (replace(each, age=age) if each.id in ids else each for each in result.failures)
    return replace(result, failures=tuple(failures))
