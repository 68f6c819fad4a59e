"""Run an exam on a source, in a copy that nothing else runs in."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ...core.errors import HoldsupError
from ...core.records import CheckKind
from ...evidence.change import Change
from ...evidence.exams.answers import Answer as Answer
from ...evidence.exams.answers import Result as Result
from ...evidence.exams.finding import Found, tests_in
from ...evidence.exams.laid import Laid
from ...evidence.exams.questions import Question
from ...evidence.exams.rounds import Outcome, Rounds
from ...evidence.exams.setting import Setting
from ...evidence.exams.usages import Choice, Usages, choose
from ...evidence.languages import has_test_name
from ...evidence.layout import is_code, is_test_setup
from ...evidence.source import Source
from ...evidence.workspaces import copy_of
from ..gathering.selection import available_checks
from ..request import Request
from .papers import Files

_UNRUN = (Result.NOT_LOADED, Result.NOT_RUN)
_UNSETTLED = (*_UNRUN, Result.FAILED)


@dataclass(frozen=True)
class Sitting:
    answers: tuple[Answer, ...]
    # Why the run shows nothing, or not all. An agent may read it, so it quotes no output.
    trouble: str | None = None
    seconds: float = 0.0
    isolation: str | None = None


def sit(
    request: Request,
    files: Files,
    source: Source,
    base: Source | None,
    only: Collection[Question] = (),
) -> Sitting:
    """`base` gives the runner and its set-up. With `only`, other tests may be left out."""
    started = time.monotonic()
    sitter = _Sitter(request, files, source, base or source)
    answers = sitter.answers({each.path for each in only} or files)
    answers.sort(key=lambda each: (each.question.path, each.question.line))
    trouble = sitter.troubles[0] if sitter.troubles else None
    return Sitting(tuple(answers), trouble, time.monotonic() - started, sitter.isolation)


class _Sitter:
    def __init__(self, request: Request, files: Files, source: Source, base: Source) -> None:
        self._request = request
        self._files = files
        self._change = Change(base, source, request.config.is_test_side)
        self._laid = Laid(source, files)
        self.troubles: list[str] = []
        self.isolation: str | None = None

    def answers(self, wanted: Collection[str]) -> list[Answer]:
        code = [path for path in sorted(self._files) if is_code(path) and not is_test_setup(path)]
        tests = {path: tests_in(self._laid, path) for path in code}
        # A helper's tests may run only where another file takes them up.
        if not all(map(has_test_name, wanted)):
            wanted = code
        paths = [path for path in code if path in wanted and (tests[path] or has_test_name(path))]
        if not paths:
            return []
        trusted, own = self._usages(self._change.base), self._usages(self._change.new)
        groups: dict[Choice | None, list[str]] = {}
        for path in paths:
            groups.setdefault(choose(path, self._laid.text(path), trusted, own), []).append(path)
        self._request.on_output(b"$ # tests that the agent does not see\n")
        answers: list[Answer] = []
        for choice, group in groups.items():
            found = [test for path in group for test in tests[path]]
            outcome = self._outcome(choice, group, found, trusted, own)
            answers += outcome.answers
            self.troubles += filter(None, [outcome.trouble])
        return answers

    def _usages(self, source: Source) -> Usages:
        request, root = self._request, self._request.project.root
        checks = available_checks(
            request.config, source, source, root, clean=request.confinement.clean
        )
        checks = [check for check in checks if check.kind in (None, CheckKind.TESTS)]
        return Usages(source, root, [*filter(None, [request.given_check]), *checks])

    def _outcome(
        self,
        choice: Choice | None,
        paths: Sequence[str],
        tests: Sequence[Found],
        trusted: Usages,
        own: Usages,
    ) -> Outcome:
        if choice is None:
            return _unrun(tests, "no runner that can run them was found. Name one after `--`.")
        setting = Setting(self._change, trusted.checks_for(paths[0]), choice, self._files)
        strict = self._run(choice, setting.strict, paths, tests)
        is_unsettled = any(each.result in _UNSETTLED for each in strict.answers)
        if not is_unsettled or strict.timed_out or setting.lenient.digest == setting.strict.digest:
            return strict
        # The base's set-up may not fit the new code, or there may be none.
        theirs = choose(paths[0], self._laid.text(paths[0]), own, own) or choice
        is_first = not trusted.has_a_runner_for(paths[0])
        is_harmless = is_first and not (setting.has_hooks or theirs.usage.names_a_file)
        if is_harmless:
            return self._run(theirs, setting.lenient, paths, tests)
        unrun = (each for each in strict.answers if each.result in _UNRUN)
        stuck = {each.question for each in unrun if is_first or not each.missing}
        if not stuck:
            return strict
        return _with_freed(strict, self._run(theirs, setting.lenient, paths, tests), stuck)

    def _run(
        self, choice: Choice, source: Source, paths: Sequence[str], tests: Sequence[Found]
    ) -> Outcome:
        request = self._request
        seconds = request.time_limit(choice.usage.timeout)
        place = copy_of(
            source.snapshots, source.digest, request.confinement, request.on_output, apart=True
        )
        try:
            with place as copy:
                self.isolation = copy.isolation
                laid = Laid(source, self._files)
                rounds = Rounds(choice, laid, copy, seconds, lambda: request.on_output(b""))
                return rounds.outcome(paths, tests)
        except (HoldsupError, OSError):  # their words may name one of the exam's files
            return _unrun(tests, "no copy could be made for them. See `holdsup doctor`.")


def _with_freed(strict: Outcome, lenient: Outcome, stuck: Collection[Question]) -> Outcome:
    """Under the change's own set-up a failure counts, and a pass is in doubt."""
    loaded = (each for each in lenient.answers if each.result not in _UNRUN)
    freed = {each.question: each for each in loaded if each.question in stuck}
    if not freed:
        return strict
    trouble = lenient.trouble
    if any(each.result is not Result.FAILED for each in freed.values()):
        trouble = (
            "they run only with the change's own test set-up, which could alter their results."
        )
    return Outcome([freed.get(each.question, each) for each in strict.answers], trouble)


def _unrun(tests: Sequence[Found], trouble: str) -> Outcome:
    return Outcome([Answer(each.question, Result.NOT_RUN) for each in tests], trouble)
