"""Jest's default and verbose reporters."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...logs.outline import Outline
from ...logs.reader import LineReader, counts_in, on
from ...logs.run import FAILED, PASSED, SKIPPED
from ..protocol import JsonReport, Output, Runner, Setup
from ..shared.jest_report import read_report
from ..shared.node import CONFIG_FILE, ECOSYSTEM, FileSelection, Flags, NodeProbe, Once
from ..shared.node_reach import NodeFiles

if TYPE_CHECKING:
    from ....core.commands import Step
    from ...checks.context import RunContext
    from ...detection.package import Package
    from ...exams.running import Examining

_NOT_TESTS = ("Console", "Validation Warning", "Deprecation Warning")
_MARKS = {"✓": PASSED, "√": PASSED, "✕": FAILED, "×": FAILED}
_FLAGS = Flags(
    report=("--json", "--outputFile={output}.report"),
    coverage=(
        "--coverage",
        "--coverageProvider=v8",
        "--coverageReporters=lcovonly",
        "--coverageThreshold={}",
        "--coverageDirectory={output}.coverage",
    ),
    covered_file="--collectCoverageFrom=",
    files_first=("--runTestsByPath",),  # an option before them might take them as its list
    are_read_at_once=True,
)
_WATCHING = "^--watch(All|-all)?(=.*)?$"
_ONCE = Once(["jest"], cue=r"(?:\bjest\b|\s--\s).*--watch", dropped=_WATCHING)
_ONCE_IN_CREATE_REACT_APP = Once(
    ["react-scripts", "react-app-rewired", "craco"],
    cue=r"(?:react-scripts|react-app-rewired|craco) test",
    dropped=_WATCHING,
    added=["--watchAll=false"],
    after="test",
    stops_in_ci=True,
)


class JestReader(LineReader):
    runner = "jest"

    def reset(self) -> None:
        self.file = ""
        self.outline = Outline()
        self.listing = False  # between a file's line and its failures
        self.repeating = False

    @on(r" ?(PASS|FAIL) {1,2}(?:\S.{0,60}? +)??(\S+\.(?:[cm]?[jt]sx?|vue|coffee))(?: \(.*\))?$")
    def suite(self, word: str, path: str) -> None:
        run = self.open()
        self.file = path.removeprefix("./")
        self.outline, self.listing = Outline(), True
        run.unit(self.file)
        if word == "FAIL":
            run.red = f"{self.file} failed"

    @on(r"((?>  )++)([✓√○✎]) (?:skipped |todo )?(.+)", chatty=True)
    @on(r"((?>  )++)([✕×]) (.+)")
    def test(self, indent: str, mark: str, name: str) -> None:
        if not (self.current and self.listing):
            self.keep_capturing()
            return
        name = re.sub(r" \([\d.]+ ?m?s\)$", "", name)
        titles = self.outline.above(self.before(), len(indent))
        self.run.case(" > ".join([self.file, *titles, name]), _MARKS.get(mark, SKIPPED))

    @on(r"  ●  (process\.exit called with .*)")
    def exited(self, how: str) -> None:
        self.open().stopped = how

    @on(r"  ● (.+)")
    def failure(self, title: str) -> None:
        if not self.current:
            return
        self.listing = False
        if title.startswith(_NOT_TESTS) or self.repeating or not self.run.red:
            return
        if title == "Test suite failed to run":
            self.capture(self.file)
        else:
            self.capture(f"{self.file} > {title.replace(' › ', ' > ')}")

    @on(r"Summary of all failing tests$")
    def repeat(self) -> None:
        self.repeating = bool(self.current and self.current.failures)

    @on(r"Test Suites: (.*\d+ total)$")
    def suites(self, text: str) -> None:
        run = self.run
        counts = counts_in(text)
        if counts.get("failed"):
            self.open().red = run.red or "a test suite failed"
        done = sum(counts.get(word, 0) for word in ("passed", "failed", "skipped"))
        run.stopped = "not every test suite ran" if done < counts.get("total", 0) else ""

    @on(r"Tests: ++((?>\d+ [a-z]+, )*+\d+ total)$")
    def tests(self, text: str) -> None:
        counts = counts_in(text)
        run = self.run
        if run.opened and "\nTest Suites: " not in self.before()[-200:]:
            self.keep_capturing()
            return
        if run.stopped and not run.broken:
            return  # the running total that a terminal redraws
        skipped = counts.get("skipped", 0) + counts.get("todo", 0)
        run.count(counts.get("passed", 0), counts.get("failed", 0), skipped)
        self.close()

    @on(r"Time: ++[\d.]++ ?m?s")
    def timed(self) -> None:
        if self.last and self.last.closed and self.at - self.last.end < 200:
            self.last.opened = True  # a reporter that names no file has no other proof

    @on(r"No tests found(?:, exiting with code \d| related to files|$)")
    def nothing(self) -> None:
        self.close().count(0)

    @on(r"Error: Jest: Got error running global(Setup|Teardown)")
    def hook_failed(self, hook: str) -> None:
        run = self.last if self.last and hook == "Teardown" else self.close()
        run.red = f"global{hook} failed"

    @on(r"Test run was interrupted")
    def interrupted(self) -> None:
        if self.last:
            self.last.stopped = "interrupted"

    @on(r"● (Validation Error|Unrecognized CLI Parameter)")
    def misconfigured(self, problem: str) -> None:
        self.close().missing = f"jest did not start: {problem}"


class Jest(Runner):
    name = "jest"
    output = Output(
        JestReader,
        report=JsonReport(read_report, proof='"numRuntimeErrorTestSuites"'),
        tests_print_first=True,
        wrong_value=r"expect\(.*\)\.",
    )
    test_setup = Setup(rf"jest{CONFIG_FILE}|setupTests\..*", keys={"package.json": [("jest",)]})
    probe = NodeProbe("jest", _FLAGS)
    selection = FileSelection()
    reach = NodeFiles()
    ecosystem = ECOSYSTEM

    def command_for_files(self, package: Package, paths: Sequence[str]) -> str | None:
        if '"jest"' not in package.text("package.json"):
            return None
        for path in paths:
            is_anothers = re.search(r"node:test|@playwright/|\bvitest\b|\bcy\.", package.text(path))
            if is_anothers or not re.search(r"\.[cm]?[jt]sx?$", path):
                return None
        files = shlex.join(f"./{path}" for path in paths)
        return f"jest --testPathIgnorePatterns=/node_modules/ --runTestsByPath {files}"

    def runs_package(self, step: Step, folder: str, package: Package) -> bool:
        if not (step.tool and step.tool.name == self.name and step.program == self.name):
            return False
        from ...globs import fits, is_listed
        from ..shared import node_collection as collection

        tests = collection.tests_left_to(step, folder, package)
        if not tests or step.flags & {"--projects", "--roots", "--testMatch", "--testRegex"}:
            return False
        text = collection.settings_text(step, folder, package, ("jest.config",))
        text = text or json.dumps(package.at(folder).table("package.json").get("jest", {}))
        settings = collection.Settings(re.sub("<rootDir>/?", "./", text))
        if settings.has("projects"):
            return collection.is_a_project(folder, package, settings.strings("projects"))
        if settings.has("rootDir") or re.search(r"""(?:from|require)\W+\.""", text):
            return False
        ignored = settings.strings("testPathIgnorePatterns", "modulePathIgnorePatterns")

        def is_run(path: str) -> bool:
            roots = settings.strings("roots") if settings.has("roots") else ["**"]
            if not any(root == "./" or fits(path, f"{root}/**") for root in roots):
                return False
            if settings.has("testMatch") and not is_listed(path, settings.strings("testMatch")):
                return False
            is_matched = collection.matches_any(f"./{path}", settings.strings("testRegex"))
            if settings.has("testRegex") and not is_matched:
                return False
            return not collection.matches_any(f"./{path}", ignored)

        return all(map(is_run, tests))

    def keep_from_watching(self, context: RunContext) -> None:
        _ONCE.install(context)
        _ONCE_IN_CREATE_REACT_APP.install(context)

    def examining(self) -> Examining:
        from .exam import EXAMINING

        return EXAMINING


RUNNER = Jest()
