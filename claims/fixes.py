"""Words that report a fix or a feature, which cannot come about without some edit."""

from .actions import BEFORE_OWN_VERB, is_affirmed, is_deed
from .clauses import Clause
from .reading import Reading
from .roles import Role
from .tokens import has_cue, has_only, has_role, has_word, token_at
from .vocabulary import cues
from .vocabulary import editing as words


def find_fix(reading: Reading) -> str | None:
    """The first such words."""
    for sentence, clause in () if reading.proposes_edits else reading.asserted_clauses():
        is_a_label = sentence.is_title and len(sentence.tokens) <= 2
        if Role.DID in clause.roles and not is_a_label and _reports_a_fix(clause):
            tokens = clause.tokens[: clause.real]
            return reading.message.quote(tokens[0].start, tokens[-1].end)[0]
    return None


def _reports_a_fix(clause: Clause) -> bool:
    tokens = clause.tokens
    for at, token in enumerate(tokens):
        is_own = has_only(tokens[:at], BEFORE_OWN_VERB)
        if token.word in words.CHANGING and is_own and is_deed(clause, at):
            return token_at(tokens, at + 1).role is Role.NAME
        if token.word not in words.FIXING or not is_affirmed(clause, at):
            continue
        if is_own:
            # Not the adjective of "fixed width", nor the last of "the rate is flat and fixed".
            follower = token_at(tokens, at + 1)
            is_bare = at == 0 and (follower.role is Role.WORD or clause.place > 0)
            is_adjective = is_bare and len(tokens) <= 2
            return not is_adjective and is_deed(clause, at)
        # "It is implemented in a.py" and "the width is fixed" tell how things are.
        lead = tokens[:at]
        if at == len(tokens) - 1 and not has_word(lead, "was", "were") and not clause.aside:
            is_a_fault = has_role(lead, Role.PROBLEM, Role.WORK)
            return has_cue(lead, cues.PERFECT) or (is_a_fault and has_role(lead, Role.BE))
    return False
