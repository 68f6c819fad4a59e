"""Tell which test a runner's report is about."""

import re
from collections import Counter
from collections.abc import Sequence

from ...core.groups import grouped
from ..languages import has_test_name
from .finding import Found
from .reports import Report, State
from .style import Label


class Matcher:
    """For one run, since tests with the same title are told apart by their order."""

    def __init__(self, tests: Sequence[Found]) -> None:
        self._tests = tests
        self._by_path = grouped(tests, lambda each: each.question.path)
        self._in_helpers = [each for each in tests if not has_test_name(each.question.path)]
        self._seen: Counter[tuple[str, tuple[str, ...], bool]] = Counter()

    def test_of(self, report: Report) -> Found | None:
        if not report.path:
            return None
        in_file = self._by_path.get(report.path, [])
        if not report.names:
            return next((each for each in in_file if report.line in each.lines), None)
        # The last names may be those of subtests or cases, which count as their test.
        chains = [report.names[:end] for end in range(len(report.names), 0, -1)]
        ways = (
            (in_file, _has_all_labels),
            (in_file, _has_own_label),
            (self._in_helpers, _has_own_label),
        )
        for tests, fits in ways:
            for names in chains:
                if fitting := [each for each in tests if fits(each, names)]:
                    return self._likeliest(fitting, report)
        return None

    def inside(self, report: Report) -> list[Found]:
        """The tests of the file or the group that a report is about."""
        depth = len(report.names)
        return [
            each
            for each in self._tests
            if each.question.path == report.path
            and len(each.labels) > depth
            and all(map(_fits, each.labels, report.names))
        ]

    def _likeliest(self, tests: list[Found], report: Report) -> Found:
        tests = [each for each in tests if report.line in each.lines] or tests
        tests = [each for each in tests if each.labels[-1].text in report.names] or tests
        key = report.path, report.names, report.state is State.STARTED
        at = self._seen[key]
        if report.state not in (State.PLANNED, State.LEFT):
            self._seen[key] += 1
        return tests[at % len(tests)]


def _has_all_labels(test: Found, names: Sequence[str]) -> bool:
    return len(test.labels) == len(names) and all(map(_fits, test.labels, names))


def _has_own_label(test: Found, names: Sequence[str]) -> bool:
    """As where a helper declares tests for the group that calls it."""
    own = test.labels[-1]
    return bool(own.text) and _fits(own, names[-1])


def _fits(label: Label, name: str) -> bool:
    return any(re.fullmatch(label.pattern, each, re.DOTALL) for each in (name, name.strip()))
