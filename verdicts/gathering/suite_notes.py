"""What is known of a suite from earlier runs. It never makes a verdict, so it may be stale."""

import json
from contextlib import suppress
from functools import cached_property
from typing import Any

from ...core.hashes import text_key
from ...core.project import Project, write_private
from ...core.records import CheckResult, Failure, Json, Outcome
from ...core.redact import redact
from ...core.tables import json_table
from ...evidence.checks import Check
from ...evidence.checks.context import Instrument, RunContext
from ...evidence.runners.failures import cause_lines
from ...evidence.workspaces import Workspace

FORMAT = 1
_NOTICEABLE_SECONDS = 0.004
_MOST_FAILURES = 200


class _Stored(Instrument):
    def __init__(self, project: Project, *key: str) -> None:
        name = text_key(ascii(key), 16)
        self.path = project.state / "suites" / f"{key[0]}-{name}.json"

    @cached_property
    def content(self) -> Json:
        with suppress(OSError):
            content = json_table(self.path.read_bytes())
            if content.get("version") == FORMAT:
                return content
        return {}

    def write(self, **content: Any) -> None:
        write_private(self.path, json.dumps({"version": FORMAT, **content}).encode())


class SuiteNotes(_Stored):
    """How long a check and its tests took, and which failed."""

    def __init__(self, project: Project, check: Check) -> None:
        super().__init__(project, "notes", check.command, check.cwd)
        self._timed: dict[str, float] = {}
        self._was_probed = False

    @property
    def total_seconds(self) -> float | None:
        return self.content.get("total_seconds")

    @property
    def seconds(self) -> dict[str, float]:
        return self.content.get("seconds", {})

    @property
    def failed(self) -> dict[str, str]:
        return self.content.get("failed", {})

    @property
    def lost_the_probe(self) -> bool:
        """As under a script that sets its own environment. Then no test can be picked."""
        return self.content.get("was_probed") is False

    def failed_alike(self, failure: Failure) -> bool:
        return self.failed.get(failure.id) == _manner(failure)

    def after(self, context: RunContext, workspace: Workspace) -> None:
        for timed in context.written("*.seconds"):
            self._was_probed = True
            slow = {n: round(s, 3) for n, s in timed.items() if s >= _NOTICEABLE_SECONDS}
            self._timed |= {redact(name): seconds for name, seconds in slow.items()}

    def keep(self, result: CheckResult | None) -> None:
        if result is None or result.outcome not in (Outcome.PASS, Outcome.FAIL):
            return
        total, seconds = result.seconds or 0, self._timed
        if result.outcome is Outcome.FAIL:  # it may have stopped early
            total, seconds = max(total, self.total_seconds or 0), self.seconds | seconds
            if result.stopped_early or not result.passed:
                total = self.total_seconds
        failed = {each.id: _manner(each) for each in result.failures[:_MOST_FAILURES]}
        with suppress(OSError):
            self.write(
                total_seconds=total, seconds=seconds, failed=failed, was_probed=self._was_probed
            )


class RedChecks(_Stored):
    """The checks that were not green when a session last ran them in this worktree."""

    def __init__(self, project: Project) -> None:
        super().__init__(project, "red")

    @property
    def names(self) -> set[str]:
        return set(self.content.get("names", ()))

    def keep(self, name: str, *, is_red: bool) -> None:
        if is_red != (name in self.names):
            self.write(names=sorted(self.names ^ {name}))


class CoverageMap(_Stored):
    """The tests that call each function, by its file and its name."""

    def __init__(self, project: Project, cwd: str) -> None:
        super().__init__(project, "map", cwd)
        self.found: dict[str, set[str]] = {}

    def tests_calling(self, path: str, symbol: str) -> list[str]:
        numbers = self.content.get("functions", {}).get(f"{path}::{symbol.rpartition('.')[2]}", ())
        return [self.content["tests"][number] for number in numbers]

    def before(self, context: RunContext) -> None:
        context.map_calls = True

    def after(self, context: RunContext, workspace: Workspace) -> None:
        for mapped in context.written("*.map"):
            for function, tests in mapped.items():
                if name := workspace.relative(function):
                    self.found.setdefault(name, set()).update(tests)

    def keep(self) -> int:
        """Returns the number of tests."""
        tests = sorted({test for tests in self.found.values() for test in tests})
        numbers = {test: number for number, test in enumerate(tests)}
        functions = {name: sorted(numbers[t] for t in each) for name, each in self.found.items()}
        self.write(tests=tests, functions=functions)
        return len(tests)


def _manner(failure: Failure) -> str:
    """How a test failed, without the lines that say where."""
    causes = cause_lines(failure.output)
    text = causes[0] if causes else failure.output
    return text_key(text, 12)
