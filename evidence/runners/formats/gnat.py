"""GNAT's and GPRbuild's errors. A build that goes well prints nothing that matters."""

from __future__ import annotations

import re

from ....core.records import CheckKind
from ...logs.diagnostics import report
from ...logs.reader import LineReader, on
from ..protocol import Output, Runner

# A project that is named with a path is the project's own, unless Alire generates it.
_NOT_INSTALLED = r'imported project file "(?:[\w.-]+|(?:.*/)?config/.*)" not found'
_NO_COMPILER = r'.*no compiler for language "\w+".*|gprconfig: can\'t find a native toolchain.*'


class GnatReader(LineReader):
    runner = "gnat"
    kind = CheckKind.BUILD

    def reset(self) -> None:
        self.errors: list[tuple[str, str, str]] = []

    @on(r"(\S+\.(?:ad[abs]|gpr)):(\d+):\d+: (?!info:|error: corresponding test)(.*)")
    def message(self, path: str, line: str, text: str) -> None:
        """Provers and test drivers write this form too, so it counts only if the build fails."""
        if len(self.errors) < 1000:
            self.errors.append((path, line, text))

    @on(r"(?:gpr\w+|gnatmake\S*): (?:\*\*\* )?(.*(?:failed|compilation error|unable to bind.*))$")
    def failed(self, words: str) -> None:
        # Warnings fail a build only where it has been told so, and nothing else is wrong.
        errors = [each for each in self.errors if not each[2].startswith(("warning:", "(style)"))]
        errors = errors or self.errors
        run = self.close()
        self.reset()
        problems = (f"{path}: {text}" for path, _, text in errors)
        run.missing = next(
            (e for e in problems if re.search(f"{_NOT_INSTALLED}|{_NO_COMPILER}", e)), ""
        )
        if run.missing:
            return
        run.red = words
        for path, line, text in errors:
            report(run, path, line, "", text.removeprefix("error: "))


class Gnat(Runner):
    name = "gnat"
    output = Output(GnatReader, not_started=_NO_COMPILER, builds_tests=True)


RUNNER = Gnat()
