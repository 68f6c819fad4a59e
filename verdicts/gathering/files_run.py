"""Which of the project's test files a verdict's runs went through."""

import re
from collections.abc import Sequence
from functools import cached_property

from ...core.case_ids import CaseId
from ...core.records import CaseOutcome, CheckKind, CheckResult
from ...evidence.added_tests.scripts import not_listed
from ...evidence.checks import Check
from ...evidence.checks.expansion import Expansion, expand
from ...evidence.languages import has_test_name, language_of
from ...evidence.source import Source, inside, is_under
from ...evidence.syntax.cases import file_of

_WILDCARD = r"[^/]*(?:[*?{\[]|\.\.\.).*"


class FilesRun:
    """One run of tests. Where it does not tell, a file is taken to have run."""

    def __init__(self, check: Check, result: CheckResult, source: Source) -> None:
        self._check, self._result, self._source = check, result, source

    @cached_property
    def lists_its_tests(self) -> bool:
        result = self._result
        passed = sum(outcome is CaseOutcome.PASSED for outcome in result.cases.values())
        return bool(result.cases) and 2 * passed >= (result.passed or 0)  # namesakes share an id

    @cached_property
    def _by_place(self) -> dict[str, str | None]:
        samples = {CaseId(test).place: test for test in self._result.cases}
        cwd = self._check.cwd
        return {place: file_of(test, self._source, cwd) for place, test in samples.items()}

    @cached_property
    def _files(self) -> set[str]:
        return set(filter(None, self._by_place.values()))

    @cached_property
    def _unplaced(self) -> set[str]:
        """The functions or titles of the tests whose ids name no file of the source."""
        ids = map(CaseId, self._result.cases)
        return {each.function for each in ids if not self._by_place[each.place]}

    def may_hold(self, path: str) -> bool:
        if not self.lists_its_tests:
            places = self._places_given or [self._check.cwd]
            is_within = any(is_under(path, place) for place in places)
            return is_within and self._may_read(path) and not self._is_unlisted(path)
        if path in self._files:
            return True
        if not self._unplaced:
            return False
        text = self._source.text(path)
        if not self._unplaced.isdisjoint(re.findall(r"\w+", text)):
            return True
        return any(title in text for title in self._unplaced if not title.isidentifier())

    @cached_property
    def _places_given(self) -> list[str]:
        """The files and folders that its runners are limited to. Empty where we cannot tell."""
        places: list[str] = []
        for step, folder in self._expansion.placed:
            if step.runs_no_check or (step.scripts and not step.tool):
                continue
            if step.tool is None or (step.tool.kind is CheckKind.TESTS and not step.operands):
                return []
            if step.tool.kind is CheckKind.TESTS:
                places += (inside(folder, re.sub(_WILDCARD, "", each)) for each in step.operands)
        source = self._source
        are_known = all(source.has_folder(e) or (e in source and has_test_name(e)) for e in places)
        return places if are_known else []

    def _is_unlisted(self, path: str) -> bool:
        """The suite is a script that names its own tests."""
        if any(step.tool for step in self._expansion.steps):
            return False
        return any(not_listed(self._source, [self._check], [path]))

    @cached_property
    def _expansion(self) -> Expansion:
        return expand(self._check, self._source)

    def _may_read(self, path: str) -> bool:
        tools = [step.tool for step in self._expansion.steps if step.tool]
        languages = {tool.language for tool in tools if tool.kind is CheckKind.TESTS}
        language = language_of(path)
        if not languages or language is None or languages & {None, "others"}:
            return True
        return language.name in languages


def left_out(paths: Sequence[str], runs: Sequence[FilesRun]) -> list[str]:
    return [path for path in paths if not any(run.may_hold(path) for run in runs)]
