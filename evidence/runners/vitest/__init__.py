"""Vitest's default, verbose and dot reporters."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ...logs.reader import LineReader, counts_in, on
from ...logs.run import FAILED, PASSED, SKIPPED, Run
from ..protocol import JsonReport, Output, Runner, Setup
from ..shared.jest_report import read_report
from ..shared.node import CONFIG_FILE, ECOSYSTEM, FileSelection, Flags, NodeProbe, Once
from ..shared.node_reach import NodeFiles

if TYPE_CHECKING:
    from ....core.commands import Step
    from ...change import Change
    from ...checks.context import RunContext
    from ...detection.package import Package
    from ...exams.running import Examining


_FILE = r"(?:\|[^|\n]++\| | \S++  )?(\S+\.(?:[cm]?[jt]sx?|vue|svelte))"
_TRAILER = re.compile(r"(?: \d+m?s| \((?:retry|repeat) x\d+\)| \d+ MB heap used)+$")
_THRESHOLDS = ("lines", "functions", "branches", "statements")
_FLAGS = Flags(
    report=("--reporter=json", "--outputFile.json={output}.report"),
    usual_reporter=("--reporter=default",),
    coverage=(
        "--coverage.enabled",
        "--coverage.provider=v8",
        "--coverage.reporter=lcovonly",
        "--coverage.reportOnFailure",
        "--coverage.reportsDirectory={output}.coverage",
        *(f"--coverage.thresholds.{each}=0" for each in _THRESHOLDS),
    ),
    covered_file="--coverage.include=",
    coverage_needs="@vitest/coverage-v8",
)
# Before version 3 it watches even where it has no terminal.
_ONCE = Once(
    ["vitest"],
    cue=r"\bvitest(?:\.mjs)?(?![\w.-]| run\b| --run\b)",
    dropped="^(--run|--watch(=.*)?|-w)$",
    added=["--run"],
    stops_in_ci=True,
)


class VitestReader(LineReader):
    runner = "vitest"

    def reset(self) -> None:
        self.summarised = False

    @on(r" ?(?:RUN|DEV) +v\d+\.[\w.-]++ ?(.*)")
    def header(self, root: str) -> None:
        self.begin()
        self.open().setting = root

    @on(r" ?RERUN ")
    def rerun(self) -> None:
        self.header(self.last.setting if self.last else "")

    @on(rf" +([✓↓]) {_FILE}( > .+)", chatty=True)
    @on(rf" +(×) {_FILE}( > .+)")
    def test(self, mark: str, path: str, name: str) -> None:
        run = self.open()
        run.unit(path)
        if mark == "✓" and " (retry x" in name:
            run.notes = ["a test passed only on a retry"]
        outcome = {"✓": PASSED, "↓": SKIPPED, "×": FAILED}[mark]
        run.case(path + _TRAILER.sub("", name), outcome)

    @on(rf" [✓↓❯] {_FILE} +\((\d+ tests?.*)\)")
    def file(self, path: str, counts: str) -> None:
        run = self.open()
        run.unit(path)
        if "failed" in counts:
            run.red = "a test failed"

    @on(rf" FAIL  {_FILE}( > .+| \[ .* \])$")
    def failure(self, path: str, name: str) -> None:
        self.capture(path + name if name.startswith(" > ") else path)

    @on(r"⎯+ (?:Unhandled (?:Rejection|Error)|Uncaught Exception|Startup Error) ⎯+$")
    def unhandled(self) -> None:
        self.capture("unhandled error")
        self.run.red = "an error was thrown outside the tests"

    @on(r"⎯")
    def rule(self) -> None:
        """Ends the output of the failure above."""

    @on(r" *Test Files  (.+)")
    def files(self, text: str) -> None:
        self.summarised = False
        if "failed" in text:
            self.open().red = "a test file failed"
        self.run.stopped = "" if _adds_up(text) else "not every test file ran"

    @on(r" +Tests  (no tests|\d+ .*\(\d+\))$")
    def tests(self, text: str) -> None:
        counts = counts_in(text)
        run = self.open()
        skipped = sum(counts.get(word, 0) for word in ("skipped", "todo", "expected"))
        run.count(counts.get("passed", 0), counts.get("failed", 0), skipped)
        if not _adds_up(text):
            run.stopped = "not every test ran"
        self.summarised = True

    @on(r" *(?:Type )?Errors  \d+ (?:error|failed)")
    def errors(self) -> None:
        if self.current:
            self.run.red = self.run.red or "an error was thrown outside the tests"

    @on(r" +Duration  \d")
    def duration(self) -> None:
        if self.current and self.summarised:
            self.close()

    @on(r"No test files found")
    def nothing(self) -> None:
        self.close().count(0)

    def finish(self) -> list[Run]:
        """A run has one summary: where another follows with no header, a test printed the first."""
        runs = super().finish()
        kept: list[Run] = []
        for run in runs:
            if kept and kept[-1].setting and not run.setting and not kept[-1].broken:
                printed = kept.pop()
                run.start, run.setting = printed.start, printed.setting
            kept.append(run)
        return kept


def _adds_up(text: str) -> bool:
    total = re.search(r"\((\d{1,12})\)$", text)
    return not total or sum(counts_in(text).values()) >= int(total[1])


class _VitestSetup(Setup):
    def has_changed_file(self, change: Change, path: str) -> bool:
        """Vite's own config is Vitest's where it has a `test` key."""
        if not path.rpartition("/")[2].startswith("vite.config."):
            return False
        return "test:" in change.base.text(path) or "test:" in change.new.text(path)


class Vitest(Runner):
    name = "vitest"
    output = Output(
        VitestReader,
        report=JsonReport(read_report),
        wrong_value=r"AssertionError|expect\(.*\)\.",
        versions={"vitest": "^ *RUN +v"},
    )
    test_setup = _VitestSetup(f"vitest{CONFIG_FILE}", keys={"package.json": [("vitest",)]})
    probe = NodeProbe("vitest", _FLAGS)
    selection = FileSelection()
    reach = NodeFiles()
    ecosystem = ECOSYSTEM

    def runs_package(self, step: Step, folder: str, package: Package) -> bool:
        if not (step.tool and step.tool.name == self.name):
            return False
        from ...globs import fits, is_listed
        from ..shared.node_collection import Settings, is_a_project, settings_text, tests_left_to

        tests = tests_left_to(step, folder, package)
        if not tests:
            return False
        text = settings_text(step, folder, package, ("vitest.config", "vite.config"))
        listing = settings_text(step, folder, package, ("vitest.workspace", "vitest.projects"))
        settings = Settings(
            f"{text} {{ projects: {listing[listing.find('[') :]} }}" if listing else text
        )
        has_projects = settings.has("projects", "workspace")
        if is_a_project(folder, package, settings.strings("projects", "workspace")):
            return True
        if settings.has("dir", "root") or "mergeConfig" in text:
            return False
        is_chosen = has_projects or settings.has("include")
        included = settings.strings("include") if is_chosen else ["**/*.{test,spec}.*"]
        excluded = settings.strings("exclude") or (["**"] if settings.has("exclude") else [])
        is_excluded = any(fits(path, f"{glob}/**") for path in tests for glob in excluded)
        return not is_excluded and all(is_listed(path, included) for path in tests)

    def keep_from_watching(self, context: RunContext) -> None:
        _ONCE.install(context)

    def examining(self) -> Examining:
        from .exam import EXAMINING

        return EXAMINING


RUNNER = Vitest()
