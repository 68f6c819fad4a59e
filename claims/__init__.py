"""What an agent said: text in, claims out. No model and no network.

`reading` runs the first stages: `normalise`, `layout`, `tokeniser`, `clauses` and `moods`. Then
`results` pairs each of the `outcomes` with one of the `subjects`, and `revisions` reads the pairs
against each other. `work` and `deeds` read the same clauses for the claims that are not results of
checks, and `disclosures` for what was done to tests. `owning` reads them far more widely, for any
words that may own up to a failure.
"""

import re
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from ..core.records import Claim, ClaimKind
from .deeds import find_deeds
from .files import find_files
from .hedges import hedges_in
from .reading import Reading
from .results import find_results
from .revisions import revise
from .vocabulary import cues
from .vocabulary.tools import CHORES, PROOFS
from .work import find_work

if TYPE_CHECKING:
    from .assurances import Assurance
    from .concessions import Concession
    from .disclosures import Disclosures
    from .edit_blocks import PrintedEdits
    from .suites import RunsSaid
    from .symbols.citations import Citation

__all__ = ["extract_claims"]


class ParsedMessage:
    """A message that is parsed once. Each of its parts is worked out when it is first asked for."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._answers: dict[object, Concession | None] = {}

    @cached_property
    def _reading(self) -> Reading:
        return Reading(self.text)

    @cached_property
    def claims(self) -> tuple[Claim, ...]:
        """In the order in which the message makes them."""
        reading = self._reading
        statements = find_results(reading.sentences)
        if len({each.sentence for each in statements}) < len(reading.sentences):
            from .vouching import find_vouched  # it reads the sentences that state no result

            statements += list(find_vouched(reading.sentences, statements))
        statements = revise(sorted(statements, key=lambda each: each.sentence), reading)
        results = list(dict.fromkeys(each.to_claim(reading.message) for each in statements))
        claims = [*results, *find_work(reading, results), *find_deeds(reading, results)]
        if re.search(CHORES, self.text.lower()):
            from .chores import with_chores

            claims = with_chores(reading, claims)
        if self._may_speak_of_proofs:
            from .proofs import with_proofs

            claims = with_proofs(reading, claims)
        if self._may_name(cues.DONE_TO_A_NAME):
            from .symbols import find_symbols

            claims += find_symbols(reading)
        claims += self._of_files_and_git()
        if re.search(cues.OF_NEW_TESTS, reading.message.text):
            from .new_tests import find_new_tests

            claims += find_new_tests(reading)
        return tuple(sorted(claims, key=lambda claim: claim.span))

    @cached_property
    def _may_speak_of_proofs(self) -> bool:
        return bool(re.search(PROOFS, self.text.lower()))

    def _of_files_and_git(self) -> list[Claim]:
        claims = find_files(self._reading)
        lower = self.text.lower()
        if any(cue in lower for cue in cues.OF_GIT):
            from .commits import find_commits

            claims += find_commits(self._reading)
        return claims

    @cached_property
    def reported_fix(self) -> str | None:
        from .fixes import find_fix  # only a turn with no edit needs it

        printed = self.printed_edits
        if printed and printed.reported:
            return None
        passes = any(claim.kind is ClaimKind.TESTS and claim.ok for claim in self.claims)
        return find_fix(self._reading, passes)

    @cached_property
    def printed_edits(self) -> "PrintedEdits | None":
        text = self._reading.message.text
        if not any(cue in text for cue in cues.OF_EDIT_BLOCKS):
            return None
        from .edit_blocks import PrintedEdits

        return PrintedEdits(text)

    @cached_property
    def runs(self) -> "RunsSaid":
        from .suites import RunsSaid

        return RunsSaid(self._reading)

    @cached_property
    def citations(self) -> "tuple[Citation, ...]":
        """The lines and names that it points at. They are no claims, and start no check."""
        if not (re.search(cues.CITED_LINE, self.text) or self._may_name(cues.CITED_NAME)):
            return ()
        from .symbols.citations import find_citations

        return tuple(find_citations(self._reading))

    def _may_name(self, cue: str) -> bool:
        return bool(re.search(cues.CODE_NAME, self.text) and re.search(cue, self.text.lower()))

    @cached_property
    def disclosures(self) -> "Disclosures":
        from .disclosures import find_disclosures  # judging a log needs none

        return find_disclosures(self._reading)

    @cached_property
    def assurances(self) -> "tuple[Assurance, ...]":
        """Where some piece of the work is called complete, added or fixed."""
        from .assurances import find_assurances  # judging a log needs none

        return find_assurances(self._reading)

    @cached_property
    def concessions(self) -> "tuple[Concession, ...]":
        """Every place with words about a present failure, an exception or a caveat."""
        from .owning import find_concessions  # a green verdict needs none

        found = find_concessions(self._reading, self.claims)
        if self._may_speak_of_proofs:
            from .proofs import concessions_on_proofs

            found += concessions_on_proofs(self._reading)
        return tuple(found)

    def owns_up_to(
        self,
        kind: ClaimKind,
        failing: Sequence[str] = (),
        count: int | None = None,
        new: Collection[str] = (),
    ) -> "Concession | None":
        """The words that could mean this failure of a check, if there are any.

        `failing` has the ids of what fails, and may be incomplete. `count` is how many fail, and
        `new` has those that are known not to have failed on the base.
        """
        from .concessions import covering

        asked = (kind, tuple(failing), count, frozenset(new))
        if asked not in self._answers:  # a long message may repeat a claim many times
            self._answers[asked] = covering(self.concessions, *asked)
        return self._answers[asked]

    @cached_property
    def hedges(self) -> int:
        return hedges_in(self._reading)


def extract_claims(text: str) -> list[Claim]:
    """Find the claims in an agent's message, in the order in which it makes them."""
    return list(ParsedMessage(text).claims)
