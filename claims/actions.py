"""Whether a clause tells of an edit that the agent has made."""

from itertools import pairwise

from .clauses import Clause
from .roles import LINKS, Role
from .tokens import after, before, has_cue, has_only, has_role, has_sense, has_word
from .vocabulary import cues

# What may stand before a verb whose doer is the agent: "I have also added".
BEFORE_OWN_VERB = LINKS | {Role.SPEAKER, Role.PASS}


def is_affirmed(clause: Clause, at: int) -> bool:
    """Whether a word is asserted, with no "not", "almost" or "partly" near it."""
    tokens = clause.tokens
    if not clause.asserts(at) or has_role(tokens[:at], Role.NONE):
        return False
    nearby = before(tokens, at, 4) + after(tokens, at, 1)
    return not has_role(nearby, Role.NOT, Role.UNFINISHED) and not has_cue(nearby, cues.NEARLY)


def is_deed(clause: Clause, at: int) -> bool:
    """Whether a past verb tells of this change, and not of how things were or are."""
    lead = clause.tokens[:at]
    if not is_affirmed(clause, at) or has_role(lead, Role.BEFORE) or has_word(lead[-2:], "already"):
        return False
    if has_only(lead, BEFORE_OWN_VERB) or has_role(lead[-3:], Role.SPEAKER):
        return not clause.aside
    if not clause.tokens[at].word.isascii():
        return True
    return has_cue(lead[-3:], cues.PERFECT) or has_role(lead[-4:], Role.WORK)


def reports_an_edit(clause: Clause) -> bool:
    """As in "Added X", "I've fixed" and "X has been moved"."""
    if Role.DID not in clause.roles:
        return False
    for at, token in enumerate(clause.tokens):
        if token.role is Role.DID and token.sense != "marked" and is_deed(clause, at):
            return True
    return False


def tells_of_new_behaviour(clause: Clause) -> bool:
    """As in "spaces now collapse" and "it no longer accepts None"."""
    if clause.has_any(Role.PASS, Role.FAIL, Role.SPEAKER, Role.DONE, Role.STILL):
        return False
    tokens = clause.tokens[: clause.real]
    # At the end, "now" does so only after an object: "it returns a tuple now", not "ready now".
    has_an_object = len(tokens) > 4 and tokens[-2].role is Role.WORD
    inner = tokens[1:] if has_an_object else tokens[1:-1]
    if not has_word(inner, "now", "no longer"):
        return False
    subject = tokens[:3]
    return not has_word(subject, "you") and not has_sense(subject, "tests")


def explains_the_fix(clause: Clause) -> bool:
    """As in "the fix was to round once"."""
    opening = clause.tokens[: min(4, clause.real)]
    for noun, verb in pairwise(opening):
        if noun.word in cues.REMEDIES and verb.means(Role.BE, "past"):
            return True
    return False
