"""SARIF 2.1.0, by the sections of its specification."""

import codecs
import gzip
import json

import pytest

from holdsup.core.errors import HoldsupError
from holdsup.evidence.logs import documents, read_logs
from support.logs import log, outcome, parse
from support.sarif import ERROR, report, result, run

RULES = [{"id": "A1", "guid": "aa", "defaultConfiguration": {"level": "error"}}, {"id": "B2"}]
PACK = {"name": "pack", "guid": "bb", "rules": [RULES[0] | {"id": "X9"}]}
OK = {"executionSuccessful": True}


def read(data):
    return parse(json.dumps(data))


def from_file(folder, content, name="a.sarif"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_logs([name], folder)


def override(level, **descriptor):
    setting = {"descriptor": descriptor, "configuration": {"level": level}}
    return OK | {"ruleConfigurationOverrides": [setting]}


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"level": "error"}, "fail"),
        ({"level": "warning", "ruleId": "A1"}, "pass"),
        ({"level": "note"}, "pass"),
        ({}, "pass"),
        ({"ruleId": "B2"}, "pass"),
        ({"ruleId": "A1"}, "fail"),
        ({"ruleId": "A1/md5"}, "fail"),
        ({"ruleId": "A10"}, "pass"),
        ({"ruleIndex": 0}, "fail"),
        ({"ruleIndex": -1, "ruleId": "A1"}, "fail"),
        ({"ruleIndex": 7}, "ambiguous"),
        ({"rule": {"index": 0}}, "fail"),
        ({"rule": {"guid": "AA"}}, "fail"),
        ({"rule": {"id": "X9", "toolComponent": {"index": 0}}}, "fail"),
        ({"ruleIndex": 0, "rule": {"toolComponent": {"guid": "bb"}}}, "fail"),
        ({"rule": {"id": "A1", "toolComponent": {"index": 0}}}, "pass"),
        ({"rule": {"index": 0, "toolComponent": {"index": 3}}}, "ambiguous"),
        *(
            ({"kind": k, "ruleId": "A1"}, "pass")
            for k in ("pass", "informational", "notApplicable")
        ),
        *(({"kind": kind}, "ambiguous") for kind in ("open", "review", "failed")),
        ({"kind": "pass", "level": "error"}, "ambiguous"),
        ({"level": "fatal"}, "ambiguous"),
        ({"level": "error", "baselineState": "absent"}, "pass"),
        ({"level": "error", "baselineState": "unchanged"}, "fail"),
    ],
)
def test_a_results_kind_and_level(fields, expected):
    tool = {"driver": {"name": "Scan", "rules": RULES}, "extensions": [PACK]}
    assert outcome(read(report(run(result(**fields), tool=tool)))) == expected


@pytest.mark.parametrize(
    ("invocations", "fields", "expected"),
    [
        ([override("note", index=0)], {"ruleId": "A1"}, "pass"),
        ([override("error", id="B2")], {"ruleIndex": 1}, "fail"),
        ([override("error", id="B2")], {"ruleId": "B2", "level": "note"}, "pass"),
        ([override("note", index=1)], {"ruleId": "A1"}, "fail"),
        ([OK, override("note", index=0)], {"ruleId": "A1"}, "fail"),
        (
            [OK, override("note", index=0)],
            {"ruleId": "A1", "provenance": {"invocationIndex": 1}},
            "pass",
        ),
    ],
)
def test_an_invocation_overrides_a_rules_level(invocations, fields, expected):
    tool = {"driver": {"name": "Scan", "rules": RULES}}
    data = report(run(result(**fields), tool=tool, invocations=invocations))
    assert outcome(read(data)) == expected


@pytest.mark.parametrize(
    ("statuses", "expected"),
    [
        ([], "fail"),
        ([None], "pass"),
        (["accepted"], "pass"),
        (["underReview"], "fail"),
        (["accepted", "rejected"], "fail"),
    ],
)
def test_only_an_accepted_suppression_hides_an_error(statuses, expected):
    requests = [{"kind": "external"} | ({"status": each} if each else {}) for each in statuses]
    (found,) = read(report(run(ERROR | {"suppressions": requests})))
    assert (found.outcome, bool(found.notes)) == (expected, expected == "pass")


def notified(key="toolExecutionNotifications", **fields):
    known = {"driver": {"name": "Scan", "notifications": RULES}}
    return run(tool=known, invocations=[OK | {key: [{"message": {"text": "oh"}, **fields}]}])


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (report(run()), "pass"),
        (report(run(results=None)), "error"),
        (report({"tool": {"driver": {"name": "Scan"}}}), "error"),
        (report(), "ambiguous"),
        (report() | {"runs": None}, "ambiguous"),
        (report({"results": []}), "ambiguous"),
        (report(run(ERROR), run()), "fail"),
        (report(run(), run(results=None)), "error"),
        (report(run(invocations=[OK, {"executionSuccessful": False}])), "error"),
        (report(run(ERROR, invocations=[{"executionSuccessful": False}])), "fail"),
        (report(run(invocations=[OK | {"exitCode": 1}])), "pass"),
        (report(notified(level="error")), "error"),
        (report(notified("toolConfigurationNotifications", level="error")), "error"),
        (report(notified(descriptor={"id": "A1"})), "error"),
        (report(notified()), "pass"),
        (report(run()) | {"version": "2.0.0"}, "ambiguous"),
        ({"version": "1.0.0", "runs": [{"tool": {"name": "Old"}, "results": []}]}, "ambiguous"),
        ({"runs": [run()]}, "ambiguous"),
        ({"version": "3", "runs": [{"seconds": 1}]}, "unknown"),
    ],
)
def test_only_an_analysis_that_ran_to_its_end_is_green(data, expected):
    assert outcome(read(data)) == expected


@pytest.mark.parametrize(
    ("message", "text"),
    [
        ({"text": "{1} in {{{0}}}", "arguments": ["a", "{0}"]}, "{0} in {a}"),
        ({"id": "own", "arguments": ["x"]}, "x is unused"),
        ({"id": "shared"}, "see here"),
        ({"text": "{5}\x1b[2J\nmore"}, "{5}"),
    ],
)
def test_a_message_is_looked_up_and_filled_in(message, text):
    rule = {"id": "A1", "messageStrings": {"own": {"text": "{0} is unused"}}}
    shared = {"shared": {"text": "see [here](1)"}}
    tool = {"driver": {"name": "Scan", "rules": [rule], "globalMessageStrings": shared}}
    (found,) = read(report(run(ERROR | {"message": message}, tool=tool)))
    assert found.failures[0].id == f"app.c:3: A1 {text}"


@pytest.mark.parametrize(
    ("location", "path"),
    [
        ({"uri": "my%20caf%C3%A9.c"}, "my café.c"),
        ({"uri": "file:///home/dev/project/a.c"}, "a.c"),
        ({"uri": "file:///C:/code/a.c"}, "C:/code/a.c"),
        ({"uri": "a.c", "uriBaseId": "SRC"}, "src/a.c"),
        ({"uri": "a.c", "uriBaseId": "UNDEFINED"}, "a.c"),
        ({"index": 0}, "src/b.c"),
        ({"uri": "a.c", "uriBaseId": "LOOP"}, "(no file)"),
    ],
)
def test_a_location_is_a_path_from_the_project(location, path):
    bases = {
        "ROOT": {"uri": "file:///home/dev/project/"},
        "SRC": {"uri": "src/", "uriBaseId": "ROOT"},
        "LOOP": {"uri": "x/", "uriBaseId": "LOOP"},
    }
    artifacts = [{"location": {"uri": "b.c", "uriBaseId": "SRC"}}]
    error = ERROR | {"locations": [{"physicalLocation": {"artifactLocation": location}}]}
    (found,) = read(report(run(error, originalUriBaseIds=bases, artifacts=artifacts)))
    assert found.failures[0].id.startswith(f"{path}:1:")


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        ({"location": {"uri": "red.json"}, "itemCount": 1}, "fail"),
        ({"location": {"uri": "green.json"}}, "pass"),
        ({"location": {"uri": "green.json"}, "itemCount": 1}, "ambiguous"),
        ({"location": {"uri": "green.json"}, "guid": "cc"}, "ambiguous"),
        ({"location": {"uri": "lost.json"}}, "ambiguous"),
        ({"location": {"uri": "../green.json"}}, "ambiguous"),
        ({"location": {"uri": "sarif:/inlineExternalProperties/0"}}, "fail"),
        ({"guid": "cc"}, "fail"),
    ],
)
def test_results_may_lie_in_an_external_property_file(tmp_path, reference, expected):
    folder = tmp_path / "out"
    folder.mkdir()
    for path, results in (("out/red", [ERROR]), ("out/green", []), ("green", [])):
        (tmp_path / f"{path}.json").write_text(json.dumps({"results": results}))
    data = report(run(results=None, externalPropertyFileReferences={"results": [reference]}))
    data["inlineExternalProperties"] = [{"guid": "cc", "results": [ERROR]}]
    assert outcome(from_file(folder, json.dumps(data))) == expected


def mistyped(value):
    """The value with each of its parts in turn replaced by one of another type."""
    yield from (other for other in (7, "x", [7], {"x": 7}, True) if type(other) is not type(value))
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from (value | {key: each} for each in mistyped(inner))
    elif isinstance(value, list):
        yield from ([each] for each in mistyped(value[0]))


def test_a_wrong_type_anywhere_is_never_green():
    rule = {"id": "A1", "defaultConfiguration": {"level": "note"}}
    found = result(ruleId="A1", ruleIndex=0, kind="fail", suppressions=[{"kind": "inSource"}])
    tool = {"driver": {"name": "Scan", "rules": [rule]}}
    data = report(run(found, tool=tool, invocations=[override("warning", index=0)]))
    assert outcome(read(data)) == "pass"
    assert [each for each in mistyped(data) if outcome(read(each)) == "pass"] == []


def test_a_cut_report_or_a_key_said_twice_is_never_green(tmp_path):
    text = json.dumps(report(run()), indent=1)
    twice = text.replace('"results"', f'"results": [{json.dumps(ERROR)}], "results"')
    for damaged in (twice, *(text[:end] for end in range(0, len(text), 9))):
        assert outcome(from_file(tmp_path, damaged)) != "pass"
    assert outcome(parse("ok\n", text[:-9])) == "incomplete"


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: gzip.compress(text.encode()),
        lambda text: text.replace("  ", "\t"),
        lambda text: f"Scanning 2 files\n{text.replace('  ', '')}\nDone.\n",
        lambda text: f"Scanning\n{text.replace('  ', chr(9))}",
        lambda text: f"{text}\nDone.\n",
        lambda text: f"{json.dumps(report(run()))}\n{text}",
    ],
)
def test_it_is_read_however_it_was_saved(tmp_path, save):
    text = log("sarif/bandit.sarif").decode()
    assert from_file(tmp_path, save(text))[-1] == from_file(tmp_path, text)[0]


def test_text_inside_a_report_is_no_other_tools_output():
    message = {"text": "sh: 1: pytest: not found"}
    text = json.dumps(report(run(result(message=message))), indent=2)
    assert [(each.name, each.outcome) for each in parse(text)] == [("Scan", "pass")]


def test_a_report_is_never_of_tests():
    (found,) = read(report(run(result(kind="pass"), name="pytest")))
    assert (found.name, found.kind, found.passed) == ("pytest (SARIF)", "lint", None)


def test_a_damaged_report_in_a_folder_is_not_passed_over(tmp_path):
    (tmp_path / "green.sarif").write_text(json.dumps(report(run())))
    assert outcome(read_logs(["."], tmp_path)) == "pass"
    (tmp_path / "other.sarif").write_text("{}")
    assert outcome(read_logs(["."], tmp_path)) == "unknown"


def test_a_report_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "MAX_DOCUMENT_BYTES", 2000)
    with pytest.raises(HoldsupError, match="JSON report of over"):
        from_file(tmp_path, json.dumps(report(run(*[ERROR] * 50))))
