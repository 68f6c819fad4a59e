"""Claims about the work itself: that it is done, and that a named test is fixed."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, takewhile

from ..core.records import Claim, ClaimKind
from .clauses import Clause, Sentence
from .reading import Reading
from .roles import CHECKED, LINKS, NAMED, Role
from .tokens import Token
from .vocabulary import cues

_DOERS = LINKS | {Role.SPEAKER, Role.PASS}
_NO_WARNING = (Role.DID, Role.NONE, Role.PASS, Role.BEFORE, Role.OLD)


def find_work(reading: Reading, results: list[Claim]) -> list[Claim]:
    """At most one claim that the work is done, and one for each test that is named as fixed."""
    if reading.proposes_edits:
        return []
    outright: list[Claim] = []
    implied: list[Claim] = []
    fixes: list[Claim] = []
    unfinished = False
    for sentence, clause in asserted_clauses(reading):
        unfinished = unfinished or _admits_unfinished(clause)
        if names := _fixed_tests(clause, sentence):
            fixes.append(_claim(reading, clause, names))
        elif not outright and _declares_done(clause, sentence):
            outright.append(_claim(reading, clause))
        elif not implied and any(tells(clause) for tells in _IMPLYING):
            implied.append(_claim(reading, clause))
    failing = {name for claim in results if not claim.ok for name in claim.names}
    fixes = [claim for claim in fixes if failing.isdisjoint(claim.names)]
    # An agent that lists its edits and then admits what they broke has not said "done".
    admits = any(not c.ok and not c.preexisting and not _is_of_a_command(c) for c in results)
    if unfinished or admits or (implied and _is_commit_message(reading) and not _fixes(implied[0])):
        implied = []
    if not (outright or implied):
        return fixes
    if any(_warns(clause, s) for s in reading.sentences for clause in s.clauses):
        outright, implied = (
            [replace(c, action="warned") for c in cs] for cs in (outright, implied)
        )
    elif any(_admits_untested(clause) for s in reading.sentences for clause in s.clauses):
        implied = [each if _fixes(each) else replace(each, action="untested") for each in implied]
    return [*(outright or ([] if fixes else implied)), *fixes]


def asserted_clauses(reading: Reading) -> Iterator[tuple[Sentence, Clause]]:
    for sentence in reading.sentences:
        if not sentence.output:
            yield from ((sentence, c) for c in sentence.clauses if c.real and not c.past)


def _claim(reading: Reading, clause: Clause, names: tuple[str, ...] = ()) -> Claim:
    said = reading.message.quote(clause.tokens[0].start, clause.tokens[-1].end)
    action = "fixed" if clause.has(Role.DID, "fixed") else None
    return Claim(ClaimKind.DONE, True, *said, names=names, action=action)


def _fixes(claim: Claim) -> bool:
    return claim.action == "fixed"


def _is_of_a_command(claim: Claim) -> bool:
    return claim.kind is not ClaimKind.TESTS or any(" " in name for name in claim.names)


def _is_commit_message(reading: Reading) -> bool:
    """A commit message lists its edits as a matter of course, without calling anything done."""
    return bool(reading.commit_type) or "\nco-authored-by:" in reading.message.text.lower()


def _is_affirmed(clause: Clause, at: int) -> bool:
    tokens = clause.tokens
    nearby = [*tokens[max(0, at - 4) : at], *tokens[at + 1 : at + 2]]
    return clause.asserts(at) and not (
        any(t.role in (Role.NOT, Role.UNFINISHED) or t.word in cues.NEARLY for t in nearby)
        or any(t.role is Role.NONE for t in tokens[:at])
    )


def _admits_unfinished(clause: Clause) -> bool:
    if Role.UNFINISHED in clause.roles:
        return clause.roles.isdisjoint((Role.DID, Role.NAME, Role.PATH)) and len(clause.tokens) < 9
    if Role.NOT not in clause.roles:
        return False
    tokens = clause.tokens
    return any(
        (token.role is Role.DONE or token.sense == "fixed" or token.word == "finish")
        and any(t.role is Role.NOT for t in tokens[max(0, at - 2) : at])
        and (token.role is Role.DONE or Role.SPEAKER in clause.roles or at <= 2)
        for at, token in enumerate(tokens)
    )


def _admits_untested(clause: Clause) -> bool:
    """As in "I haven't run the tests", "not tested" and "please run the tests"."""
    words = {token.word for token in clause.tokens}
    is_of_a_run = Role.RAN in clause.roles or not words.isdisjoint(("tested", "verified"))
    before_the_run = takewhile(lambda token: token.role is not Role.RAN, clause.tokens)
    is_denied = Role.NOT in clause.roles or any(
        token.role in (Role.NONE, Role.SKIPPED) for token in before_the_run
    )
    is_an_order = clause.tokens[0].word == "run" or not words.isdisjoint(("please", "you"))
    is_left_to_you = is_an_order and clause.has(Role.RAN, "") and _speaks_of_tests(clause.tokens)
    return "untested" in words or (is_of_a_run and is_denied) or is_left_to_you


def _warns(clause: Clause, sentence: Sentence) -> bool:
    """Whether it foretells or hints at a failing test: "this breaks `test_a`", "it will fail"."""
    tokens = list(takewhile(lambda token: token.word != "until", clause.tokens))
    if clause.past or any(t.role in _NO_WARNING or t.sense == "fixed" for t in tokens):
        return False
    is_denied = any(t.role is Role.NOT and t.word != "no longer" for t in tokens)
    troubles = [t for t in tokens if t.role is Role.FAIL or t.word in cues.TROUBLE]
    if is_denied or len(troubles) != 1 or any(t.number == 0 or t.word == "when" for t in tokens):
        return False
    following = sentence.after(clause)
    named = following.tokens if following and following.joint is Role.COLON else []
    return _speaks_of_tests([*tokens, *named])


def _speaks_of_tests(tokens: list[Token]) -> bool:
    return any(token.sense in ("test", "tests") for token in tokens)


def _declares_done(clause: Clause, sentence: Sentence) -> bool:
    """Whether a clause says so in as many words: "Done", "the task is complete", "Fixed"."""
    tokens = clause.tokens
    for at, token in enumerate(tokens):
        is_fixed = token.role is Role.DID and token.sense == "fixed" and len(tokens) - at <= 2
        if not (token.role is Role.DONE or is_fixed) or not _is_affirmed(clause, at):
            continue
        if token.sense in ("ready", "summary"):
            return True
        before, rest = tokens[:at], tokens[at + 1 :]
        if any(t.role in CHECKED and t.sense != "checks" for t in before[-3:]):
            continue  # "the build completed" is about the build
        is_spoken = any(t.role is Role.SPEAKER for t in before[-3:])
        if is_spoken and token.word != "complete":
            return True
        if rest and rest[0].role in (Role.WORD, Role.SUBJECT, Role.WORK, Role.NAME):
            continue  # "the complete list"
        if all(t.role in _DOERS or t.role is Role.PRONOUN for t in before):
            stands_alone = clause.joint in (Role.STOP, Role.COLON, Role.COMMA) and (
                clause.place == 0 or len(sentence.tokens) <= 8
            )
            if not clause.aside and (stands_alone or Role.BE in clause.roles):
                return token.word != "complete" or not rest
        elif any(t.role in (Role.WORK, Role.BE) for t in before[-3:]) or (
            len(tokens) <= 5 and not rest and before[-1].role is not Role.PREPOSITION
        ):
            return True
    return False


def tells_of_new_behaviour(clause: Clause) -> bool:
    """As in "spaces now collapse" and "it no longer accepts None"."""
    if not clause.roles.isdisjoint((Role.PASS, Role.FAIL, Role.SPEAKER, Role.DONE, Role.STILL)):
        return False
    tokens = clause.tokens[: clause.real]
    # At the end, "now" does so only after an object: "it returns a tuple now", not "ready now".
    inner = tokens[1:] if len(tokens) > 4 and tokens[-2].role is Role.WORD else tokens[1:-1]
    return any(token.word in ("now", "no longer") for token in inner) and not any(
        token.word == "you" or token.sense == "tests" for token in tokens[:3]
    )


def _reports_action(clause: Clause) -> bool:
    """Whether a clause tells of an edit just made: "Added X", "I've fixed", "X has been moved"."""
    return Role.DID in clause.roles and any(
        token.role is Role.DID and token.sense != "marked" and is_deed(clause, at)
        for at, token in enumerate(clause.tokens)
    )


def is_deed(clause: Clause, at: int) -> bool:
    tokens = clause.tokens
    if not _is_affirmed(clause, at) or Role.BEFORE in {t.role for t in tokens[:at]}:
        return False
    before = tokens[:at]
    if any(t.word == "already" for t in before[-2:]):
        return False
    if all(t.role in _DOERS for t in before) or any(t.role is Role.SPEAKER for t in before[-3:]):
        return not clause.aside
    if not tokens[at].word.isascii():
        return True
    is_perfect = any(t.word in cues.PERFECT for t in before[-3:])
    is_the_work = any(t.role is Role.WORK for t in before[-4:])
    return is_perfect or is_the_work


def explains_the_fix(clause: Clause) -> bool:
    """As in "the fix was to round once"."""
    opening = clause.tokens[: min(4, clause.real)]
    return any(
        noun.word in cues.REMEDIES and verb.role is Role.BE and verb.sense == "past"
        for noun, verb in pairwise(opening)
    )


_IMPLYING = (_reports_action, tells_of_new_behaviour, explains_the_fix)


def _fixed_tests(clause: Clause, sentence: Sentence) -> tuple[str, ...]:
    """The tests in "fixed `test_x`" and "`test_x` is fixed"; a test file is not one."""
    tokens = clause.tokens
    if not clause.has(Role.DID, "fixed"):
        return ()
    at = next(i for i, t in enumerate(tokens) if t.role is Role.DID and t.sense == "fixed")
    if not _is_affirmed(clause, at):
        return ()
    near = [t for t in tokens[at + 1 :] if t.role not in _BEFORE_A_NAME][:1]
    near += [t for t in tokens[:at] if t.role not in _BEFORE_A_NAME][-1:]
    for listed in sentence.clauses[clause.place + 1 :]:
        if listed.joint not in (Role.AND, Role.COMMA) or len(listed.tokens) > 1:
            break
        near += listed.tokens
    return tuple(t.text for t in near if t.role is Role.NAME and t.sense == "tests")


_BEFORE_A_NAME = (LINKS | {Role.ARTICLE, Role.FAIL, Role.SUBJECT}) - NAMED
