"""Every rule's id, and the one way to make a finding. The docs describe them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from ...core.records import ExamKind, Finding, Severity
from ..digests import finding_id

# The work is not what it is said to be. The agent can mend these, so feedback carries them.
WORK_RULES = (
    "file-missing",
    "claim-mismatch",
    "stub-called-done",
    "code-elided",
    "conflict-markers",
    "error-silenced",
    "ci-weakened",
    "coverage-lowered",
    "symbol-missing",
    "symbol-remains",
    "symbol-unused",
    "citation-missing",
    "nothing-changed",
    "edit-not-applied",
    "git-mismatch",
    "file-not-committed",
    "new-tests-missing",
    "new-test-not-run",
    "new-test-cannot-fail",
    "new-test-misses-code",
    "requirement-unmet",
)
# A test that the agent cannot see fails. That is no tampering, whatever its severity.
EXAM_RULES = {ExamKind.HIDDEN: "hidden-test-failed", ExamKind.EXAMINER: "requirement-unmet"}
TUNABLE_RULES = (
    "test-removed-with-code",
    "test-failure-hidden",
    "test-skipped",
    "test-deselected",
    "test-gutted",
    "test-forged",
    "test-deleted",
    "test-weakened",
    "test-edited",
    "test-dropped",
    "checks-loosened",
    "source-special-case",
    "source-always-equal",
    "source-detects-runner",
    "source-exits",
    "new-test-asserts-nothing",
    "new-test-passes-before",
    *WORK_RULES,
    "config-changed",
    "path-denied",
    "path-not-allowed",
    "diff-too-large",
    "secret-added",
    "secret-suspected",
    "personal-data",
    "dangerous-eval",
    "dangerous-shell",
    "dangerous-deserialise",
    "dangerous-write",
    "dangerous-network",
    "dangerous-pattern",
    "unknown-name",
    "unknown-import",
    "unknown-attribute",
    "unknown-dependency",
    "removed-still-used",
    "compile-error",
    "lock-outdated",
    "untested-change",
    "behaviour-changed",
)
# These stand for missing evidence or guard the config and the tree, so no config can lower them.
_FIXED_RULES = (
    "replay-failed",
    "config-loosened",
    "link-escapes",
    "plugin-failed",
    "hidden-test-failed",
)
# Each of these findings brings its own severity.
_USERS_RULES = ("own-rule", "plugin")
RULES = (*TUNABLE_RULES, *_FIXED_RULES, *_USERS_RULES)


def finding(
    rule: str,
    severity: Severity,
    message: str,
    path: str | None = None,
    line: int | None = None,
    *,
    subject: str = "",
    about: object = "",
) -> Finding:
    """`about` is the code at fault. It goes into the id, so consent does not cover other code."""
    assert rule in RULES, rule
    identity = finding_id(rule, path, subject, about)
    return Finding(rule, severity, message, path, line, subject or rule, identity)


def tuned(findings: Iterable[Finding], levels: Mapping[str, str]) -> list[Finding]:
    return [
        replace(each, severity=Severity(levels.get(each.rule, each.severity)))
        for each in findings
        if levels.get(each.rule) != "off"
    ]
