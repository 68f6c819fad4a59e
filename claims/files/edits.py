"""An edit that is told of, its verb, and why it may not be asserted."""

from typing import NamedTuple

from ..actions import BEFORE_OWN_VERB, is_deed
from ..clauses import Clause
from ..roles import Role
from ..tokens import Token, has_meaning, has_only, has_role, has_word
from ..vocabulary import editing as words

ACTIONS = {
    "created": "created",
    "added": "created",
    "edited": "modified",
    "tidied": "modified",
    "fixed": "modified",
    "removed": "deleted",
    "renamed": "renamed",
}
ONLY_A_PLACE = "it names the file only as a place"
MAY_BE_MENDED_ELSEWHERE = "a fault that shows in one file may be mended in another"
_MAY_LEAVE_NO_TRACE = "that may leave the file as it was"


class Edit(NamedTuple):
    action: str
    first: Token  # of the words that tell of it
    last: Token
    unasserted: str = ""
    new_name: Token | None = None


def doubt_about(verb: Token, is_inside: bool = False) -> str:
    is_done_with_it = verb.word in words.DONE_WITH_A_FILE and not is_inside
    if is_done_with_it or verb.word in words.LEAVING_NO_TRACE:
        return _MAY_LEAVE_NO_TRACE
    return MAY_BE_MENDED_ELSEWHERE if verb.sense == "fixed" else ""


def is_file_verb(clause: Clause, at: int) -> bool:
    token = clause.tokens[at]
    if token.role is not Role.DID or token.sense not in ACTIONS or not is_deed(clause, at):
        return False
    lead = clause.tokens[:at]
    is_anothers = clause.joint is Role.SO and not has_role(lead, Role.SPEAKER)  # "which created"
    return not is_anothers and not has_word(lead, "had", "thought")


def is_own_verb(clause: Clause, at: int) -> bool:
    lead = clause.tokens[:at]
    is_anothers = clause.joint is not Role.STOP and not has_role(lead, Role.SPEAKER)
    is_passive = has_word(lead, "is", "are", "was", "were", "been")
    if is_anothers or is_passive:
        return False
    return has_only(lead, BEFORE_OWN_VERB) and is_deed(clause, at)


def says_what_changed(tokens: list[Token]) -> bool:
    return has_meaning(tokens, Role.DONE, "heading")
