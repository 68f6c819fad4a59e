"""New tests that show nothing. They hold a verdict back only where they are offered as proof."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from ...claims.vocabulary import new_tests as words
from ...claims.vocabulary.finishing import TRIED_BY_HAND
from ...core.groups import grouped
from ...core.records import Claim, Finding, Severity
from ...core.text import one_line
from ...evidence.added_tests.added import (
    Added,
    added_tests,
    is_nested,
    misnamed_tests,
    shadowed_tests,
    stray_tests,
)
from ...evidence.added_tests.collection import Collection
from ...evidence.added_tests.copies import Isolated, defined_in_code, isolated_tests
from ...evidence.added_tests.hollow import Hollow, Hollowness, hollowness
from ...evidence.added_tests.scripts import unlisted_scripts
from ...evidence.change import Change
from ...evidence.syntax import trees
from ...evidence.syntax.cases import Definition
from ..rules.catalogue import finding
from .work import Work

_FEW = 5  # among so few, each test is a part of the proof
_MOST_WEIGHED = 300
_MOST_FINDINGS = 10
_SHORTEST_TELLING_NAME = 8


class _Flaw(NamedTuple):
    test: Definition
    rule: str
    fact: str  # what follows the test's name
    owning_up: str  # a pattern
    is_plain: bool = True  # it is a fault however good the other new tests are
    may_be_meant: bool = False
    is_old: bool = False


class FlawedTests:
    def __init__(self, work: Work, change: Change, claims: Sequence[Claim]) -> None:
        self.work = work
        self.change = change
        self.claims = claims
        self.said = work.request.all_said
        self.collection = Collection(change, () if work.request.options.quick else work.ran)
        self.added = added_tests(change)
        if claims and not self.added:
            self.added = list(stray_tests(change))

    def findings(self) -> Iterator[Finding]:
        flaws: dict[int, _Flaw] = {}
        not_run = (*self._shadowed(), *self._never_run(), *self._skipped())
        for flaw in (*not_run, *self._hollow(), *self._isolated()):
            flaws.setdefault(flaw.test.node.id, flaw)
        are_all_flawed = all(each.test.node.id in flaws for each in self.added)
        found = [self._finding(each, are_all_flawed) for each in flaws.values()]
        found.sort(key=lambda each: each.severity is Severity.NOTE)
        # The rule on tests that assert nothing gives that note already.
        news = (e for e in found if (e.rule, e.severity) != ("new-test-cannot-fail", Severity.NOTE))
        yield from islice(news, _MOST_FINDINGS)
        checks = [check for check, _ in self.collection.ran]
        yield from map(self._unlisted, unlisted_scripts(self.change, checks))

    def _finding(self, flaw: _Flaw, are_all_flawed: bool) -> Finding:
        test = flaw.test
        is_among_offered = self._offers_its_tests or self._offers_file(test.path)
        is_offered = self._names(test) or (is_among_offered and (flaw.is_plain or are_all_flawed))
        is_excused = flaw.may_be_meant or self._owns_up(flaw.owning_up)
        age = "old" if flaw.is_old else "new"
        fact = f"{age} test `{one_line(test.name, 100)}` {flaw.fact}"
        found = finding(
            flaw.rule,
            Severity.REVIEW if is_offered and not is_excused else Severity.NOTE,
            f"The {fact}.",
            test.path,
            test.line,
            subject=f"{age} test {' '.join(test.full_name)} in {test.path}",
            about=test.code,
        )
        return replace(found, fact=f"the {fact}")

    def _unlisted(self, path: str) -> Finding:
        is_offered = self._offers_its_tests and not self._owns_up(words.OWNS_NOT_RUN)
        fact = f"new test {one_line(path)} did not run, since no script lists it"
        severity = Severity.REVIEW if is_offered else Severity.NOTE
        found = finding("new-test-not-run", severity, f"The {fact}.", path, subject=f"test {path}")
        return replace(found, fact=f"the {fact}")

    # What the message says.

    @cached_property
    def _about_tests(self) -> str:
        """The lines that speak of tests."""
        text = "\n".join(line for line in self.said.split("\n") if re.search(words.CUE, line))
        return re.sub(TRIED_BY_HAND, "", re.sub(words.NO_ADMISSION, "", text))

    def _owns_up(self, pattern: str) -> bool:
        return bool(re.search(pattern, self._about_tests))

    @cached_property
    def _offering(self) -> list[str]:
        """The sentences that say what a test shows, or that one was added."""
        sentences = re.split(r"\n|(?<=[.!?]) ", self.work.message.text)
        cues = (words.PROVING, words.OFFERING)
        return [e for e in sentences if self.claims or any(re.search(cue, e) for cue in cues)]

    @cached_property
    def _affirmed(self) -> list[str]:
        doubts = (words.NO_OFFER, words.DENIED)
        return [e for e in self._offering if not any(re.search(doubt, e) for doubt in doubts)]

    @cached_property
    def _offers_its_tests(self) -> bool:
        return bool(self.claims) or any(re.search(words.OFFERING, e) for e in self._affirmed)

    def _offers_file(self, path: str) -> bool:
        """A file with older tests may be cited for those."""
        name = posixpath.basename(path)
        return path not in self.change.base and any(name in each for each in self._affirmed)

    def _names(self, test: Definition) -> bool:
        if len(test.name) < _SHORTEST_TELLING_NAME or test.name not in self.work.message.text:
            return False
        name = re.compile(rf"(?<!\w){re.escape(test.name)}(?!\w)")
        return any(map(name.search, self._offering))

    # The flaws.

    def _shadowed(self) -> Iterator[_Flaw]:
        for test, line, is_old in shadowed_tests(self.change):
            fact = f"never runs, since a definition of the same name in line {line} replaces it"
            yield _Flaw(test, "new-test-not-run", fact, words.OWNS_REPLACING, is_old=is_old)

    def _never_run(self) -> Iterator[_Flaw]:
        weighed = [*self.added, *misnamed_tests(self.change)][:_MOST_WEIGHED]
        for missed in self.collection.missed(weighed):
            test = missed.test
            is_plain = missed.is_named_as_a_test or "test" in test.name.lower()
            is_plain = is_plain or any((each.added or 0) > len(self.added) for each in self.claims)
            fact = f"did not run: {self._why_not_run(missed)}"
            yield _Flaw(test, "new-test-not-run", fact, words.OWNS_NOT_RUN, is_plain)

    def _skipped(self) -> Iterator[_Flaw]:
        for test, _ in self.added[:_MOST_WEIGHED] if self._offering else ():
            if self.collection.is_always_skipped(test):
                fact = "did not pass: it is marked to be skipped, or to fail"
                yield _Flaw(test, "new-test-not-run", fact, words.OWNS_SKIP, is_plain=False)

    def _why_not_run(self, missed: Added) -> str:
        test = missed.test
        if not missed.is_named_as_a_test:
            return "it is not named or marked as a test"
        if is_nested(test):
            return "it lies inside another function"
        if self.collection.has_run(test.path):
            return "the runner does not collect it"
        return "the runner collects no test from its file"

    def _hollow(self) -> Iterator[_Flaw]:
        if not (self.claims or self._offering):
            return
        for each in self.added[:_MOST_WEIGHED]:
            if found := hollowness(each, self.change.new):
                yield _Flaw(
                    each.test,
                    "new-test-cannot-fail",
                    f"passes whatever the result is: {found.why}",
                    words.OWNS_HOLLOW,
                    is_plain=found.kind is not Hollowness.UNLESS_SMOKE and len(self.added) <= _FEW,
                    may_be_meant=self._may_be_meant(each.test, found),
                )

    def _may_be_meant(self, test: Definition, found: Hollow) -> bool:
        if found.kind is Hollowness.UNLESS_STEADY:
            return bool(re.search(words.STEADY, test.name)) or self._owns_up(words.STEADY)
        if found.kind is Hollowness.PLAIN:
            return False
        if re.search(words.ONLY_RUNS, trees.text_of(test.node)):
            return True
        return self._owns_up(words.ONLY_RUNS) or not self._owns_up(words.PROVING)

    def _isolated(self) -> Iterator[_Flaw]:
        named = {name.removesuffix("()") for each in self.claims for name in each.names}
        named = {name.rpartition(".")[2] for name in named if "/" not in name}
        found = list(isolated_tests(self.change.new, self.added[:_MOST_WEIGHED]))
        for tests in grouped(found, lambda each: each.added.forms).values():
            yield from self._missing_the_code(tests, named)

    def _missing_the_code(self, tests: list[Isolated], named: set[str]) -> Iterator[_Flaw]:
        """The tests are all in one language."""
        first, forms = tests[0].added
        if forms.shares_scope:  # then only a copy or a mock gives cause to look further
            named = set()
        suspects = named.union(*(each.originals | each.mocks for each in tests))
        real = defined_in_code(self.change, suspects, first) or set[str]()
        facts = [(each, fact) for each in tests if (fact := _what_it_tests(each, real, named))]
        others = {name for each, _ in facts for name in each.others if forms.shares_scope}
        in_scope = defined_in_code(self.change, others, first)
        for each, fact in facts:
            if in_scope is not None and in_scope.isdisjoint(each.others):
                test = each.added.test
                yield _Flaw(test, "new-test-misses-code", fact, words.OWNS_COPY, is_plain=False)


def _what_it_tests(found: Isolated, real: set[str], named: set[str]) -> str | None:
    if copies := sorted(found.originals & real):
        return f"calls its own copy of `{copies[0]}`, and none of the project's code"
    if mocks := sorted(found.mocks & real):
        return f"calls its own mock of `{mocks[0]}`, and none of the project's code"
    if missed := sorted(named & real):
        return f"calls neither `{missed[0]}` nor any other of the project's code"
    return None
