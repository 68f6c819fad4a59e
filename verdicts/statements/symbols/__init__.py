"""Set what a message says about names in the code against the code."""

from collections.abc import Iterator

from ....core.records import ClaimKind, Finding
from ..work import Weighed, Work


def weigh(work: Work) -> Iterator[Weighed | Finding]:
    claims = work.claims_of(ClaimKind.SYMBOL)
    if claims:
        from .weighing import weigh_claims

        yield from weigh_claims(work, claims)
    if work.message.citations and not (work.facts.spans_branches or work.facts.is_stale):
        from .citations import missing_citations

        claimed = {name for claim in claims for name in claim.names}
        cited = [each for each in work.message.citations if each.name not in claimed]
        change = work.since_session_began or work.change
        yield from missing_citations(cited, work.source, change.base if change else None)
