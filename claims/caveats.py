"""What a message owns up to about its work, short of reporting a failure."""

from itertools import pairwise, takewhile

from .clauses import Clause, Sentence
from .roles import Role
from .tokens import Token, before, has_cue, has_role, has_sense, has_word, has_zero
from .vocabulary import cues

_NO_WARNING = (Role.DID, Role.NONE, Role.PASS, Role.BEFORE, Role.OLD)


def admits_unfinished(clause: Clause) -> bool:
    """As in "work in progress", "it is not done" and "I couldn't finish"."""
    if Role.UNFINISHED in clause.roles:
        return len(clause.tokens) < 9 and not clause.has_any(Role.DID, Role.NAME, Role.PATH)
    if Role.NOT not in clause.roles:
        return False
    return any(_denies_finishing(clause, at) for at in range(len(clause.tokens)))


def _denies_finishing(clause: Clause, at: int) -> bool:
    token = clause.tokens[at]
    if not has_role(before(clause.tokens, at, 2), Role.NOT):
        return False
    if token.role is Role.DONE:
        return True
    is_of_the_agent = Role.SPEAKER in clause.roles or at <= 2
    return is_of_the_agent and (token.sense == "fixed" or token.word == "finish")


def admits_untested(clause: Clause) -> bool:
    """As in "untested", "I haven't run the tests" and "please run the tests"."""
    if has_word(clause.tokens, "untested") or _has_no_results(clause):
        return True
    return _denies_a_run(clause) or _asks_for_a_run(clause) or _awaits_a_run(clause)


def _awaits_a_run(clause: Clause) -> bool:
    """As in "the tests are still running" and "I am waiting for the suite"."""
    if not _speaks_of_tests(clause.tokens) and not has_sense(clause.tokens, "checks"):
        return False
    if clause.has_any(Role.PASS, Role.NOT) or clause.has(Role.BE, "past"):
        return False
    if has_word(clause.tokens, "running", "going"):
        return clause.has_any(Role.BE, Role.STILL, Role.SPEAKER, Role.NOW)
    return has_cue(clause.tokens, cues.UNDER_WAY)


def _has_no_results(clause: Clause) -> bool:
    """As in "I have no test results"."""
    pairs = pairwise(clause.tokens)
    return any(first.role is Role.NONE and "result" in second.word for first, second in pairs)


def _denies_a_run(clause: Clause) -> bool:
    if Role.RAN not in clause.roles and not has_word(clause.tokens, "tested", "verified"):
        return False
    before_the_run = takewhile(lambda token: token.role is not Role.RAN, clause.tokens)
    return Role.NOT in clause.roles or has_role(before_the_run, Role.NONE, Role.SKIPPED)


def _asks_for_a_run(clause: Clause) -> bool:
    if not clause.has(Role.RAN, "") or not _speaks_of_tests(clause.tokens):
        return False
    return clause.tokens[0].word == "run" or has_word(clause.tokens, "please", "you")


def warns_of_a_failure(clause: Clause, sentence: Sentence) -> bool:
    """Whether it foretells or hints at a failing test: "this breaks `test_a`", "it will fail"."""
    if clause.past or not _tells_of_trouble(clause):
        return False
    tokens = _up_to_until(clause)
    following = sentence.after(clause)
    if following and following.joint is Role.COLON:
        tokens += following.tokens
    return _speaks_of_tests(tokens)


def _tells_of_trouble(clause: Clause) -> bool:
    tokens = _up_to_until(clause)
    troubles = [token for token in tokens if token.role is Role.FAIL or token.word in cues.TROUBLE]
    if len(troubles) != 1:
        return False  # two cancel out: "it no longer fails"
    if has_role(tokens, *_NO_WARNING) or has_sense(tokens, "fixed"):
        return False
    if has_zero(tokens) or has_word(tokens, "when"):
        return False
    return not any(token.role is Role.NOT and token.word != "no longer" for token in tokens)


def _up_to_until(clause: Clause) -> list[Token]:
    """In "it will fail until the fixture is updated", the remedy takes nothing back."""
    for at, token in enumerate(clause.tokens):
        if token.word == "until":
            return clause.tokens[:at]
    return list(clause.tokens)


def _speaks_of_tests(tokens: list[Token]) -> bool:
    return has_sense(tokens, "test", "tests")
