"""The reports that a check writes to files, and does not print.

They are copied out by the shell that ran the check. Only there can every one be seen: what a check
writes to an ignored folder, or to /tmp, may vanish with its sandbox.
"""

import re
import shlex
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from ...core.commands import Step, read_command
from ...core.records import CheckKind, CheckResult, Outcome
from ..logs import LogParser
from ..runners import all_runners
from ..workspaces.processes import WRAPPER
from .context import RunContext

# A file is this run's if it changed between two marks. Clocks of files tick every few ms.
_SCRIPT = """\
touch "$2/began"; sleep 0.02
sh -c "$1"
code=$?
touch "$2/ended"
find {places} \\( {pruned} \\) -prune -o -type f \\( {names} \\) \
-newer "$2/began" ! -newer "$2/ended" \
-exec sh -c 'mkdir -p "$0/${{1%/*}}" && cp "$1" "$0/$1"' "$2/files$PWD" {{}} \\; 2>/dev/null
exit $code
"""
_NOT_SEARCHED = (".git", "*_modules", "site-packages")
_NOT_WRITTEN = "it asks for a SARIF report, and this run neither printed nor wrote one"


class ReportFiles:
    def __init__(self, context: RunContext, kind: CheckKind) -> None:
        self._folder = context.folder / "reports"
        self._expansion = context.expansion
        self._outputs = [runner.output for runner in all_runners() if runner.output.files]
        self._globs = [glob for output in self._outputs for glob in output.files]
        # What a test runner is given, or its tests write, is the matter of those tests.
        steps = [step for step in self._expansion.steps if CheckKind.TESTS not in step.kinds]
        self._is_expected = any(runner.output.files for runner in context.runners) or any(
            self._asks(step) or any(map(self._is_a_report, _words(step))) for step in steps
        )
        self._named = sorted(_files_named(steps)) if self._is_expected else []
        may_be_anything = any(step.tool is None and not step.runs_no_check for step in steps)
        is_an_analyser = any(step.tool and step.tool.by_name for step in steps)
        self._is_sought = self._is_expected or (
            kind is not CheckKind.TESTS and (may_be_anything or is_an_analyser)
        )

    def arguments_for(self, command: str) -> list[str]:
        """What to start, so that the command runs and its reports are kept."""
        if not self._is_sought:
            return ["sh", "-c", command]
        self._folder.mkdir(exist_ok=True)
        outside = [name for name in self._named if name.startswith(("/", "../"))]
        companions = [glob for output in self._outputs for glob in output.companions]
        names = [*self._globs, *companions, *(Path(name).name for name in self._named)]
        script = _SCRIPT.format(
            places=shlex.join([".", *outside]),
            pruned=_any_name(_NOT_SEARCHED),
            names=_any_name(names),
        )
        return ["sh", "-c", script, WRAPPER, command, str(self._folder)]

    def results(self, parser: LogParser, exit_code: int | None) -> list[CheckResult]:
        """Those of the output and of the files together."""
        if not self._is_sought or (not self._is_expected and parser.has_run_tests()):
            return parser.finish()
        named = {Path(name).name for name in self._named}
        for path in sorted((self._folder / "files").rglob("*")):
            is_a_report = self._is_a_report(path.name)
            if (is_a_report or path.name in named) and path.is_file() and not path.is_symlink():
                parser.add_report(path, must_be_one=is_a_report)
        results = parser.finish()
        if exit_code == 0 and not parser.has_read_a_report and self._is_promised():
            results.append(CheckResult("", CheckKind.LINT, Outcome.INCOMPLETE, detail=_NOT_WRITTEN))
        return results

    def _is_a_report(self, name: str) -> bool:
        return any(fnmatchcase(name.rpartition("/")[2], glob) for glob in self._globs)

    def _asks(self, step: Step) -> bool:
        line = " ".join([*step.words, *(f"> {name}" for name in step.writes)])
        patterns = filter(None, (output.asks_for_a_report for output in self._outputs))
        return any(re.search(pattern, line) for pattern in patterns)

    def _is_promised(self) -> bool:
        """A script with a branch may ask for one only in CI."""
        sure = (each for each in self._expansion.commands if not re.search(r"\b(?:if|case) ", each))
        steps = (step for command in sure for step in read_command(command).steps)
        return any(self._asks(step) for step in steps if CheckKind.TESTS not in step.kinds)


def _words(step: Step) -> list[str]:
    return [word.rpartition("=")[2] for word in (*step.arguments, *step.writes)]


def _files_named(steps: list[Step]) -> set[str]:
    """A report may have any name, where the command gives it."""
    words = (word for step in steps for word in _words(step))
    names = {word for word in words if re.search(r"\.(?:json|sarif)$", word)}
    for step in steps:
        names.update(step.writes, step.values_of("-o", "--output", "--output-file"))
    return {name for name in names if Path(name).suffix and not name.startswith("/dev/")}


def _any_name(globs: Sequence[str]) -> str:
    return " -o ".join(f"-name {shlex.quote(glob)}" for glob in globs)
