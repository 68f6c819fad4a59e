"""Run the tests that a message vouches for by name, where the usual checks left them out.

A name only picks among the base's own scripts and test files. No word of a message is ever run.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from ...claims.suites import suite_pattern
from ...claims.vocabulary.runs import IN_A_BROWSER
from ...core.case_ids import CaseId, named_among
from ...core.commands import Step, read_command
from ...core.launchers import is_part_script, kind_of_script, may_be_a_check, names_only_a_suite
from ...core.records import Age, CheckKind, Claim, ClaimKind, Outcome
from ...core.text import listing, one_line
from ...core.tools import stands_for, tool_named
from ...evidence.bulk import preload
from ...evidence.checks import Check
from ...evidence.checks.expansion import expand
from ...evidence.checks.narrowing import is_narrowed
from ...evidence.detection import detect_checks
from ...evidence.detection.offers import NOT_THE_SUITE, Offer
from ...evidence.detection.suites import Suites, as_check, may_run_file, names_a_place_of
from ...evidence.languages import has_test_name
from ...evidence.source import Source, is_under
from ..facts import Answer, Facts
from ..judge.reasons import unchecked_claim
from .checking import Checking
from .files_run import FilesRun, left_out
from .runs import Runs
from .selection import runs_a_tool_of

_A_TESTS_NAME = r"test_\w+|Test[A-Z_]\w*"
_MOST_CHECKS = 8  # for one verdict
_MOST_CLAIMS = 50

# A check to run, or why there is none.
_Need = Check | str


class NamedSuites:
    def __init__(
        self, runs: Runs, facts: Facts, base: Source, source: Source, checking: Checking
    ) -> None:
        self._runs, self._facts, self._root = runs, facts, runs.request.project.root
        self._is_clean = runs.request.confinement.clean
        self._base, self._source = base, source
        results = facts.test_checks
        # By name, since a result is amended after its run.
        names = {result.name for result in results}
        ran = [(check, result) for check, result in checking.ran if result.name in names]
        self._usual = [check for check, _ in ran]
        self._suites = Suites(base, source, self._root, self._usual)
        self._ids = [test for result in results for test in result.cases]
        self._files_run = [FilesRun(*each, source) for each in ran]
        self._checking = checking
        self._extra: list[Check] = []
        self._meant_for: dict[Check, Sequence[str]] = {}  # the files that a check is to run

    def answer(self, claims: Sequence[Claim], run: Callable[[Check], object]) -> None:
        """What ran for each claim, and what could not, goes into the facts."""
        answers: dict[object, Answer] = {}
        for claim in claims:
            parts = self._facts.parsed.runs.parts_of(claim)
            key = claim.kind, parts, claim.tools
            if key not in answers and (any(parts) or claim.tools):
                is_too_many = len(answers) >= _MOST_CLAIMS
                needs = ["too many tests are named"] if is_too_many else self._needs_of(claim)
                answers[key] = self._meet(list(dict.fromkeys(needs)), run)
            if answer := answers.get(key):
                self._facts.answers[claim] = answer
                self._facts.partial |= bool(answer.lack)
                if answer.lack and claim.kind is ClaimKind.COMMAND:
                    self._facts.doubts.append(
                        unchecked_claim(replace(claim, reason=answer.lack)).text
                    )

    def _meet(self, needs: Sequence[_Need], run: Callable[[Check], object]) -> Answer:
        lacks = [need for need in needs if isinstance(need, str)]
        names: list[str] = []
        for check in (need for need in needs if isinstance(need, Check)):
            if check not in self._extra:
                if len(self._extra) >= _MOST_CHECKS:
                    lacks.append(f"{check.name} did not run, since too many suites are named")
                    continue
                self._extra.append(check)
                run(check)
                self._excuse_old_failures(check)
            names.append(check.name)
            ran = [FilesRun(*each, self._source) for each in self._checking.ran if each[0] == check]
            paths = self._meant_for.get(check, ())
            if paths and left_out(paths, ran) == paths:
                lacks.append(f"{listing(paths)} did not run here")
        return Answer(tuple(names), lacks[0] if lacks else "")

    def _excuse_old_failures(self, check: Check) -> None:
        """A suite that is kept apart often needs a server or a variable, which the agent had."""
        facts = self._facts
        for at, result in enumerate(facts.checks):
            if result.name != check.name or result.outcome is not Outcome.FAIL:
                continue
            if any(each.age is Age.NEW for each in result.failures) or self._passed_before(check):
                continue
            detail = "it fails, but the cause may be something missing here, not this change"
            facts.checks[at] = replace(result, outcome=Outcome.AMBIGUOUS, detail=detail)
            facts.tolerated.discard(result.name)

    def _passed_before(self, check: Check) -> bool:
        results = self._runs.for_comparison(check, self._base, "the code before the change", ())
        return all(result.outcome is Outcome.PASS for result in results)

    def _needs_of(self, claim: Claim) -> Iterator[_Need]:
        parts = self._facts.parsed.runs.parts_of(claim)
        for command in parts.commands:
            for step in read_command(command).steps:
                yield from self._for_step(step, claim)
        if claim.kind is not ClaimKind.TESTS:
            return
        yield from self._for_runner(claim)
        for name in parts.names:
            yield from self._for_name(name)
        for word in parts.suites:
            yield from self._for_suite(word, is_sure=True)
        for word in parts.topics:
            yield from self._for_suite(word, is_sure=False)

    def _for_step(self, step: Step, claim: Claim) -> Iterator[_Need]:
        if step.tool:
            yield from self._for_options(step)
            return
        usual = {name for each in self._suites.usual_steps() for name in each.scripts}
        for name in (each for each in step.scripts if each not in usual):
            kind = kind_of_script(name)
            if kind not in (CheckKind.TESTS, None):
                continue
            offers = list(self._suites.scripts(name.__eq__))
            if any(map(self._has_run, offers)) or (_is_general(name) and self._ran_them_all):
                continue
            if offers:
                yield self._script(_meant_by(claim, offers))
            elif not _is_general(name) and (kind or names_only_a_suite(name)):
                yield (
                    f"{one_line(name, 60)} did not run here, "
                    "and the project had no such suite before the change"
                )

    @cached_property
    def _ran_them_all(self) -> bool:
        return not all(is_narrowed(check, self._source) for check in self._usual)

    def _has_run(self, offer: Offer) -> bool:
        """Also where it only picks, by their places, some of the files that ran."""
        if self._suites.has_run(offer):
            return True
        steps = [step for step, _ in offer.tests]
        if (
            not steps
            or offer.variables
            or any(not s.tool or s.flags & s.tool.widening for s in steps)
        ):
            return False
        files = [path for path in offer.test_files if names_a_place_of(offer, path)]
        if not any(step.operands for step in steps):
            files = offer.test_files
        return bool(files) and self._lists_every_test and not left_out(files, self._files_run)

    @property
    def _lists_every_test(self) -> bool:
        return bool(self._files_run) and all(run.lists_its_tests for run in self._files_run)

    def _script(self, offer: Offer) -> _Need:
        if obstacle := self._suites.obstacle_to(offer):
            return f"{offer.command} was not run here, since {obstacle}"
        return as_check(offer)

    def _for_options(self, step: Step) -> Iterator[_Need]:
        """As `-m e2e` and `-tags integration`, which reach tests that a plain run may not."""
        usual = self._suites.usual_steps()
        for flag in sorted(step.flags & step.tool.widening if step.tool else ()):
            values = step.values_of(flag)
            if any(flag in each.flags and each.values_of(flag) == values for each in usual):
                continue
            if step.tool and flag in step.tool.labelling:
                labels = re.findall(r"(?<!not )\b(?!not\b|and\b|or\b)\w+", " ".join(values))
                yield from (check for each in labels for check in self._suites.for_label(each))
                continue
            same = (e for e in self._suites.scripts(bool) if _has_option(e, flag, values))
            offer = next(same, None)
            yield self._script(offer) if offer else f"no run here had {flag}"

    def _for_runner(self, claim: Claim) -> Iterator[_Need]:
        """Where none is found, the judge says that the runner never ran."""
        ran = {result.runner or "" for result in self._facts.test_checks}
        ran |= {step.tool.name for step in self._suites.usual_steps() if step.tool}
        tools = filter(None, map(tool_named, claim.tools))
        if not claim.tools or any(stands_for(name, tool) for tool in tools for name in ran):
            return
        if found := [check for check in self._detected if runs_a_tool_of(claim, check, self._base)]:
            yield from found
            return
        for offer in self._suites.scripts(bool):
            runs_it = any(step.tool and step.tool.name in claim.tools for step, _ in offer.tests)
            if runs_it and not self._suites.obstacle_to(offer):
                yield as_check(offer)
                return

    @cached_property
    def _detected(self) -> list[Check]:
        """The test checks that the change, or the given command, left out."""
        checks = detect_checks(self._base, self._root, clean=self._is_clean)
        return [each for each in checks if each.kind is CheckKind.TESTS and each not in self._usual]

    @cached_property
    def _test_files(self) -> list[str]:
        paths = filter(has_test_name, self._source.paths)
        return sorted(path for path in paths if not re.search(NOT_THE_SUITE, path))

    def _for_name(self, name: str) -> Iterator[_Need]:
        name = name.removeprefix(f"{self._root}/").removeprefix("./")
        if named_among([name], self._ids):
            return
        place = re.sub(r":\d+$", "", CaseId(name).place).rstrip("/")
        files = [path for path in self._test_files if _is_meant(path, place)]
        if files:
            missed = left_out(files, self._files_run)
            if len(missed) == len(files):
                yield from self._for_files(missed)
        elif not self._lists_every_test:
            return
        elif has_test_name(place) and not any(_is_meant(p, place) for p in self._source.paths):
            yield f"{one_line(name, 80)} did not run here, and is no file of the project"
        elif re.fullmatch(_A_TESTS_NAME, name) and not any(name in test for test in self._ids):
            preload(self._source, self._test_files)
            texts = ((path, self._source.text(path)) for path in self._test_files)
            holders = [path for path, text in texts if re.search(rf"\b{name}\b", text)]
            if holders:
                yield from self._for_files(holders)

    def _for_files(self, paths: Sequence[str]) -> Iterator[_Need]:
        if new := [path for path in paths if path not in self._base]:
            yield f"{listing(new)} did not run here, and did not exist before the change"
            return
        scripts = self._suites.scripts(bool)
        fitting = (each for each in scripts if all(may_run_file(each, path) for path in paths))
        if offer := next((each for each in fitting if not self._suites.has_run(each)), None):
            need = self._script(offer)
            if isinstance(need, Check):
                self._meant_for[need] = list(paths)
            yield need
        elif checks := self._suites.for_files(paths):
            yield from checks
        else:
            yield f"{listing(paths)} did not run here"

    def _browses(self, check: Check) -> bool:
        steps = expand(check, self._base).steps
        return any(step.tool and step.tool.needs_a_browser for step in steps)

    def _for_suite(self, word: str, *, is_sure: bool) -> Iterator[_Need]:
        """Where the project has no suite of that name, it is the agent's word for some tests."""
        pattern = suite_pattern(word)
        has_run = any(map(pattern.search, self._ids))
        if has_run and not is_sure:
            return
        files = list(filter(pattern.search, self._test_files))
        missed = left_out(files, self._files_run)
        if files and not missed and self._lists_every_test:
            yield from self._suites.for_label(word)
            return
        offers = list(self._suites.scripts(lambda name: bool(pattern.search(name))))
        if offers:
            if not any(map(self._has_run, offers)):
                yield self._script(min(offers, key=lambda offer: len(offer.command)))
        elif checks := self._suites.for_label(word):
            yield from checks
        elif browsing := [e for e in self._detected if word in IN_A_BROWSER and self._browses(e)]:
            yield browsing[0]
        elif missed and len(missed) == len(files):
            yield from self._for_files(missed)


def _is_general(script: str) -> bool:
    """As `test`, `test:ci` and `check` are, which run the usual tests."""
    if kind_of_script(script) is None:
        return may_be_a_check(script)
    return not is_part_script(
        script.removesuffix("ci").removesuffix("coverage").removesuffix("cov")
    )


def _meant_by(claim: Claim, offers: Sequence[Offer]) -> Offer:
    """Of the packages that have such a script, the one that the claim names."""
    words = set(re.findall(r"[\w-]+", claim.text))
    return next((each for each in offers if each.cwd.rpartition("/")[2] in words), offers[0])


def _has_option(offer: Offer, flag: str, values: Iterable[str]) -> bool:
    return any(flag in step.flags and step.values_of(flag) == values for step, _ in offer.tests)


def _is_meant(path: str, place: str) -> bool:
    """A message may give a path by its last parts, or from the root of another checkout."""
    if place.startswith("/"):
        return place.endswith(f"/{path}")
    return is_under(path, place) or path.endswith(f"/{place}")
