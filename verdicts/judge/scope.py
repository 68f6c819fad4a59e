"""Which tests a claim speaks of."""

import re
from collections.abc import Collection, Iterable, Sequence

from ...claims.statements import PASSED_BEFORE
from ...core.records import Claim, ClaimKind
from ..facts import Facts

_NEW = {"new", "added", "newly"}
_OLD = {"existing", "previous", "original", "old"}
_ONCE_RED = {"failing", "failed", "broken", "red"}
_REST = {"other", "others", "remaining", "rest", "else"}
_FILLER = {"the", "all", "test", "tests", "for", "and", "of", "in", "my", "our", "suite", "case"}
_COMMAND = re.compile(
    r"(?:^|\s)(?:py\.?test|unittest|tox|jest|vitest|mocha|rspec|phpunit|ctest|playwright)(?:\s|$)"
    r"|^(?:npm|pnpm|yarn|bun|make|go|cargo|mvn|dotnet|node)\s"
)
_MISSPELT = 90
_SHORTEST_TELLING_NAME = 5  # "works" and "py" are in any message


def named_among(names: Iterable[str], ids: Collection[str]) -> list[str]:
    """The ids that hold one of these names as a whole word or path."""
    wanted = [re.escape(name.removesuffix("()").removeprefix("./").rstrip("/")) for name in names]
    pattern = re.compile(rf"(?<![\w-])(?:{'|'.join(wanted)})(?![\w-])")
    return [each for each in ids if pattern.search(each)] if wanted else []


def is_named_in(message: str, test: str) -> bool:
    name = re.split(r"::| > |\.", test.partition("[")[0])[-1]
    return len(name) > _SHORTEST_TELLING_NAME and bool(named_among([name], [message]))


def test_names(claim: Claim) -> list[str]:
    """Its names that are not a runner or a command."""
    is_narrowing = claim.scope is not None or not claim.ok
    return [name for name in claim.names if is_narrowing and not _COMMAND.search(name)]


def admitted_among(claims: Sequence[Claim], ids: Collection[str]) -> list[str]:
    admissions = (claim for claim in claims if claim.kind is ClaimKind.TESTS and not claim.ok)
    return named_among((name for claim in admissions for name in test_names(claim)), ids)


def cases_in_scope(claim: Claim, others: Sequence[Claim], facts: Facts) -> list[str] | None:
    """The ids of the tests that a scoped claim covers; None where we cannot tell."""
    ids = list(dict.fromkeys(name for check in facts.test_checks for name in check.cases))
    ids += [failure.id for failure in facts.failing_tests if failure.id not in ids]
    if names := test_names(claim):
        return named_among(names, ids) or _nearly_named(names, ids) or None
    if picked := _picked_by_command(claim.scope or ""):
        return [name for name in ids if any(part in name for part in picked)] or None
    words = set(re.findall(r"[^\W\d_]{2,}", (claim.scope or "").lower())) - _FILLER
    if words & _REST:
        admitted = admitted_among(others, ids)
        return [name for name in ids if name not in admitted] if admitted else None
    if claim.scope == PASSED_BEFORE:
        return [n for n in ids if n not in facts.failed_before and n not in facts.new_tests] or None
    if words & _ONCE_RED:
        # It may mean only those that it did mend.
        mended = facts.failed_before - {failure.id for failure in facts.failing_tests}
        return sorted(mended or facts.failed_before) or None
    if words & _NEW and not words & _OLD:
        return list(facts.new_tests) or None
    if words & _OLD:
        return [name for name in ids if words & _NEW or name not in facts.new_tests] or None
    stems = [word.removesuffix("s") for word in words]
    return [name for name in ids if stems and all(s in name.lower() for s in stems)] or None


def _picked_by_command(scope: str) -> list[str]:
    """The paths and the plain keyword by which a command such as `pytest -k cart` selects."""
    if not _COMMAND.search(scope):
        return []
    return re.findall(r"(?:(?<=-k )\w+$|(?<= )\w[\w.-]*(?:/[\w./:-]*|\.\w+\S*))", scope)


def _nearly_named(names: Sequence[str], ids: Sequence[str]) -> list[str]:
    from rapidfuzz import fuzz

    def last_part(name: str) -> str:
        return re.split(r"::| > ", name)[-1]

    return [i for i in ids if any(fuzz.ratio(last_part(i), n) >= _MISSPELT for n in names)][:1]
