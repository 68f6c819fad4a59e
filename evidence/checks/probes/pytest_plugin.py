"""Runs inside the project's pytest, on any Python 3: records each test's outcome."""

import json
import os
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent


def pytest_configure(config: Any) -> None:
    if os.environ.get("PYTEST_CURRENT_TEST"):
        return  # a pytest that a test starts is that test's business
    wishes = json.loads((FOLDER / "wishes.json").read_text())
    if wishes["thorough"]:
        config.option.maxfail = 0
        config.option.continue_on_collection_errors = True
    if wishes["only"]:
        config.pluginmanager.register(Selector(wishes["only"]))
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Recorder(config))


class Selector:
    def __init__(self, names: "list[str]") -> None:
        self.names = set(names)

    def pytest_collection_modifyitems(self, config: Any, items: "list[Any]") -> None:
        items[:] = [item for item in items if config.cwd_relative_nodeid(item.nodeid) in self.names]


class Recorder:
    def __init__(self, config: Any) -> None:
        self.config = config
        self.cases: dict[str, tuple[str | None, str]] = {}
        self.report = FOLDER / f"pytest-{os.getpid()}-{id(self)}.report"

    def pytest_sessionstart(self) -> None:
        self.report.touch()

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            self.record(report, None)

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.failed or report.skipped or (report.passed and report.when == "call"):
            self.record(report, report.outcome)

    def record(self, report: Any, outcome: "str | None") -> None:
        name = self.config.cwd_relative_nodeid(report.nodeid) or "."
        if self.cases.get(name, ("",))[0] != "failed":
            self.cases[name] = (outcome, report.longreprtext[-4000:] if report.failed else "")

    def pytest_sessionfinish(self, session: Any) -> None:
        cases = [[name, *result] for name, result in self.cases.items()]
        unreached = max(0, session.testscollected - sum(1 for case in cases if case[1]))
        self.report.write_text(json.dumps({"cases": cases, "unreached": unreached}))
