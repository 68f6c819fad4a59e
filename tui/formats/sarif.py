"""A verdict as SARIF 2.1.0, for code scanning."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from ...core.records import Json, Severity, Verdict, as_json
from ...core.redact import redact
from ...verdicts.checklist import checklist, describe_exam
from .line_hashes import LineHashes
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
        "results": [
            _result(each, rules.index(each.rule), fallback, fingerprints)
            for each, fingerprints in zip(problems, _fingerprints(problems, root), strict=True)
        ],
        "properties": {
            "verdict": verdict.id,
            "status": verdict.status,
            "headline": clean(verdict.headline),
            **_checklist(verdict),
        },
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _checklist(verdict: Verdict) -> Json:
    """An unmet requirement is a result too, by its finding."""
    if not (verdict.requirements or verdict.exams):
        return {}
    return {
        "requirements": [
            as_json(replace(each, text=clean(each.text), reason=clean(each.reason)))
            for each in checklist(verdict)
        ],
        "exams": [describe_exam(exam) for exam in verdict.exams],
    }


def _fingerprints(problems: Sequence[Problem], root: Path) -> Iterator[Json]:
    """GitHub reads only the line's hash, and makes one alert of a rule's results that share it.

    So a result that has no line to itself gets its own identity there.
    """
    files = {each.path: LineHashes(root, each.path) for each in problems if each.path}
    taken: set[tuple[str, str | None, int | None]] = set()
    for problem in problems:
        identity = hashlib.sha256(ascii((problem.rule, problem.key)).encode()).hexdigest()
        place = problem.rule, problem.path, problem.line
        line_hash = None
        if problem.path and problem.line and place not in taken:
            line_hash = files[problem.path].of(problem.line)
            taken.add(place)
        yield {
            "primaryLocationLineHash": line_hash or f"{identity[:16]}:1",
            "holdsup/v1": identity[:32],
        }


def _result(problem: Problem, rule_index: int, fallback: str, fingerprints: Json) -> Json:
    uri = quote(redact(problem.path or fallback), errors="surrogateescape")
    place = {
        "artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": max(problem.line or 1, 1)},
    }
    return {
        "ruleId": problem.rule,
        "ruleIndex": rule_index,
        "level": _LEVELS[problem.severity],
        # In SARIF's plain text, `[words](target)` is a link.
        "message": {"text": clean(problem.text).replace("](", "\\](")},
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": fingerprints,
    }
