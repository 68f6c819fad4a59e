"""Playwright Test."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ....core.records import CheckKind
from ..protocol import JsonReport, Output, Runner, Selection, Setup
from ..shared.node import CONFIG_FILE, SCRIPT_ENDINGS
from .reader import PlaywrightReader
from .reports import ExtraReporter, read_report

if TYPE_CHECKING:
    from ...checks.expansion import Expansion
    from ...detection.package import Package


class _FileSelection(Selection):
    test_endings = SCRIPT_ENDINGS
    needs_whole_suite = True

    def fits(self, expansion: Expansion) -> bool:
        """The command itself, or a script that is nothing else and is handed the files."""
        *launchers, last = expansion.steps
        if len(launchers) > 1 or len(expansion.commands) != len(expansion.steps):
            return False
        return last.program == "playwright"

    def command_for(self, command: str, planned: Sequence[str]) -> str:
        from ....core.commands import read_command

        step = read_command(command).steps[0]
        if step.program == "npm" and "--" not in step.arguments:
            command += " --"
        patterns = [f"{re.escape(path)}$" for path in sorted(planned)]
        return f"{command} {shlex.join(patterns)}"


_CONFIG = r"playwright\.config\.[cm]?[jt]s"
# The reporter that a new project is given writes a folder of HTML.
_COMMAND = "playwright test --reporter=list"


class Playwright(Runner):
    name = "playwright"
    output = Output(
        PlaywrightReader,
        report=JsonReport(read_report, proof='"forbidOnly"'),
        wrong_value=r"expect\(.*\)\.",
    )
    test_setup = Setup(f"playwright{CONFIG_FILE}")
    probe = ExtraReporter()
    selection = _FileSelection()
    ecosystem = "node"

    def command_for_files(self, package: Package, paths: Sequence[str]) -> str | None:
        is_its_own = all("@playwright/test" in package.text(path) for path in paths)
        if not (is_its_own and package.has_match(_CONFIG)):
            return None
        return f"{_COMMAND} {shlex.join(f'./{path}' for path in paths)}"

    def detect(self, package: Package) -> None:
        if not package.has_match(_CONFIG):
            return
        # Beside other tests, a suite that starts browsers and servers runs only when asked for.
        has_tests = any(check.kind is CheckKind.TESTS for check in package.all_checks)
        when = "requested" if has_tests else "always"
        package.add(CheckKind.TESTS, "playwright", _COMMAND, when)


RUNNER = Playwright()
