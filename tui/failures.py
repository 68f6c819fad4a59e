"""A verdict's failures and findings, as people are told of them."""

from ..core.case_ids import CaseId
from ..core.records import Age, CheckResult, Failure, Finding, Verdict
from ..core.text import listing

_BY_INTEREST = (Age.NEW, None, Age.FLAKY, Age.PREEXISTING)


def failures_of(verdict: Verdict) -> list[tuple[CheckResult, Failure]]:
    """Those of all its checks, the new ones first."""
    failures = [(check, failure) for check in verdict.checks for failure in check.failures]
    return sorted(failures, key=lambda pair: _BY_INTEREST.index(pair[1].age))


def full_id(check: CheckResult, failure: Failure) -> str:
    """With its package, since each package of a workspace may have a test of this id."""
    if failure.packages:
        return f"{listing(failure.packages)}: {failure.id}"
    return CaseId(failure.id).in_package(check.cwd)


def place_of(finding: Finding) -> str:
    return ":".join(str(part) for part in (finding.path, finding.line) if part)
