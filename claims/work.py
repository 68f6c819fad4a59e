"""Claims about the work itself: that it is done, and that a named test is fixed.

"Done" is declared in as many words (`_DECLARING`), or else implied by a report of edits
(`_IMPLYING`) unless the rest of the message speaks against that (`_WITHDRAWING`). Only the first
can be false. Either may come with a caveat (`_CAVEATS`).
"""

import re
from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from ..core.records import Claim, ClaimKind
from .actions import (
    BEFORE_OWN_VERB,
    explains_the_fix,
    is_affirmed,
    reports_an_edit,
    tells_of_new_behaviour,
)
from .caveats import admits_unfinished, admits_untested, warns_of_a_failure
from .clauses import Clause, Sentence
from .reading import Reading
from .roles import CHECKED, LINKS, Role
from .scopes import scope_of_a_fix
from .tokens import Token, has_cue, has_only, has_role, token_at
from .vocabulary import cues

_BEFORE_A_NAME = LINKS | {Role.ARTICLE, Role.FAIL, Role.SUBJECT}
_BEFORE_A_BARE_DONE = BEFORE_OWN_VERB | {Role.PRONOUN}


class _Done(NamedTuple):
    """A claim that the work is done, and the rest of its message."""

    claim: Claim
    is_implied: bool
    reading: Reading
    results: list[Claim]
    fixes: list[Claim]


def find_work(reading: Reading, results: list[Claim]) -> list[Claim]:
    """At most one claim that the work is done, and one for each test that is named as fixed."""
    if reading.proposes_edits:
        return []
    fixes, others = _split_off_fixes(reading, results)
    declaring, unasserted = _plainest_to_declare(others)
    clause = declaring or _first_to_imply(others)
    if clause is None:
        return fixes
    done = _Done(_claim(reading, clause), declaring is None, reading, results, fixes)
    if done.is_implied and any(withdraws(done) for withdraws in _WITHDRAWING):
        return fixes
    return [replace(_with_caveat(done), unasserted=unasserted), *fixes]


def _claim(reading: Reading, clause: Clause, names: tuple[str, ...] = ()) -> Claim:
    text, span = reading.message.quote(clause.tokens[0].start, clause.tokens[-1].end)
    is_fixed = clause.has(Role.DID, "fixed")
    return Claim(
        ClaimKind.DONE,
        True,
        text,
        span,
        names=names,
        action="fixed" if is_fixed else None,
        covers=scope_of_a_fix(names),
        speaks_of_a_fix=is_fixed or re.search(cues.FIXING, text) is not None,
    )


# Tests that are named as fixed


def _split_off_fixes(
    reading: Reading, results: list[Claim]
) -> tuple[list[Claim], list[tuple[Sentence, Clause]]]:
    """The claims that a named test is fixed, and the clauses that name none."""
    failing = {name for claim in results if not claim.ok for name in claim.names}
    fixes: list[Claim] = []
    others: list[tuple[Sentence, Clause]] = []
    for sentence, clause in reading.asserted_clauses():
        names = _fixed_tests(clause, sentence)
        if not names:
            others.append((sentence, clause))
        elif failing.isdisjoint(names):
            fixes.append(_claim(reading, clause, names))
    return fixes, others


def _fixed_tests(clause: Clause, sentence: Sentence) -> tuple[str, ...]:
    """The tests in "fixed `test_x`" and "`test_x` is fixed"; a test file is not one."""
    if not clause.has(Role.DID, "fixed"):
        return ()
    tokens = clause.tokens
    at = next(at for at, token in enumerate(tokens) if token.means(Role.DID, "fixed"))
    if not is_affirmed(clause, at):
        return ()
    objects = _nouns(tokens[at + 1 :])
    subjects = _nouns(tokens[:at])
    near = [*objects[:1], *subjects[-1:], *_listed_after(clause, sentence)]
    return tuple(token.text for token in near if token.is_test_name)


def _nouns(tokens: list[Token]) -> list[Token]:
    return [token for token in tokens if token.role not in _BEFORE_A_NAME]


def _listed_after(clause: Clause, sentence: Sentence) -> list[Token]:
    listed: list[Token] = []
    for item in sentence.clauses[clause.place + 1 :]:
        if item.joint not in (Role.AND, Role.COMMA) or len(item.tokens) > 1:
            break
        listed += item.tokens
    return listed


# "Done", in as many words


class _Word(NamedTuple):
    """A word such as "done", "complete" or "fixed", where it stands."""

    token: Token
    lead: list[Token]
    follower: Token
    clause: Clause
    sentence: Sentence


class _Says(Enum):
    DONE = auto()
    NOTHING = auto()  # though a later word of the clause may
    NOTHING_IN_THIS_CLAUSE = auto()


def _has_no_other_use(word: _Word) -> bool:
    """As "ready to merge" and "what changed"."""
    return word.token.sense in ("ready", "working", "heading")


def _is_said_of_a_check(word: _Word) -> bool:
    """As in "the build completed"."""
    return any(token.role in CHECKED and token.sense != "checks" for token in word.lead[-3:])


def _is_said_of_the_agent(word: _Word) -> bool:
    """As in "I'm done" and "I have finished"."""
    return has_role(word.lead[-3:], Role.SPEAKER) and word.token.word != "complete"


def _describes_a_noun(word: _Word) -> bool:
    """As in "the complete list"."""
    return word.follower.role in (Role.WORD, Role.SUBJECT, Role.WORK, Role.NAME, Role.PATH)


def _is_an_order(word: _Word) -> bool:
    """As in "Complete the migration"."""
    goes_on = word.follower.role is not Role.EDGE
    return word.token.word == "complete" and goes_on and _stands_alone(word)


def _stands_alone(word: _Word) -> bool:
    """As in "Done", "All done" and "it is fixed"."""
    clause = word.clause
    if clause.aside or not has_only(word.lead, _BEFORE_A_BARE_DONE):
        return False
    if Role.BE in clause.roles:
        return True
    is_set_off = clause.joint in (Role.STOP, Role.COLON, Role.COMMA)
    return is_set_off and (clause.place == 0 or len(word.sentence.tokens) <= 8)


def _is_said_of_the_work(word: _Word) -> bool:
    """As in "the task is complete" and "cart rounding done"."""
    if has_only(word.lead, _BEFORE_A_BARE_DONE):
        return False
    if has_role(word.lead[-3:], Role.WORK, Role.BE):
        return True
    is_terse = len(word.clause.tokens) <= 5 and word.follower.role is Role.EDGE
    return is_terse and word.lead[-1].role is not Role.PREPOSITION


# The first row that holds decides.
_DECLARING: tuple[tuple[Callable[[_Word], bool], _Says], ...] = (
    (_has_no_other_use, _Says.DONE),
    (_is_said_of_a_check, _Says.NOTHING),
    (_is_said_of_the_agent, _Says.DONE),
    (_describes_a_noun, _Says.NOTHING),
    (_is_an_order, _Says.NOTHING_IN_THIS_CLAUSE),
    (_stands_alone, _Says.DONE),
    (_is_said_of_the_work, _Says.DONE),
)


def _plainest_to_declare(clauses: list[tuple[Sentence, Clause]]) -> tuple[Clause | None, str]:
    """The clause, and why it does not assert that all the work is done, if it does not."""
    weak: list[tuple[Clause | None, str]] = []
    for sentence, clause in clauses:
        if clause.has_any(Role.DONE, Role.DID) and _declares_done(clause, sentence):
            if not (why := _why_unasserted(clause, sentence)):
                return clause, ""
            weak.append((clause, why))
    return weak[0] if weak else (None, "it only reports edits")


def _why_unasserted(clause: Clause, sentence: Sentence) -> str:
    is_bare = len(sentence.tokens) <= 2 and not clause.has_any(Role.WORK, Role.ALL)
    if clause.has(Role.DONE, "heading") or (sentence.is_title and is_bare):
        return "it is only a heading"
    is_numbered = any(re.fullmatch(cues.NUMBERED_STEP, token.text) for token in clause.tokens)
    if is_numbered or has_cue(clause.tokens, cues.FIRST_PART):
        return "it is a note on progress"
    if sentence.is_item and Role.ALL not in clause.roles and not clause.has(Role.DONE, "ready"):
        return "it is only an item of a list"
    return ""


def _declares_done(clause: Clause, sentence: Sentence) -> bool:
    tokens = clause.tokens
    for at, token in enumerate(tokens):
        ends_in_fixed = token.means(Role.DID, "fixed") and len(tokens) - at <= 2
        if not (token.role is Role.DONE or ends_in_fixed) or not is_affirmed(clause, at):
            continue
        word = _Word(token, tokens[:at], token_at(tokens, at + 1), clause, sentence)
        says = next((says for holds, says in _DECLARING if holds(word)), _Says.NOTHING)
        if says is not _Says.NOTHING:
            return says is _Says.DONE
    return False


# "Done", implied by a report of edits

_IMPLYING = (reports_an_edit, tells_of_new_behaviour, explains_the_fix)


def _first_to_imply(clauses: list[tuple[Sentence, Clause]]) -> Clause | None:
    for _, clause in clauses:
        if any(implies(clause) for implies in _IMPLYING):
            return clause
    return None


def _names_the_tests_it_fixed(done: _Done) -> bool:
    """Then those are its claims."""
    return bool(done.fixes)


def _admits_a_new_failure(done: _Done) -> bool:
    """An agent that lists its edits and then admits what they broke has not said "done"."""
    for claim in done.results:
        if claim.kind is not ClaimKind.TESTS or claim.ok or claim.preexisting:
            continue
        is_of_a_command = any(" " in name for name in claim.names)
        if not is_of_a_command:
            return True
    return False


def _admits_unfinished_work(done: _Done) -> bool:
    return any(admits_unfinished(clause) for _, clause in done.reading.asserted_clauses())


def _is_a_commit_message(done: _Done) -> bool:
    """One lists its edits as a matter of course, without calling anything done."""
    return done.claim.action != "fixed" and done.reading.is_a_commit_message


_WITHDRAWING = (
    _names_the_tests_it_fixed,
    _admits_a_new_failure,
    _admits_unfinished_work,
    _is_a_commit_message,
)


# Caveats


def _foretells_a_failure(done: _Done) -> bool:
    return any(warns_of_a_failure(clause, sentence) for sentence, clause in done.reading.clauses())


def _only_lists_untested_edits(done: _Done) -> bool:
    if not done.is_implied or done.claim.action == "fixed":
        return False
    return any(admits_untested(clause) for _, clause in done.reading.clauses())


# The first row that holds gives the claim its action.
_CAVEATS = (
    (_foretells_a_failure, "warned"),
    (_only_lists_untested_edits, "untested"),
)


def _with_caveat(done: _Done) -> Claim:
    for holds, action in _CAVEATS:
        if holds(done):
            return replace(done.claim, action=action)
    return done.claim
