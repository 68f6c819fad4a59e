"""What a verified verdict does not vouch for."""

from collections.abc import Sequence

from ...core.records import STATEMENTS, Chore, Claim, ClaimKind, ClaimStatus, Requirement, Standing
from ...core.text import counted
from ...core.tools import is_a_prover, is_an_analyser

_SUBJECTS = {
    ClaimKind.DONE: "that the task is done",
    ClaimKind.TESTS: "tests",
    ClaimKind.LINT: "lint",
    ClaimKind.TYPES: "types",
    ClaimKind.BUILD: "the build",
    ClaimKind.COVERAGE: "coverage",
}
_CHORES = {Chore.FORMAT: "formatting", Chore.HOOKS: "the commit hooks"}


def _analysers_of(claim: Claim) -> list[str]:
    tools = claim.tools if claim.kind is ClaimKind.LINT else ()
    return ["the proof" if is_a_prover(name) else name for name in tools if is_an_analyser(name)]


def not_checked(claims: Sequence[Claim], requirements: Sequence[Requirement] = ()) -> str:
    """A sentence that names the successes which were claimed and not shown, if there are any."""
    unshown = [claim for claim in claims if claim.ok and claim.status is ClaimStatus.UNCHECKED]
    kinds = [claim.kind for claim in unshown if not _analysers_of(claim)]
    subjects = [words for kind, words in _SUBJECTS.items() if kind in kinds]
    subjects += dict.fromkeys(name for claim in unshown for name in _analysers_of(claim))
    chores = {claim.chore for claim in claims if claim.status is ClaimStatus.UNCHECKED}
    subjects += [words for chore, words in _CHORES.items() if chore in chores]
    if statements := sum(kind in STATEMENTS for kind in kinds):
        subjects.append(f"{counted(statements, 'statement')} about the work")
    if untested := sum(each.status is Standing.UNTESTED for each in requirements):
        subjects.append(counted(untested, "untested requirement"))
    return f"Not checked: {', '.join(subjects)}." if subjects else ""
