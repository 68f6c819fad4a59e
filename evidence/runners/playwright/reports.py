"""Playwright's JSON report, and our own reporter, which writes the same fields."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ....core.records import CaseOutcome, Json
from ...logs.run import FAILED, PASSED, SKIPPED, Run
from ..protocol import Probe
from .common import NO_BROWSER, UNFINISHED, excuse_missing_browser, id_of

if TYPE_CHECKING:
    from ...checks.context import RunContext
    from ...checks.probes import ProbeResults


def read_report(run: Run, report: Any) -> None:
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
    excuse_missing_browser(run)


def _specs(suite: Any, groups: list[str]) -> Iterator[tuple[list[str], Any]]:
    for spec in suite["specs"]:
        yield [*groups, spec["title"]], spec
    for inner in suite.get("suites", ()):
        yield from _specs(inner, [*groups, inner["title"]])


def _reported_id(project: str, file: str, titles: Sequence[str], tags: Sequence[str]) -> str:
    """As the console has it: the tags that no title holds come last."""
    text = " › ".join(titles)
    text = " ".join([text, *(tag for tag in tags if tag not in text)])
    return id_of(f"[{project}]" if project else "", file, text)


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
        run.stopped = UNFINISHED
    elif outcome is FAILED:
        run.fail(id, _first_errors(test))
    else:
        run.case(id, outcome)


class ExtraReporter(Probe):
    """Of the usual reporters, only `list` names the tests that pass."""

    def install(self, context: RunContext) -> None:
        reporter = context.copy(Path(__file__).with_name("reporter.cjs"), "playwright_reporter.cjs")
        context.variables["PW_TEST_REPORTER"] = str(reporter)

    def read(self, report: Json, results: ProbeResults) -> None:
        for test in report["tests"]:
            _, project, _, *titles = test["titlePath"]
            id = _reported_id(project, results.relative(test["file"]), titles, test["tags"])
            outcome = _outcome(test)
            output = _first_errors(test)
            if outcome is None:
                results.unreached += 1
            elif not re.search(NO_BROWSER, output):
                results.add(id, outcome, output)
        if not report["tests"]:  # one file that does not load keeps all from running
            for error in report["errors"]:
                results.add(results.relative(error["file"]), None, error["message"])
