"""A verdict as SARIF 2.1.0, for code scanning."""

import hashlib
import json
from pathlib import Path
from urllib.parse import quote

from ...core.records import Json, Severity, Verdict
from ...core.redact import redact
from .problems import Problem, clean, problems_of

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LEVELS = {Severity.BLOCK: "error", Severity.REVIEW: "warning", Severity.NOTE: "note"}


def render_sarif(verdict: Verdict, root: Path) -> str:
    problems = problems_of(verdict, root)
    rules = sorted({problem.rule for problem in problems})
    # GitHub rejects a result without a place, so one about the whole change goes to its first file.
    fallback = next((c.path for c in verdict.changes if c.status != "deleted"), ".")
    driver: Json = {
        "name": "holdsup",
        "rules": [{"id": r, "shortDescription": {"text": r.replace("-", " ")}} for r in rules],
    }
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": True, "exitCode": verdict.exit_code}],
        "results": [_result(each, rules.index(each.rule), fallback) for each in problems],
        "properties": {
            "verdict": verdict.id,
            "status": verdict.status,
            "headline": clean(verdict.headline),
        },
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _result(problem: Problem, rule_index: int, fallback: str) -> Json:
    uri = quote(redact(problem.path or fallback), errors="surrogateescape")
    place = {
        "artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": max(problem.line or 1, 1)},
    }
    identity = hashlib.sha256(ascii((problem.rule, problem.key)).encode()).hexdigest()
    return {
        "ruleId": problem.rule,
        "ruleIndex": rule_index,
        "level": _LEVELS[problem.severity],
        # In SARIF's plain text, `[words](target)` is a link.
        "message": {"text": clean(problem.text).replace("](", "\\](")},
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"holdsup/v1": identity[:32]},
    }
