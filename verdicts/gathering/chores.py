"""Check that the change is formatted and passes the commit hooks, where the message says so.

Both run in a copy. They answer only for the files that the change touches.
"""

import fnmatch
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from ...core.commands import read_command
from ...core.records import CheckKind, CheckResult, Chore, Claim, Outcome
from ...core.redact import redact
from ...core.text import counted, listing, one_line, printable
from ...evidence.change import Change
from ...evidence.checks.programs import FOLDER, Program, ProgramResult
from ...evidence.detection import packages_in
from ...evidence.detection.package import Package
from ...evidence.runners.chores import OFFLINE, Way
from ...evidence.source import Source, inside, is_under
from ..facts import Answer, Facts
from ..recording import redacted
from .runs import Runs

_KEPT_LINES = 40
_NOT_STARTED = (126, 127)  # a shell's exit codes
_MOST_RUNS = 12


class Chores:
    def __init__(self, runs: Runs, facts: Facts, source: Source, change: Change | None) -> None:
        self._runs, self._facts, self._source, self._change = runs, facts, source, change
        self._request = runs.request
        self._base = change.base if change else source
        self._changed = [path for path in (change.paths if change else ()) if path in source]
        self._results: dict[tuple[str, str], ProgramResult] = {}

    @cached_property
    def _packages(self) -> list[Package]:
        return packages_in(self._base, self._request.project.root)

    def answer(self, claim: Claim) -> None:
        if not self._changed:
            answer = Answer(lack="no file is changed")
        elif claim.settings:
            answer = Answer(
                lack=f"holdsup does not repeat a run with {one_line(' '.join(claim.settings), 40)}"
            )
        elif claim.chore is Chore.HOOKS:
            answer = self._hooks()
        else:
            answer = self._formatting(claim)
        self._facts.answers[claim] = answer

    def _formatting(self, claim: Claim) -> Answer:
        from ...evidence.runners.chores.formatters import formatters_of

        steps = (step for name in claim.names for step in read_command(name).steps)
        script = next((name for step in steps for name in step.scripts), None)
        places = claim.covers.terms if claim.covers else ()
        waiting = {path for path in self._changed if _is_in(path, places)}
        names: list[str] = []
        lacks: list[str] = []
        # A package's own settings go before those of the packages around it.
        for package in sorted(self._packages, key=lambda each: -len(each.folder.strip("."))):
            own = sorted(path for path in waiting if is_under(path, package.folder))
            for way in formatters_of(package, self._source, claim.tools, script) if own else ():
                of_its_kind = (path for path in own if path.endswith(way.suffixes or ""))
                if paths := [path for path in of_its_kind if _is_in(path, way.places)]:
                    waiting.difference_update(paths)
                    result = self._formatted(way, paths) if way.command else way.lack
                    (lacks if isinstance(result, str) else names).append(self._added(result))
        if not (names or lacks):
            return Answer(lack="no such formatter was set up for these files before the change")
        return Answer(tuple(names), lacks[0] if lacks else "")

    def _formatted(self, way: Way, paths: Sequence[str]) -> CheckResult | str:
        if (way.command, way.cwd) not in self._results and len(self._results) >= _MOST_RUNS:
            return "too many formatters would have to run"
        ran = self._run(way)
        if ran.finished.exit_code is None or ran.finished.exit_code in _NOT_STARTED:
            return _why_not(way, ran)
        if not ran.finished.exit_code:
            return self._result(way, ran, Outcome.PASS)
        listed = self._files_named(ran.output, way.cwd)
        if own := [path for path in paths if path in listed]:
            return self._result(way, ran, Outcome.FAIL, f"{listing(own)} is not formatted")
        if not listed:
            return _why_not(way, ran)
        others = f"it objects only to {counted(len(listed), 'other file')}"
        return self._result(way, ran, Outcome.PASS, others)

    def _files_named(self, output: str, cwd: str) -> set[str]:
        """Those that start or end a line. The rest of a line may be the code that it quotes."""
        found: set[str] = set()
        for line in printable(output).splitlines():
            if re.match(r"\s*(?:\d+\s*)*[|│+-](?!->|--|\+\+)|[>$] ", line):
                continue
            words = line.split()
            # A path may hold spaces.
            starts = (" ".join(words[at:end]) for at in range(4) for end in (at + 1, at + 2, None))
            for word in starts:
                found.add(self._as_path(re.sub(r":[\d:]*$", "", word), cwd))
        return found & self._source.paths

    def _as_path(self, word: str, cwd: str) -> str:
        if not word.startswith("/"):
            return inside(cwd, word)
        parts = word.split("/")  # from the root of the copy, wherever that is
        endings = ("/".join(parts[at:]) for at in range(1, len(parts)))
        return next((path for path in endings if path in self._source), "")

    def _hooks(self) -> Answer:
        from ...evidence.runners.chores.hooks import hooks_of

        way = hooks_of(self._packages[0])
        if way is None or not way.command:
            return Answer(
                lack=way.lack if way else "the project had no commit hook before the change"
            )
        result = self._hooked(way)
        if isinstance(result, str):
            return Answer(lack=result)
        return Answer((self._added(result),), way.lack)

    def _hooked(self, way: Way) -> CheckResult | str:
        from ...evidence.runners.chores.hooks import NOT_INSTALLED

        ran = self._run(self._staged(way, self._source))
        if fixed := sorted(set(ran.rewritten).intersection(self._changed)):
            result = self._result(way, ran, Outcome.FAIL, f"a hook would rewrite {listing(fixed)}")
        elif ran.finished.exit_code == 0:
            return self._result(way, ran, Outcome.PASS)
        elif missing := re.search(NOT_INSTALLED, ran.output):
            return f"{way.name} could not run: {one_line(redact(missing[0]), 120)}"
        elif ran.finished.exit_code is None or ran.finished.exit_code in _NOT_STARTED:
            return _why_not(way, ran)
        elif self._is_new(ran, way):
            result = self._result(way, ran, Outcome.FAIL)
        else:
            detail = (
                "the hooks failed before the change too, and name nothing new in the changed files"
            )
            return self._result(way, ran, Outcome.AMBIGUOUS, detail)
        if edited := [path for path in way.setup if path in self._changed]:
            detail = f"the hooks as they were fail, but the change edits {edited[0]}"
            return replace(result, outcome=Outcome.AMBIGUOUS, detail=detail)
        return result

    def _is_new(self, ran: ProgramResult, way: Way) -> bool:
        before = self._run(self._staged(way, self._base), self._base)
        if before.finished.exit_code == 0:
            return True
        old = set(map(_without_numbers, before.output.splitlines()))
        new = "\n".join(e for e in ran.output.splitlines() if _without_numbers(e) not in old)
        return not self._files_named(new, ".").isdisjoint(self._changed)

    def _staged(self, way: Way, source: Source) -> Way:
        from ...evidence.runners.chores.hooks import PATHS
        from ...evidence.workspaces.staging import staging

        paths = [f"./{path}\0" for path in self._changed if path in source]
        lines, files = staging(self._base, self._change.paths if self._change else (), f"${FOLDER}")
        files |= {**way.files, PATHS: "".join(paths).encode(errors="surrogateescape")}
        return way._replace(command=f"{lines}\n{way.command}", files=files)

    def _run(self, way: Way, source: Source | None = None) -> ProgramResult:
        key = way.command, way.cwd if source is None else source.digest
        if key not in self._results:
            timeout = self._request.time_limit(None)
            program = Program(f"{OFFLINE}\n{way.command}", timeout, way.cwd, way.files)
            purpose = way.name if source is None else f"{way.name}, before the change"
            self._results[key] = self._runs.program(program, source or self._source, purpose)
        return self._results[key]

    def _result(
        self, way: Way, ran: ProgramResult, outcome: Outcome, detail: str = ""
    ) -> CheckResult:
        ending = "\n".join(redact(printable(ran.output)).strip().split("\n")[-_KEPT_LINES:])
        return CheckResult(
            way.name if way.cwd == "." else f"{way.name} in {way.cwd}",
            CheckKind.LINT,
            outcome,
            detail=detail,
            command=way.name if way.files else way.command,
            exit_code=ran.finished.exit_code,
            seconds=round(ran.finished.seconds, 3),
            output="" if outcome is Outcome.PASS else ending,
            cwd=way.cwd,
        )

    def _added(self, result: CheckResult | str) -> str:
        """Its name. Of two results of one run, for other files, the red one stands."""
        if isinstance(result, str):
            return redact(result)
        facts = self._facts
        while any(c.name == result.name and c.name not in facts.chores for c in facts.checks):
            result = replace(result, name=f"{result.name} (as claimed)")
        same = [each for each in facts.checks if each.name == result.name]
        if same and same[0].outcome is not result.outcome:
            result = replace(result, name=f"{result.name} (other files)")
        if all(each.name != result.name for each in facts.checks):
            facts.checks.append(redacted(result))
            facts.chores.add(result.name)
        return result.name


def _why_not(way: Way, ran: ProgramResult) -> str:
    """A backtrace may follow the line that says what went wrong."""
    error = re.search(r"(?im)^error\b.*", printable(ran.output))
    cause = redact(error[0] if error else ran.problem or "")
    return f"{way.name} could not run: {one_line(cause, 160)}"


def _is_in(path: str, places: Sequence[str]) -> bool:
    """Where none is given, every path is."""
    return not places or any(_fits(path, inside(".", each.removesuffix("..."))) for each in places)


def _fits(path: str, place: str) -> bool:
    if is_under(path, place) or path.endswith(f"/{place}") or place.endswith(f"/{path}"):
        return True
    if choice := re.search(r"\{([^{}]*)\}$", place):  # as in `src/**/*.{js,ts}`
        return any(_fits(path, place[: choice.start()] + each) for each in choice[1].split(","))
    return fnmatch.fnmatch(path, place.replace("**/", "*"))


def _without_numbers(line: str) -> str:
    return re.sub(r"\d+", "", line)
