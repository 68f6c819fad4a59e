"""Words elsewhere in a sentence that take something back from "the tests pass"."""

from ..core.records import ClaimKind
from .clauses import Clause, Sentence
from .commands import SELECTORS
from .roles import ACTIONS, NAMED, Role
from .statements import Statement
from .tokens import Token
from .vocabulary import cues

_LONGEST_NOUN = 3
_GOOD_NEWS = ACTIONS | {Role.PASS, Role.BEFORE, Role.NOW}


def apply_reservations(passing: Statement, sentence: Sentence) -> None:
    if not passing.ok:
        return
    if _remark_after(passing, sentence) in cues.UNKNOWNS:
        passing.stated = False
    elif _is_answered_no(passing, sentence):
        passing.ok, passing.passed = False, None
    elif passing.kind is ClaimKind.TESTS:
        if _leaves_some_out(passing, sentence):
            # A name in such a sentence is as likely to be what is left out.
            tests = {t.text for t in sentence.tokens if t.role in (Role.NAME, Role.PATH)}
            passing.scope, passing.names = ["other"], [n for n in passing.names if n not in tests]
        _doubt_the_count(passing, sentence)


def _is_answered_no(passing: Statement, sentence: Sentence) -> bool:
    """As on a form: "tests pass: no", "❌ all tests pass"."""
    if sentence.mark and sentence.mark.role is Role.FAIL and len(sentence.clauses) == 1:
        return passing.passed is None
    return _remark_after(passing, sentence) in cues.REFUSALS


def _remark_after(passing: Statement, sentence: Sentence) -> str:
    remark = sentence.after(passing.clause)
    is_set_off = remark is not None and remark.joint in (Role.COLON, Role.OPEN)
    return " ".join(token.word for token in remark.tokens) if remark and is_set_off else ""


def _leaves_some_out(passing: Statement, sentence: Sentence) -> bool:
    if any(token.word in cues.IN_PART for token in passing.clause.tokens):
        return True
    tokens = sentence.tokens
    if any(_excepts(tokens, at) for at in range(len(tokens))):
        return True
    return not passing.scope and any(_singles_out(c, passing) for c in sentence.clauses)


def _singles_out(clause: Clause, passing: Statement) -> bool:
    """Whatever the wording, a test that is named beside "all pass" and not as one of them."""
    names = [t for t in clause.tokens if t.role is Role.NAME and t.sense == "tests"]
    if not names or any(token.word in cues.TAKING_IN for token in clause.tokens):
        return False
    if clause is passing.clause:
        return any(
            t.role is Role.WORD and passing.end <= t.start < names[0].start for t in clause.tokens
        )
    is_listed = len(clause.tokens) == 1 and clause.joint is not Role.BUT
    is_cause = clause.joint in (Role.WITH, Role.SO) or clause.place < passing.clause.place
    return not (is_listed or is_cause) and clause.roles.isdisjoint(_GOOD_NEWS)


def _excepts(tokens: list[Token], at: int) -> bool:
    token, rest = tokens[at], tokens[at + 1 :]
    follower = rest[0] if rest else None
    if token.role is Role.EXCEPT:
        return not (at == 0 and follower and follower.role is Role.COMMA)  # "Besides, ..."
    if token.role is Role.NAME:
        return token.text.replace("=", " ").split()[0] in SELECTORS
    if token.word == "exception" and follower and follower.word == "of":
        return True
    if token.word in cues.LEFT_OUT:
        return at > 0 and _is_a_test(tokens[at - 1])
    if follower and token.word in cues.LEAVING_OUT and not any(t.word == "any" for t in rest[:2]):
        return any(map(_is_a_test, rest[:_LONGEST_NOUN])) or _is_bare_number(rest)
    if follower and token.word == "but":  # "all pass but one", "every test but `test_a` passes"
        lead = tokens[max(0, at - 2) : at]
        is_of_all = any(t.role is Role.ALL or t.word == "everything" for t in lead)
        is_of_all &= not any(t.role is Role.PASS for t in lead)
        is_noun = (
            len(rest) <= _LONGEST_NOUN and _is_a_test(rest[-1]) and rest[0].role not in ACTIONS
        )
        return is_of_all or is_noun or _is_bare_number(rest)
    return False


def _is_a_test(token: Token) -> bool:
    return token.sense == "test" or (token.sense == "tests" and token.role is not Role.TOOL)


def _is_bare_number(rest: list[Token]) -> bool:
    return rest[0].role is Role.NUMBER and (len(rest) == 1 or rest[1].role is Role.OPEN)


def _doubt_the_count(passing: Statement, sentence: Sentence) -> None:
    """Repeats and trial inputs are no tests: "ran it 20 times, 20/20", "fuzzed 500 cases"."""
    subject = passing.subject
    if passing.passed is None or (subject.count and subject.head.sense != "examples"):
        return
    tokens = sentence.tokens
    if subject.head.sense == "examples":
        is_repeat = subject.head.word == "runs" and Role.PASS in passing.clause.roles
        if is_repeat or any(token.word in cues.TRIALS for token in tokens):
            passing.passed, passing.scope = None, [subject.head.text]
        return
    at = next((i for i, t in enumerate(tokens) if t.number == passing.passed), len(tokens))
    noun = [t for t in tokens[at + 1 : at + 1 + _LONGEST_NOUN] if t.role not in NAMED]
    is_elsewhere = at < len(tokens) and tokens[at] not in passing.clause.tokens
    things = [t.text for t in noun if t.role is Role.WORD and t.word.endswith("s")]
    if noun and noun[0].word == "times":
        passing.passed = None
    elif is_elsewhere and things and not any(t.role is Role.SUBJECT for t in noun):
        passing.passed, passing.scope = None, things[:1]
