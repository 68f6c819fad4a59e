"""What an agent said: text in, claims out. No model and no network.

The stages, in order: `normalise`, `layout`, `tokens` and `clauses` (run by `reading`), then
`outcomes`, `subjects` and `results`, and last `reservations` and `revisions`. `work` and `deeds`
read the same clauses for the claims that are not results of checks.
"""

from ..core.records import Claim
from .deeds import find_deeds
from .reading import Reading
from .results import find_results
from .revisions import revise
from .work import find_work

__all__ = ["extract_claims"]


def extract_claims(text: str) -> list[Claim]:
    """Find the claims in an agent's message, in the order in which it makes them."""
    reading = Reading(text)
    statements = revise(find_results(reading.sentences), reading)
    results = list(dict.fromkeys(statement.to_claim(reading.message) for statement in statements))
    claims = [*results, *find_work(reading, results), *find_deeds(reading, results)]
    return sorted(claims, key=lambda claim: claim.span)
