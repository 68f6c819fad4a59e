"""The spec and dot reporters of node:test. Its TAP is read as TAP."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Sequence
from itertools import accumulate, pairwise, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

from ....core.records import CaseOutcome, Json
from ...logs.reader import LineReader, on
from ...logs.run import FAILED, PASSED, SKIPPED, Run
from ..protocol import Output, Probe, Runner, Written
from ..shared.node import ECOSYSTEM
from ..shared.node_reach import NodeFiles

if TYPE_CHECKING:
    from ....core.commands import Step
    from ...checks.context import RunContext
    from ...checks.probes import ProbeResults
    from ...detection.package import Package
    from ...exams.running import Examining

_FOUND = r"(?:[./_-]test|/test-[^/]*|/test/.*)\.[cm]?js$"  # by every version, with no operand
_TIME = r" \([\d.]++ms\)"
_READABLE = ("spec", "tap", "junit")
_NODES = ("node", "tsx", "ts-node")
_MARKS = {"✔": PASSED, "﹣": SKIPPED, "✖": FAILED, "⚠": FAILED}


class NodeReader(LineReader):
    runner = "node:test"

    def reset(self) -> None:
        self.parents: dict[int, str] = {}
        self.footer: dict[str, int] = {}
        self.repeating: Run | None = None
        self.red_suites: set[str] = set()  # those with a failure inside
        self.unexplained: dict[str, list[str]] = {}  # ids with no error yet, by name, last first

    @on(rf"( *+)▶ (.+?)({_TIME})?$")
    def suite(self, indent: str, name: str, ended: str) -> None:
        _ = self.run
        self.parents = {at: title for at, title in self.parents.items() if at < len(indent)}
        if not ended:
            self.parents[len(indent)] = name

    @on(r"(?:✖ failing|Failed) tests:$")
    def repeat(self) -> None:
        if "Failed" in self.line() and not self.before().rstrip().endswith((".", "X")):
            return
        run = self.last if self.last and "✖" in self.line() else self.close()
        self.current, self.repeating = None, run
        self.unexplained = {}
        for id, output in reversed(run.failures.items()):
            titles = [] if "\n" in output.strip() else id.split(" > ")
            for start in range(len(titles)):
                self.unexplained.setdefault(" > ".join(titles[start:]), []).append(id)

    @on(rf"( *+)([✔✖﹣⚠]) (.+){_TIME}( # .*)?$")
    def test(self, indent: str, mark: str, name: str, directive: str) -> None:
        if self.repeating and mark in "✖⚠" and not indent and self._is_repeated():
            if not directive:
                self._explain(self.repeating, name)
            return
        if indent and not self.current and re.search(r" \(\d+ms\)$", self.line()):
            return  # AVA's or Mocha's, which give whole milliseconds
        run = self.open()
        depth = len(indent)
        is_parent = self.parents.get(depth) == name
        self.parents = {at: title for at, title in self.parents.items() if at < depth}
        id = " > ".join([*self.parents.values(), name])
        outcome = SKIPPED if directive else _MARKS[mark]
        if outcome is FAILED:
            self._fail(run, id, is_parent)
        elif not is_parent:
            run.case(id, outcome)

    def _fail(self, run: Run, id: str, is_parent: bool) -> None:
        if is_parent and id in self.red_suites:
            return
        self.red_suites.update(accumulate(self.parents.values(), "{} > {}".format))
        if id.endswith(("js", ".ts")):  # a file that did not load: its error came first
            run.fail(id, re.split(r"\n *[✔✖﹣].*", self.before())[-1])
        self.capture(id)

    def _is_repeated(self) -> bool:
        above = self.before().rstrip().rpartition("\n")[2]
        dotted = self.repeating is not None and self.repeating.passed is None
        return dotted or above.startswith("test at ") or above.endswith("tests:")

    def _explain(self, run: Run, name: str) -> None:
        """Newer versions print a failure's error only here, under its bare name."""
        bare = self.unexplained.get(name)
        if bare or not run.failures or run.passed is None:
            id = bare.pop() if bare else name
            run.drop_failure(id)
            self.capture(id, run)

    @on(r"test at \S+$")
    def location(self) -> None:
        """Ends the output of the failure above."""

    @on(r"ℹ (tests|suites|pass|fail|cancelled|skipped|todo) (\d+)$")
    def count(self, word: str, number: str) -> None:
        _ = self.run
        self.footer[word] = int(number)
        if word in ("fail", "cancelled") and int(number):
            self.open().red = "a test failed"

    @on(r"ℹ duration_ms [\d.]++$")
    def duration(self) -> None:
        if self.current and "pass" in self.footer:
            close_node_run(self.close(), self.footer)


def close_node_run(run: Run, footer: dict[str, int]) -> None:
    """Node's own counts are the authority: they leave out suites, and take in parent tests."""
    run.runner = "node:test"
    run.count(
        footer.get("pass", 0),
        footer.get("fail", 0) + footer.get("cancelled", 0),
        footer.get("skipped", 0) + footer.get("todo", 0),
    )
    # A file without a single test is reported as one test that passed.
    files = [id for id, was in run.cases.items() if was is PASSED and _is_file(id)]
    if files and len(files) == run.passed:
        run.passed = 0
        run.cases = {id: was for id, was in run.cases.items() if was is not PASSED}


def _is_file(id: str) -> bool:
    return bool(re.fullmatch(r"\S+\.[cm]?[jt]s", id))


class _SecondReporter(Probe):
    """For a run that prints nothing to count: a dot may be a skip, or a file with no test."""

    def install(self, context: RunContext) -> None:
        # Node refuses to run any tests unless each reporter has a destination.
        steps = context.expansion.steps
        needs = {_destinations_to_add(step) for step in steps if _may_run_tests(step)}
        if len(needs) != 1 or 0 in needs or "--test-reporter" in os.environ.get("NODE_OPTIONS", ""):
            return
        name = "node_reporter.cjs"
        reporter = context.copy(Path(__file__).parents[1] / "shared" / name, name)
        destinations = " --test-reporter-destination=stdout" * needs.pop()
        context.prepend("NODE_OPTIONS", f"--test-reporter={reporter.as_uri()}{destinations}")

    def read(self, report: Json, results: ProbeResults) -> None:
        for test in report["tests"]:
            id = " > ".join(test["titles"])
            if test["isFile"]:
                results.add(results.relative(id), None, test["output"])
            else:
                results.add(id, CaseOutcome(test["status"]), test["output"])


def _may_run_tests(step: Step) -> bool:
    return step.tool.name == "node:test" if step.tool else step.program in _NODES


def _destinations_to_add(step: Step) -> int:
    """Ours, and that of the step's own reporter if it has none. 0 where the step needs no probe."""
    reporters = _values(step, "--test-reporter")
    destinations = _values(step, "--test-reporter-destination")
    pairs = zip_longest(reporters, destinations, fillvalue="stdout")
    if not reporters or any(name in _READABLE and to in ("stdout", "stderr") for name, to in pairs):
        return 0
    return 1 if destinations else 2


def _values(step: Step, flag: str) -> list[str]:
    words = [part for word in step.arguments for part in word.split("=", 1)]
    return [value for name, value in pairwise(words) if name == flag]


class NodeTest(Runner):
    name = "node:test"
    output = Output(NodeReader, tests_print_first=True, wrong_value="AssertionError")
    probe = _SecondReporter()
    reach = NodeFiles()
    ecosystem = ECOSYSTEM

    def runs_package(self, step: Step, folder: str, package: Package) -> bool:
        if not (step.tool and step.tool.name == self.name):
            return False
        from ..shared.node_collection import tests_left_to

        tests = tests_left_to(step, folder, package)
        return bool(tests) and all(step.operands or re.search(_FOUND, path) for path in tests)

    def command_for_files(self, package: Package, paths: Sequence[str]) -> str | None:
        is_plain = all(path.endswith((".js", ".mjs", ".cjs")) for path in paths)
        if not is_plain or not all("node:test" in package.text(path) for path in paths):
            return None
        return shlex.join(["node", "--test", *(f"./{path}" for path in paths)])

    def hints(self, package: Package) -> list[Written]:
        from ...source import inside

        tests = [path for path in package.files if "test" in path and _is_file(path)]
        using = [path for path in tests[:5] if "node:test" in package.text(path)]
        files = [inside(package.folder, path) for path in using[:1]]
        return [Written("node --test", file, package.folder) for file in files]

    def examining(self) -> Examining:
        from .exam import EXAMINING

        return EXAMINING


RUNNER = NodeTest()
