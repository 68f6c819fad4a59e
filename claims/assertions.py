"""Whether a subject and an outcome that stand together really assert a result, and of when."""

from ..core.records import ClaimKind
from .clauses import Clause, Sentence
from .counts import count_of
from .outcomes import Outcome
from .roles import ACTIONS, Role
from .subjects import Subject
from .vocabulary import cues

# Signs that a failure which is only named ("lint errors") is also said to exist.
_EXISTS = frozenset({Role.STILL, Role.NUMBER, Role.SOME, Role.REPORTS, Role.OLD, Role.BE})


def is_past(clause: Clause, outcome: Outcome) -> bool:
    """Whether a result is of an earlier state: "it was failing", "before: 1 failed"."""
    if Role.NOW in clause.roles and Role.BEFORE in clause.roles:
        return False
    lead = clause.tokens[max(0, outcome.at - 2) : outcome.at]
    if clause.past or (lead[1:] and lead[0].word == "from" and lead[1].role is Role.NUMBER):
        return True
    if (
        outcome.ok
        and outcome.token.role is Role.PASS
        and outcome.token.sense in ("present", "state")
    ):
        return clause.tokens[0].sense == "change" or any(t.word == "used to" for t in lead)
    is_dated = any(t.role is Role.BEFORE and t.sense != "label" for t in clause.tokens)
    was = any(t.role is Role.BE and t.sense == "past" for t in clause.tokens[: outcome.at])
    had = outcome.token.role is Role.PROBLEM and any(t.word == "had" for t in clause.tokens)
    return (
        is_dated or had or (was and outcome.token.sense in ("ongoing", "state") and not outcome.ok)
    )


def is_asserted(sentence: Sentence, clause: Clause, outcome: Outcome, subject: Subject) -> bool:
    if not clause.asserts(outcome.at) or _is_conditional(clause, outcome):
        return False
    token, before = outcome.token, clause.tokens[: outcome.at]
    if token.sense == "present" and any(
        t.word == "after" and t.end + 1 == subject.start for t in before
    ):
        return False  # "merge after the tests pass"
    heading = {t.role for t in sentence.heading[:4]}
    if outcome.ok and {Role.NOT, Role.DONE} <= heading and not sentence.mark:
        return False
    is_left = any(t.role in (Role.UNFINISHED, Role.STILL) for t in sentence.heading[:3])
    if outcome.ok is False and is_left and Role.DID not in clause.roles:
        return subject.kind is not ClaimKind.TESTS or token.sense != "error"
    if token.role is Role.PROBLEM:
        is_counted = count_of(clause, outcome, sentence) is not None
        return _is_problem_asserted(clause, outcome, subject, is_counted)
    if outcome.subject_at is not None:
        return _is_attribute_asserted(sentence, clause, outcome, subject)
    # A "not" that denies the outcome is already in its polarity; an earlier one denies the report.
    denials = [t for t in before if t.role is Role.NOT and t.sense != "all"]
    if token.role is not Role.WORKS and any(t.start < subject.start for t in denials):
        return False
    if token.word == "pass" and _is_singular(subject) and not denials:
        is_noun = any(t.role is Role.ARTICLE for t in before) and Role.ALL not in clause.roles
        return not is_noun or clause.joint is Role.AND  # "a quick lint pass"
    if any(t.sense == "one" for t in before) and _is_singular(subject):
        return clause.roles.isdisjoint(ACTIONS)
    return outcome.ok is not False or not _is_mended(clause, outcome)


def _is_singular(subject: Subject) -> bool:
    return subject.head.role in (Role.SUBJECT, Role.TOOL) and subject.head.word[-1:] not in "s"


def _is_conditional(clause: Clause, outcome: Outcome) -> bool:
    """As in "the test fails when the list is empty", but not "they pass when I run them"."""
    rest = clause.tokens[outcome.at + 1 :]
    has_condition = any(t.role is Role.CONDITION and not t.word.startswith("even") for t in rest)
    return has_condition and clause.roles.isdisjoint((Role.STILL, Role.RAN))


def _is_mended(clause: Clause, outcome: Outcome) -> bool:
    """Whether a failure is the object of a fix, as in "fixed the failing tests"."""
    for at, token in enumerate(clause.tokens[: clause.real]):
        if (token.role in ACTIONS or token.word == "fixes") and (
            at < outcome.at or token.sense in ("fixed", "removed")
        ):
            lead = clause.tokens[max(0, at - 4) : at]
            is_undone = any(t.role in (Role.NOT, Role.MODAL) for t in lead)
            is_modifier = token.role is Role.DID and any(t.role is Role.ARTICLE for t in lead[-1:])
            if not is_undone and not is_modifier:
                return True
    return False


def _is_problem_asserted(
    clause: Clause, outcome: Outcome, subject: Subject, is_counted: bool
) -> bool:
    sense = outcome.token.sense
    if subject.kind is ClaimKind.COMMAND and sense != "error":
        return False
    if subject.kind is ClaimKind.TESTS and sense != "failure":
        is_runner = subject.head.role is not Role.SUBJECT and outcome.token.word.startswith("err")
        was_run = Role.RAN in clause.roles and outcome.ok is True
        return (is_runner and is_counted) or was_run
    if outcome.ok is not False:
        return outcome.ok is True
    is_definite = clause.tokens[0].word == "the" and clause.tokens[0].start == subject.start
    signs = _EXISTS if subject.head in clause.tokens else _EXISTS - {Role.BE}
    exists = is_definite or is_counted or not clause.roles.isdisjoint(signs)
    return exists and not _is_mended(clause, outcome)


def _is_attribute_asserted(
    sentence: Sentence, clause: Clause, outcome: Outcome, subject: Subject
) -> bool:
    """Tell "20 failing tests remain" and "it passes lint" from "a failing test"."""
    token = outcome.token
    if token.role is Role.FAIL:
        if outcome.ok:
            return subject.denied and clause.roles.isdisjoint(ACTIONS)  # "no failing tests"
        if token.sense == "present":
            return not _is_mended(clause, outcome)
        is_title = clause is sentence.clauses[-1] and sentence.tokens[-1].role is Role.COLON
        exists = (is_title and outcome.at == 0) or not clause.roles.isdisjoint(_EXISTS)
        return exists and not _is_mended(clause, outcome)
    if token.sense == "state":
        is_terse = len(clause.tokens) <= 3 and Role.ARTICLE not in clause.roles
        return is_terse and subject.kind is not ClaimKind.TESTS and clause.roles.isdisjoint(ACTIONS)
    if token.sense == "ongoing":
        lead = clause.tokens[max(0, outcome.at - 1) : outcome.at]
        return subject.every or any(t.role in (Role.NUMBER, Role.BE, Role.NOW) for t in lead)
    is_order = token.word == "pass" and outcome.at == 0 and token.text != "PASS"
    is_thing = subject.head.word in cues.LOOSE_TYPE_WORDS or subject.head.sense == "test"
    return not is_order and not is_thing
