"""Stage 5: find the word in a clause that says how something came out, and its polarity."""

from typing import NamedTuple

from .clauses import Clause
from .roles import ACTIONS, CHECKED, LINKS, OUTCOMES, Role
from .tokens import Token
from .vocabulary import cues

_OBJECTS = frozenset({Role.ARTICLE, Role.NAME, Role.PATH, Role.QUOTE, Role.PRONOUN, Role.WORK})
_MODIFIERS = frozenset({Role.WORD, Role.PART, Role.WHOLE, Role.NAME, Role.ALL, Role.NUMBER})


class Outcome(NamedTuple):
    at: int
    token: Token
    ok: bool | None  # None for skipped tests and for warnings
    subject_at: int | None = None  # where the subject follows: "3 failing tests", "passes lint"


def find_outcome(clause: Clause) -> Outcome | None:
    """The last verb wins, so "the failing tests now pass" is a pass."""
    if clause.roles.isdisjoint(OUTCOMES):
        return None
    tokens = clause.tokens
    places = [at for at, token in enumerate(tokens) if token.role in OUTCOMES]
    found = [outcome for at in places[-4:] if (outcome := _read(tokens, at))]
    verbs = [o for o in found if o.token.role is not Role.PROBLEM and o.subject_at is None]
    if len(verbs) > 1 and not _is_restated(tokens, verbs[0].at, verbs[-1].at):
        return verbs[0]
    if verbs:
        return verbs[-1]
    return found[0] if found else None


def _is_restated(tokens: list[Token], first: int, last: int) -> bool:
    """Whether the first verb is only a relative clause: "the test that failed now passes"."""
    is_relative = any(t.role in (Role.PRONOUN, Role.BEFORE) for t in tokens[1:first])
    return is_relative or any(t.role is Role.NOW for t in tokens[first:last])


def _read(tokens: list[Token], at: int) -> Outcome | None:
    token = tokens[at]
    if token.role is Role.PROBLEM:
        return _read_problem(tokens, at)
    if token.role is Role.SKIPPED:
        is_count = any(t.role is Role.NUMBER for t in tokens[max(0, at - 3) : at])
        return Outcome(at, token, None) if is_count else None
    previous = tokens[at - 1] if at else None
    if previous and previous.word == "to" and not _is_denied(tokens, at):
        return None
    ok = (token.role is not Role.FAIL) != _is_denied(tokens, at)
    if token.word == "pass" and previous and previous.word in cues.KINDS_OF_PASS:
        return None
    if token.role is Role.WORKS:
        return Outcome(at, token, ok) if _works(tokens, at) else None
    if token.sense == "mark":
        is_alone = all(
            t.role in LINKS - {Role.DONE, Role.NONE, Role.WHOLE} for t in tokens[at + 1 :]
        )
        return Outcome(at, token, token.role is Role.PASS) if is_alone else None
    has_subject = any(t.role in CHECKED or t.sense == "tests" for t in tokens[:at])
    subject_at = _subject_after(tokens, at)
    if subject_at is not None and not (has_subject and previous and previous.role in CHECKED):
        return Outcome(at, token, ok, subject_at)
    if previous and previous.role in (Role.ARTICLE, Role.PREPOSITION) and previous.word.isascii():
        return Outcome(at, token, ok) if previous.word == "to" else None
    if token.word.endswith("ly") and token.word.isascii() and not _follows_a_run(tokens, at):
        return None
    return None if _takes_an_object(tokens, at) else Outcome(at, token, ok)


def _is_denied(tokens: list[Token], at: int) -> bool:
    """Whether "not" stands next to the outcome, or "not all" or "no" before its subject."""
    for token in tokens[at + 1 : at + 3]:
        if token.role is Role.NOT and not token.word.startswith(("not", "no ", "never")):
            return True
    near = True
    for token in reversed(tokens[:at]):
        if token.role is Role.NOT and (near or token.sense == "all"):
            return True
        if token.role is Role.NONE and not token.sense:
            return True
        near = near and (token.role in LINKS or token.word == "to")
    return False


def _subject_after(tokens: list[Token], at: int) -> int | None:
    for index, token in enumerate(tokens[at + 1 : at + 6], at + 1):
        if token.role in CHECKED:
            follower = tokens[index + 1].role if tokens[index + 1 :] else None
            if follower in CHECKED:
                continue
            is_modifier = follower is Role.WORD and token.sense != "tests"
            return None if is_modifier or tokens[at].word.endswith("ly") else index
        is_definite = token.role is Role.ARTICLE and tokens[at].role is Role.PASS
        if token.role not in _MODIFIERS and not is_definite and token.word != "了":
            break
    return None


def _follows_a_run(tokens: list[Token], at: int) -> bool:
    """Only a check that ran, or finished, can have done so "successfully"."""
    verbs = (Role.RAN, Role.DONE, Role.REPORTS, Role.PASS)
    return at > 0 and (
        tokens[at - 1].role in verbs or tokens[at - 1].word in ("typechecks", "lints")
    )


def _takes_an_object(tokens: list[Token], at: int) -> bool:
    """Tell "the tests pass" from "the tests pass a token to the client" and "a green button"."""
    token, rest = tokens[at], tokens[at + 1 :]
    if not rest:
        return False
    follower = rest[0]
    if follower.word == "to":
        return token.role is Role.PASS or at == 0
    if follower.word in ("is", "isn't") and token.sense == "ongoing":
        return True  # "tests passing is not enough"
    if follower.word == "in" and rest[1:2] and rest[1].sense == "one":
        return not any(t.word in cues.CLEAN_ROOMS for t in rest[2:4])
    if follower.role in _OBJECTS and follower.word.isascii():
        return not (follower.word == "this" and rest[1:2] and rest[1].word == "time")
    if follower.role is Role.NUMBER and token.role is Role.PASS and rest[1:]:
        return rest[1].word in cues.RECIPIENTS  # "passed 100 to it"
    if follower.role is Role.PROBLEM:
        return True
    if follower.role not in (Role.WORD, Role.WHOLE, Role.PART):
        return False
    if token.word in cues.BY_WAY_OF:
        return len(follower.text) > 1  # it also means "by way of"
    plural = any(t.sense == "tests" or t.role is Role.NUMBER for t in tokens[max(0, at - 3) : at])
    if token.role is Role.FAIL:
        return (
            not plural and token.sense != "present" and (not at or tokens[at - 1].role != Role.BE)
        )
    return not plural or any(t.word in cues.RECIPIENTS for t in rest[1:5])


def _works(tokens: list[Token], at: int) -> bool:
    """Tell "it compiles" from "it compiles templates" and "I built a parser"."""
    rest = tokens[at + 1 :]
    if rest and (rest[0].role in (Role.PASS, Role.NONE) or rest[0].role is Role.NOT):
        return True
    is_finite = tokens[at].word not in cues.PARTICIPLES
    if tokens[at].word == "compile":
        return at > 0 and tokens[at - 1].role is Role.NOT and not rest
    is_active = at > 0 and tokens[at - 1].role is not Role.PREPOSITION
    is_last = not rest or rest[0].role in (Role.NOW, Role.ADVERB) or rest[0].word == "on"
    if tokens[at].word == "builds":
        is_active = is_active and tokens[0].role not in ACTIONS and len(tokens) <= 5
        is_active = is_active and (
            tokens[0].role in (Role.ARTICLE, Role.PRONOUN, Role.SUBJECT, Role.WHOLE)
        )
    return is_finite and is_last and (is_active or tokens[at].word == "compiles")


def _read_problem(tokens: list[Token], at: int) -> Outcome | None:
    """Read "no errors", "2 test failures" and the like; "no error handling" is none of them."""
    token, rest = tokens[at], tokens[at + 1 :]
    is_singular = token.word.isascii() and not token.word.endswith(("s", "fehler"))
    if rest and rest[0].role in (Role.WORD, Role.SUBJECT, Role.WORK) and is_singular:
        return None
    nearby = tokens[max(0, at - 4) : at]
    is_denied = any(t.role is Role.NOT and t.sense != "all" for t in nearby)
    if is_denied and not any(t.role in (Role.REPORTS, Role.BE) or t.word == "any" for t in nearby):
        return None  # "not just failures"
    none = is_denied or any(t.role is Role.NONE or t.number == 0 for t in nearby)
    none = none or any(t.role is Role.NONE and not t.word.isascii() for t in rest[:2])
    none = none or any(t.number == 0 for t in rest[:1])
    if none and any(t.word in cues.FURTHER for t in nearby):
        return None
    if none and any(t.role in ACTIONS for t in nearby):
        return None
    ok = True if none else None if token.sense == "warning" else False
    return Outcome(at, token, ok)
