"""Playwright Test: its list, line, dot, github and JSON reporters."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ...core.case_ids import CaseId
from ...core.records import CaseOutcome, CheckKind, Json
from ..logs.limits import MAX_FAILURES, Budget
from ..logs.reader import LineReader, on
from ..logs.run import FAILED, PASSED, SKIPPED, Run
from .protocol import JsonReport, Output, Probe, Runner, Selection, Setup
from .shared.node import CONFIG_FILE, SCRIPT_ENDINGS

if TYPE_CHECKING:
    from ..checks.context import RunContext
    from ..checks.expansion import Expansion
    from ..checks.probes import ProbeResults
    from ..detection.package import Package

# Windows PowerShell garbles what it redirects, by code page 437 or 850.
_ARROWS = (" › ", " ΓÇ║ ", " ÔÇ║ ")
_ARROW = f"(?:{'|'.join(_ARROWS)})"
_PASS_MARKS = ("✓", "ok", "Γ£ô", "Ô£ô")
_MARK = "|".join((*_PASS_MARKS, "✘", "x", "Γ£ÿ", "Ô£ÿ"))
_RULE = r"(?: (?>[─=]|[ΓÔ]öÇ)++)?"  # fills the rest of a line
_TEST = rf"(?:(\[.+?\]){_ARROW})?(\S.*?):\d+:\d+{_ARROW}(.+?)"  # its project, file and titles
_RETRY = r"(?: \(retry #\d+\))?"
_TIME = r" \([\d.]++(?:ms|[smhd])\)"
_NEXT_ON_A_TERMINAL = r"(?: {5}\d+ .*)?"  # there, the cursor is moved in place of a line break
_UNFINISHED = "not every test ran"
_NO_BROWSER = r"browserType\.launch\w*: (?:Executable doesn't exist|.* is not found at )"


def _id(project: str, file: str, titles: str) -> str:
    return CaseId.of_titles(file.replace("\\", "/"), project, *re.split(_ARROW, titles)).text


def _untagged_parts(id: str) -> tuple[str, ...]:
    """Tags follow the test's title in some lines, and the title of its step in others."""
    return tuple(re.sub(r"(?> @\S++)++$", "", part) for part in CaseId(id).parts)


class _Summary:
    """What the end of a run says. It has no closing line: it is whole once its counts add up."""

    def __init__(self, run: Run, planned: int | None) -> None:
        self.run = run
        self.planned = planned  # None where the log starts after the run did
        self.is_seen_from_start = False
        self.counts: dict[str, int] = {}
        self.listed: dict[str, str] = {}  # the ids under the counts, each with its count's word

    def restart(self) -> None:
        """Whatever came before, a test printed it."""
        self.is_seen_from_start = True
        self.counts.clear()
        self.listed.clear()

    def count(self, word: str, number: int) -> None:
        counts = self.counts
        counts[word] = number
        passed = counts.get("passed", 0) + counts.get("flaky", 0)
        self.run.count(passed, counts.get("failed", 0), counts.get("skipped", 0))
        if self.planned is None:
            self.run.closed = word == "passed" and self.is_seen_from_start
        else:
            self.run.closed = sum(counts.values()) == self.planned

    def list_test(self, id: str) -> None:
        if self.counts and len(self.listed) < MAX_FAILURES:
            self.listed[id] = next(reversed(self.counts))

    def settle(self) -> None:
        """Only the summary tells a failure from a flaky or an interrupted test."""
        run = self.run
        if not self.counts:
            return
        outputs = self._take_outputs()
        for id, word in self.listed.items():
            if word == "failed":
                run.fail(id, outputs.get(_untagged_parts(id), ""))
            elif word == "flaky":
                run.case(id, PASSED)
            else:
                run.cases.pop(id, None)
        run.retried(self.counts.get("flaky", 0))
        if "interrupted" in self.counts or "did not run" in self.counts:
            run.stopped = run.stopped or _UNFINISHED
        _excuse_missing_browser(run)

    def _take_outputs(self) -> dict[tuple[str, ...], str]:
        """The heading of an error names the test, and then the step in which it failed."""
        tests = set(map(_untagged_parts, self.listed))
        outputs: dict[tuple[str, ...], str] = {}
        for heading in list(self.run.failures):
            parts = _untagged_parts(heading)
            while parts and parts not in tests:
                parts = parts[:-1]
            outputs[parts] = self.run.drop_failure(heading)
        return outputs


class PlaywrightReader(LineReader):
    runner = "playwright"

    def __init__(self, budget: Budget) -> None:
        super().__init__(budget)
        self._summaries: list[_Summary] = []
        self._nested: list[_Summary] = []  # more than one where a test printed a run of its own

    def _start(self, planned: int | None) -> _Summary:
        if self._nested and self._nested[-1].run.closed:
            self._nested.pop()
        summary = _Summary(self.begin(), planned)
        self._summaries.append(summary)
        self._nested.append(summary)
        return summary

    def _resume(self) -> _Summary:
        """The innermost run that has not ended, or else the last."""
        if not self._nested:
            return self._start(None)
        if len(self._nested) > 1 and self._nested[-1].run.closed:
            self._nested.pop()
        self.current = self._nested[-1].run
        return self._nested[-1]

    def _in_progress(self) -> Run:
        """For a line that names a test, and so comes before the real summary."""
        self._resume().restart()
        run = self.open()
        run.closed = False
        return run

    @on(r"Running (\d+) tests? using \d+ workers?(?:, (shard \d+))?")
    def header(self, tests: str, shard: str) -> None:
        self._start(int(tests))
        self.open().place = shard

    @on(
        rf"  ({_MARK}) ++\d+ {_TEST}{_RETRY}{_TIME}{_NEXT_ON_A_TERMINAL}$",
        chatty=True,
        needs=_ARROWS,
    )
    @on(rf"  (-) ++\d+ {_TEST}{_RETRY}{_NEXT_ON_A_TERMINAL}$", chatty=True, needs=_ARROWS)
    def test(self, mark: str, project: str, file: str, titles: str) -> None:
        # A cross that the summary does not list is a test that was expected to fail.
        run = self._in_progress()
        run.unit(file)
        run.case(_id(project, file, titles), PASSED if mark in _PASS_MARKS else SKIPPED)

    @on(rf"\[\d+/\d+\] (?:\(retries\) )?{_TEST}$", chatty=True, needs=_ARROWS)
    def test_started(self, _project: str, file: str, _titles: str) -> None:
        self._in_progress().unit(file)

    @on(rf"  \d+\) {_TEST}{_RULE}$", needs=_ARROWS)
    def error(self, project: str, file: str, titles: str) -> None:
        self.capture(_id(project, file, titles), self._in_progress())

    @on(r"::error file=")
    def annotation(self) -> None:
        """Ends the output of the failure above."""

    @on(r"  (\d+) (failed|interrupted|flaky|skipped|did not run)$")
    @on(rf"  (\d+) (passed){_TIME}$")
    def count(self, number: str, word: str) -> None:
        if all(summary.run.closed for summary in self._nested):
            self._start(None)
        summary = self._resume()
        if self.before().endswith("\n"):
            summary.restart()
        summary.count(word, int(number))
        summary.run.end = self.at

    @on(rf"    {_TEST}{_RULE}$", needs=_ARROWS)
    def listed(self, project: str, file: str, titles: str) -> None:
        if not self._nested or not self._nested[-1].counts:
            self.keep_capturing()
            return
        self._nested[-1].list_test(_id(project, file, titles))
        self.open()

    @on(r"(Timed out waiting \S+ for the test suite to run)")
    def timed_out(self, message: str) -> None:
        self._in_progress().stopped = message

    @on(r"  \d+ errors? (?:was|were) not a part of any test")
    def error_outside_tests(self) -> None:
        if self.last and not self.last.stopped:
            self.last.red = "an error was thrown outside the tests"

    @on(r"   at (\S+\.[cm]?[jt]sx?):\d+$")
    def file_failed(self, file: str) -> None:
        """A run whose files do not all load has no header and no summary."""
        if any(summary.run.opened and not summary.run.closed for summary in self._nested):
            self.keep_capturing()
            return
        above = self.before()
        starts = [found.start() for found in re.finditer(r"\n\w*Error: ", above)]
        if not starts or not above.endswith("\n"):
            return
        error = above[starts[-1] :]
        # This line gives the file from the folder of the tests, where ids start at the project.
        whole_path = re.search(rf"(?<!\S)/\S*/{re.escape(file)}\b", error)
        self._unstarted().fail(whole_path[0] if whole_path else file, error)

    @on(r"Error: No tests found\.?$")
    def nothing(self) -> None:
        self._unstarted().count(0)

    @on(r"Error: (.* config\.webServer\b.*)", needs=("config.webServer",))
    def server_failed(self, message: str) -> None:
        self._unstarted().missing = f"playwright did not start: {message}"

    def _unstarted(self) -> Run:
        self.begin()
        return self.close()

    def finish(self) -> list[Run]:
        for summary in self._summaries:
            summary.settle()
        return super().finish()


def _excuse_missing_browser(run: Run) -> None:
    """A browser that is not installed says nothing about the code."""
    if run.failures and all(re.search(_NO_BROWSER, output) for output in run.failures.values()):
        run.drop_failures()
        run.failed = 0
        run.missing = "a browser is not installed; run `playwright install`"


def _read_report(run: Run, report: Any) -> None:
    config = report["config"]
    # Its files are given from the folder of the tests, and those on the console from the project.
    project_folder = posixpath.dirname(config.get("configFile") or "") or config["rootDir"]
    folder: str = config["rootDir"].removeprefix(project_folder).lstrip("/")
    for file in report["suites"]:
        path = posixpath.join(folder, str(file["file"]))
        for titles, spec in _specs(file, []):
            tags = [f"@{tag}" for tag in spec.get("tags", ())]
            for test in spec["tests"]:
                _record(run, _reported_id(test["projectName"], path, titles, tags), test)
    stats = report["stats"]
    flaky = int(stats["flaky"])
    run.count(int(stats["expected"]) + flaky, int(stats["unexpected"]), int(stats["skipped"]))
    run.retried(flaky)
    if flaky and config.get("failOnFlakyTests"):
        run.red = "a test is flaky, which the config forbids"
    errors = (str(error.get("message", "an error")) for error in report["errors"])
    for message in errors:
        if not message.startswith("Error: No tests found"):
            run.red = run.red or message.partition("\n")[0]
    _excuse_missing_browser(run)


def _specs(suite: Any, groups: list[str]) -> Iterator[tuple[list[str], Any]]:
    for spec in suite["specs"]:
        yield [*groups, spec["title"]], spec
    for inner in suite.get("suites", ()):
        yield from _specs(inner, [*groups, inner["title"]])


def _reported_id(project: str, file: str, titles: Sequence[str], tags: Sequence[str]) -> str:
    """As the console has it: the tags that no title holds come last."""
    text = " › ".join(titles)
    text = " ".join([text, *(tag for tag in tags if tag not in text)])
    return _id(f"[{project}]" if project else "", file, text)


def _outcome(test: Any) -> CaseOutcome | None:
    """None for a test that was interrupted, or never reached."""
    if test["status"] == "unexpected":
        return FAILED
    if test["expectedStatus"] != "passed":
        return SKIPPED
    return None if test["status"] == "skipped" else PASSED


def _first_errors(test: Any) -> str:
    errors = (error for result in test["results"][:1] for error in result.get("errors", ()))
    return "\n".join(str(error.get("message", "")) for error in errors)


def _record(run: Run, id: str, test: Any) -> None:
    outcome = _outcome(test)
    if outcome is None:
        run.stopped = _UNFINISHED
    elif outcome is FAILED:
        run.fail(id, _first_errors(test))
    else:
        run.case(id, outcome)


# Each test has the fields that it has in the JSON report, and its place besides.
_REPORTER = """\
const fs = require("node:fs");
const path = require("node:path");

const report = path.join(__dirname, `playwright-${process.pid}.report`);
const errorOf = (error) => ({ message: error.stack || error.message || error.value });

module.exports = class {
  errors = [];
  printsToStdio() {
    return false;
  }
  onBegin(config, suite) {
    delete process.env.PW_TEST_REPORTER; // a run that a test starts is that test's business
    this.commonTags = config.tags || [];
    this.suite = suite;
    fs.writeFileSync(report, "");
  }
  onError(error) {
    if (error.location) this.errors.push({ file: error.location.file, ...errorOf(error) });
  }
  onEnd() {
    const tests = (this.suite?.allTests() || []).map((test) => ({
      file: test.location.file,
      titlePath: test.titlePath(),
      tags: (test.tags || []).filter((tag) => !this.commonTags.includes(tag)),
      status: test.outcome(),
      expectedStatus: test.expectedStatus,
      results: test.results.map((result) => ({ errors: result.errors.map(errorOf) })),
    }));
    fs.writeFileSync(report, JSON.stringify({ tests, errors: this.errors }));
  }
};
"""


class _ExtraReporter(Probe):
    """Of the usual reporters, only `list` names the tests that pass."""

    def install(self, context: RunContext) -> None:
        reporter = context.folder / "playwright_reporter.cjs"
        reporter.write_text(_REPORTER)
        context.variables["PW_TEST_REPORTER"] = str(reporter)

    def read(self, report: Json, results: ProbeResults) -> None:
        for test in report["tests"]:
            _, project, _, *titles = test["titlePath"]
            id = _reported_id(project, results.relative(test["file"]), titles, test["tags"])
            outcome = _outcome(test)
            output = _first_errors(test)
            if outcome is None:
                results.unreached += 1
            elif not re.search(_NO_BROWSER, output):
                results.add(id, outcome, output)
        if not report["tests"]:  # one file that does not load keeps all from running
            for error in report["errors"]:
                results.add(results.relative(error["file"]), None, error["message"])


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
        from ...core.commands import read_command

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
        report=JsonReport(_read_report, proof='"forbidOnly"'),
        wrong_value=r"expect\(.*\)\.",
    )
    test_setup = Setup(f"playwright{CONFIG_FILE}")
    probe = _ExtraReporter()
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
