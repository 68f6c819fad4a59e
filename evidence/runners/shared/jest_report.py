"""Jest's JSON report, which Vitest writes too."""

from collections.abc import Iterator
from typing import NamedTuple

from ....core.records import CaseOutcome, Json
from ...logs.run import FAILED, PASSED, SKIPPED, Run

_OUTCOMES = {
    "passed": PASSED,
    "failed": FAILED,
    **dict.fromkeys(("skipped", "pending", "todo", "disabled"), SKIPPED),
}


class Reported(NamedTuple):
    id: str
    status: str | None  # None for a file that failed outside its tests
    output: str


def tests_in(suite: Json, file: str) -> Iterator[Reported]:
    tests = suite["assertionResults"]
    for test in tests:
        id = " > ".join(filter(None, (file, *test["ancestorTitles"], test["title"])))
        yield Reported(id, test["status"], "\n".join(test.get("failureMessages") or ()))
    if suite["status"] == "failed" and all(test["status"] != "failed" for test in tests):
        yield Reported(file, None, str(suite.get("message", "")))


def outcome_of(status: str) -> CaseOutcome:
    return _OUTCOMES.get(status, SKIPPED)


def read_report(run: Run, data: Json) -> None:
    run.count(0)
    for suite in data["testResults"]:
        path = str(suite["name"])
        run.unit(path)
        for test in tests_in(suite, path):
            if test.status is None:
                run.fail(test.id, test.output)
            else:
                run.record(test.id, _OUTCOMES[test.status], test.output)
    if data.get("wasInterrupted"):
        run.stopped = "interrupted"
    elif data.get("numFailedTests") or (not data["success"] and data["testResults"]):
        run.red = "the report says that the run failed"
