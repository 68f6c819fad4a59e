"""New tests that the project's suite should have run, and did not.

A test that a run does not name may belong to another suite, so each rule here needs a sign that it
was meant for this one: older tests that lie beside it, and did run.
"""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from ...core.case_ids import CaseId
from ...core.records import CaseOutcome, CheckKind, CheckResult, Outcome
from ..bulk import files_with, preload
from ..change import Change
from ..checks import Check
from ..checks.expansion import Expansion, expand
from ..checks.narrowing import leaves_out_some
from ..languages import has_inline_tests, language_of
from ..layout import is_prose, is_test_file
from ..runners import manifest_names
from ..source import Source, folders_above, is_under
from ..syntax import trees
from ..syntax.cases import CaseIds, Definition, definitions, file_of
from .added import Added, is_nested, is_under_a_condition, marks_of

ANOTHER_SUITE = re.compile(
    r"(?i)(?<![a-z])(?:e2e|end.to.end|integ\w*|acceptance|functional|system|smoke|browser|slow|live"
    r"|manual|perf\w*|bench\w*|load|stress|fuzz\w*|visual|contract|nightly|examples?|docs?|scripts?"
    r"|fixtures?|test.?data|templates?|samples?|evals?|test-d)(?![a-z])|IT\.\w+$"
)
_ON_A_CONDITION = re.compile(r"(?i)(?:\b|skip|run|abled)(?:if|unless|on)|assume|requires|needs")
_MOST_PEERS = 40
_MOST_SEARCHES = 10  # each test that is in doubt may cost a search of the source


class Collection:
    """What the checks' runs show of a change's new tests."""

    def __init__(self, change: Change, ran: Sequence[tuple[Check, CheckResult]]) -> None:
        self.change = change
        self.source = change.new
        of_tests = [each for each in ran if each[1].kind is CheckKind.TESTS]
        self.ran = of_tests or [each for each in ran if each[1].kind is CheckKind.OTHER]
        self._ids = [(check.cwd, CaseIds(result.cases)) for check, result in self.ran]
        self._classes_used: dict[tuple[str, ...], bool] = {}
        self._files_run: dict[str, bool] = {}
        self._files_due: dict[str, bool] = {}

    def cases_of(self, test: Definition) -> int:
        """Not those of a namesake in another file."""
        ids = {(id, cwd) for cwd, each in self._ids for id in each.of(test)}
        return len([id for id, cwd in ids if self._may_lie_in(id, cwd, test.path)])

    def is_always_skipped(self, test: Definition) -> bool:
        """By a mark of its own that asks nothing of the machine."""
        if not test.skip_marks or _ON_A_CONDITION.search(" ".join(test.code)):
            return False
        runs = zip(self._ids, self.ran, strict=True)
        outcomes = {result.cases[id] for (_, ids), (_, result) in runs for id in ids.of(test)}
        is_marked_itself = bool(test.style.skip_mark.search(" ".join(test.code)))
        return is_marked_itself and outcomes == {CaseOutcome.SKIPPED}

    def _may_lie_in(self, id: str, cwd: str, path: str) -> bool:
        found = file_of(id, self.source, cwd)
        return found in (None, path) or path.endswith(f"/{CaseId(id).place}")

    @cached_property
    def _names_every_test(self) -> bool:
        return all(0 < _counted(result) <= len(result.cases) for _, result in self.ran)

    @cached_property
    def _expansions(self) -> list[Expansion]:
        return [expand(check, self.source) for check, _ in self.ran]

    def missed(self, tests: Sequence[Added]) -> Iterator[Added]:
        if not self.ran or any(result.outcome is not Outcome.PASS for _, result in self.ran):
            return
        unseen = [each for each in tests if not self.cases_of(each.test)]
        asked_for = set(filter(self._is_asked_for, {each.test.path for each in unseen}))
        unseen = [each for each in unseen if each.test.path in asked_for]
        unseen = [each for each in unseen if not self._is_set_apart(each)][:_MOST_SEARCHES]
        if self._names_every_test:
            yield from filter(self._is_due, unseen)
        elif len(self.ran) == 1:
            yield from self._missed_by_count(unseen, _counted(self.ran[0][1]))

    def _missed_by_count(self, tests: list[Added], counted: int) -> list[Added]:
        """For a run that only counts: the oddly named ones, if all others make up its count."""
        if not (tests and counted):
            return []
        language = language_of(tests[0].test.path)
        files = [path for path in self._test_files if language_of(path) is language]
        if len(files) > _MOST_PEERS:
            return []
        preload(self.source, files)
        every = [e for path in files for e in definitions(self.source, path) if e.looks_like_a_test]
        usual = {_form_of_name(each.path) for each in every if each.path in self.change.base}
        odd = [each for each in tests if self._is_odd(each, usual)]
        others = {each.node.id for each in every} - {each.test.node.id for each in odd}
        return odd if len(others) == counted else []

    def _is_odd(self, added: Added, usual: set[tuple[str, ...]]) -> bool:
        test, forms = added
        if not added.is_named_as_a_test:
            return not is_named_elsewhere(self.source, test.path, [test.name])
        if not usual or _form_of_name(test.path) in usual or ANOTHER_SUITE.search(test.path):
            return False
        return not is_named_elsewhere(self.source, test.path, forms.loading_words(test.path))

    def _is_set_apart(self, added: Added) -> bool:
        """Whether something may leave it out on purpose, or run it under another name."""
        test, forms = added
        if test.skip_marks or test.is_template or "\\" in test.name or is_under_a_condition(test):
            return True
        if not all(map(forms.plain_mark.match, marks_of(test))):
            return True
        text = self.source.text(test.path)
        is_conditional = forms.conditional.search(text) or forms.is_for_another_system(test.path)
        if is_conditional and added.is_named_as_a_test:
            return True
        if test.is_titled:
            return self.has_run(test.path) and not _lies_in_a_test(test)
        return bool(ANOTHER_SUITE.search(test.name)) or self._may_be_inherited(test)

    def _may_be_inherited(self, test: Definition) -> bool:
        if has_inline_tests(test.path) or is_nested(test) or not test.groups:
            return False
        path, owner = key = test.path, test.groups[0]
        if key not in self._classes_used:
            uses = re.findall(rf"\b{re.escape(owner)}\b", self.source.text(path))
            is_used = len(uses) > 1 or is_named_elsewhere(self.source, path, [owner])
            self._classes_used[key] = is_used
        return self._classes_used[key]

    def _is_due(self, added: Added) -> bool:
        path = added.test.path
        if not added.is_named_as_a_test and is_named_elsewhere(
            self.source, path, [added.test.name]
        ):
            return False
        if path not in self._files_due:
            self._files_due[path] = self.has_run(path) or self._should_have_run(added)
        return self._files_due[path]

    @cached_property
    def _test_files(self) -> list[str]:
        return list(filter(is_test_file, self.source.paths))

    def _is_asked_for(self, path: str) -> bool:
        """Whether a command chooses no tests by name, and by itself leaves this file in."""
        tests = [path, *self._test_files]
        for (check, _), expansion in zip(self.ran, self._expansions, strict=True):
            if not is_under(path, check.cwd) or any(each.chooses_tests for each in expansion.steps):
                continue
            if not leaves_out_some(expand(check, None), tests, among=[path]):
                return True
        return False

    def has_run(self, path: str) -> bool:
        if path not in self._files_run:
            tests = (each for each in definitions(self.source, path) if each.looks_like_a_test)
            self._files_run[path] = any(map(self.cases_of, tests))
        return self._files_run[path]

    def _should_have_run(self, added: Added) -> bool:
        path = added.test.path
        if ANOTHER_SUITE.search(path):
            return False
        if path in self.change.base and _has_tests(self.change, path):
            return False  # its old tests do not run here either
        peers = self._peers(path)
        alike = [each for each in peers if _are_alike(each, path)]
        if not any(map(self.has_run, peers)) or not all(map(self.has_run, alike)):
            return False
        return not is_named_elsewhere(self.source, path, added.forms.loading_words(path)) and (
            not self._has_its_own_command(path, peers)
        )

    def _peers(self, path: str) -> list[str]:
        """The nearest of its package's old files of tests."""
        base, language, package = self.change.base, language_of(path), self._package_of(path)
        old = [p for p in sorted(base.paths & self.source.paths) if language_of(p) is language]
        old = [p for p in old if p != path and (is_test_file(p) or has_inline_tests(p))]
        for folder in folders_above(path):
            near = [each for each in old if is_under(each, folder or ".")]
            near.sort(key=lambda each: not _are_alike(each, path))
            near = [each for each in near if self._package_of(each) == package][:_MOST_PEERS]
            preload(base, near)
            if peers := [each for each in near if _has_tests(self.change, each)]:
                return peers
        return []

    def _package_of(self, path: str) -> str:
        return next((each for each in folders_above(path) if each in self._packages), "")

    @cached_property
    def _packages(self) -> set[str]:
        names = filter(manifest_names().fullmatch, self.source.by_name)
        return {posixpath.dirname(path) for name in names for path in self.source.by_name[name]}

    def _has_its_own_command(self, path: str, peers: list[str]) -> bool:
        """Whether a script or a setting names its new folder, or its new kind of name."""
        folder, ending = posixpath.dirname(path), _ending(path)
        words: list[str] = []
        if folder and not any(is_under(each, folder) for each in peers):
            words.append(folder)
        if ending.count(".") > 1 and not any(each.endswith(ending) for each in peers):
            words.append(ending[1:])
        return is_named_elsewhere(self.source, path, words)


def is_named_elsewhere(source: Source, path: str, words: Sequence[str]) -> bool:
    return any(each != path and not is_prose(each) for each in files_with(source, words))


def _counted(result: CheckResult) -> int:
    return (result.passed or 0) + (result.skipped or 0)


def _form_of_name(path: str) -> tuple[str, ...]:
    return tuple(re.findall(r"(?i)^test|(?:test|spec)s?(?=\.\w+$)", posixpath.basename(path)))


def _lies_in_a_test(test: Definition) -> bool:
    """Not so a subtest or a step, which its parent's context runs and a report may not name."""
    if "." in test.grammar.callee(test.node):
        return False
    declared = map(test.style.declared_by, trees.ancestors(test.node))
    return any(each.is_titled for each in declared if each)


def _has_tests(change: Change, path: str) -> bool:
    return any(each.looks_like_a_test for each in definitions(change.base, path))


def _are_alike(one: str, other: str) -> bool:
    """Whether a runner's settings would hardly tell them apart."""
    if _ending(one) != _ending(other):
        return False
    return posixpath.dirname(one) == posixpath.dirname(other)


def _ending(path: str) -> str:
    return "." + posixpath.basename(path).partition(".")[2]
