"""Set what a message says about commits, branches and pushes against git. No network is used."""

from collections.abc import Iterator

from ...core.records import ClaimKind
from ..judge.rulings import unchecked
from .work import Weighed, Work


def weigh(work: Work) -> Iterator[Weighed]:
    claims = work.claims_of(ClaimKind.GIT)
    if not claims:
        return
    from .git_claims import GitClaims, why_git_cannot_tell

    if why := why_git_cannot_tell(work):
        yield from (Weighed(claim, unchecked(why)) for claim in claims)
    else:
        yield from GitClaims(work, claims).weighed()
