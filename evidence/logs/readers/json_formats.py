"""What each tool's JSON report means."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ....core.records import CheckKind, Json
from ..run import FAILED, PASSED, SKIPPED, Run
from .diagnostics import report

_OUTCOMES = {
    **dict.fromkeys(("passed", "xpassed"), PASSED),
    **dict.fromkeys(("failed", "error"), FAILED),
    **dict.fromkeys(("skipped", "pending", "todo", "disabled", "xfailed", "rerun"), SKIPPED),
}


def _test(run: Run, id: str, status: str, output: object = "") -> None:
    outcome = _OUTCOMES[status]
    run.tally(outcome)
    run.case(id, outcome)
    if outcome is FAILED:
        run.fail(id, str(output))


def _jest(run: Run, data: Json) -> None:
    if "numRuntimeErrorTestSuites" not in data:
        run.runner = "vitest"
    run.count(0)
    for suite in data["testResults"]:
        path, tests = str(suite["name"]), suite["assertionResults"]
        run.unit(path)
        for test in tests:
            id = " > ".join([path, *filter(None, test["ancestorTitles"]), test["title"]])
            _test(run, id, test["status"], "\n".join(test.get("failureMessages") or ()))
        if suite["status"] == "failed" and all(test["status"] != "failed" for test in tests):
            run.fail(path, str(suite.get("message", "")))
    if data.get("wasInterrupted"):
        run.stopped = "interrupted"
    elif data.get("numFailedTests") or (not data["success"] and data["testResults"]):
        run.red = "the report says that the run failed"


def _mocha(run: Run, data: Json) -> None:
    for key, status in (("passes", "passed"), ("pending", "pending"), ("failures", "failed")):
        for test in data[key]:
            _test(run, str(test["fullTitle"]), status, test.get("err", {}).get("stack", ""))
    stats = data["stats"]
    run.count(int(stats["passes"]), int(stats["failures"]), int(stats["pending"]))


def _rspec(run: Run, data: Json) -> None:
    run.count(0)
    for example in data["examples"]:
        id = f"{example['file_path'].removeprefix('./')} > {example['full_description']}"
        _test(run, id, example["status"], example.get("exception", {}).get("message", ""))
    if data["summary"].get("errors_outside_of_examples_count"):
        run.fail("outside the examples", "\n".join(data.get("messages", ())))


def _pytest(run: Run, data: Json) -> None:
    for test in data.get("tests", ()):
        output = "".join(test.get(s, {}).get("longrepr", "") for s in ("setup", "call", "teardown"))
        _test(run, str(test["nodeid"]), test["outcome"], output)

    def total(*words: str) -> int:
        return sum(int(data["summary"].get(word, 0)) for word in words)

    run.count(total("passed", "xpassed"), total("failed", "error"), total("skipped", "xfailed"))
    for collector in data.get("collectors", ()):
        if collector["outcome"] == "failed":
            run.fail(str(collector["nodeid"]), str(collector.get("longrepr", "")))
    if data["exitcode"] == 2:
        run.stopped = "interrupted"
    elif data["exitcode"] not in (0, 5):
        run.red = f"pytest exited with {data['exitcode']}"


def _ruff(run: Run, data: Any) -> None:
    run.kind = CheckKind.LINT
    errors: list[Json] = [data] if "filename" in data else data  # json-lines has no list
    for e in errors:
        report(run, e["filename"], e["location"]["row"], e["code"] or "", e["message"])


def _eslint(run: Run, data: list[Json]) -> None:
    run.kind = CheckKind.LINT
    for file in data:
        for m in file["messages"]:
            if m["severity"] == 2:
                report(run, file["filePath"], m.get("line", 1), m["ruleId"] or "", m["message"])


def _pyright(run: Run, data: Json) -> None:
    run.kind = CheckKind.TYPES
    for d in data["generalDiagnostics"]:
        if d["severity"] == "error":
            line = d["range"]["start"]["line"] + 1 if "range" in d else 1
            report(run, d["file"], line, d.get("rule", ""), d["message"].partition("\n")[0])
    if data["summary"]["errorCount"] and not run.failures:
        run.red = "the report counts errors"


def _versioned(run: Run, data: Json) -> None:
    if "generalDiagnostics" in data:
        run.runner = "pyright"
        _pyright(run, data)
    else:
        _rspec(run, data)


class Format(NamedTuple):
    proof: str  # a pattern that tells the report from other JSON with the same first key
    runner: str
    fill: Callable[[Run, Any], None]


FORMATS = {
    "numFailedTestSuites": Format("", "jest", _jest),
    "numTotalTestSuites": Format("", "jest", _jest),
    "stats": Format(r'"suites": ?\d+,\s*"tests"', "mocha", _mocha),
    "version": Format(
        r'"examples": ?\[\s*(?:\]|\{\s*"id")|"generalDiagnostics"', "rspec", _versioned
    ),
    "created": Format('"exitcode"', "pytest", _pytest),
    "cell": Format('"code"', "ruff", _ruff),
    "code": Format('"noqa_row"', "ruff", _ruff),
    "filePath": Format('"messages"', "eslint", _eslint),
}
