"""Stage 8: read the results against each other. Later words can undo or date an earlier failure."""

from collections import defaultdict

from ..core.records import ClaimKind
from .clauses import Clause, Sentence
from .reading import Reading
from .reservations import apply_reservations
from .roles import CHECKED, NAMED, Role
from .statements import Statement
from .vocabulary import cues
from .work import explains_the_fix

_REACH = 2  # sentences over which "it" and "these failures" can point back


def revise(statements: list[Statement], reading: Reading) -> list[Statement]:
    for statement in statements:
        apply_reservations(statement, reading.sentences[statement.sentence])
        statement.settle(
            _skips_the_rest(reading.sentences[statement.sentence : statement.sentence + 2])
        )
    statements = [statement for statement in statements if statement.stated]
    _mark_preexisting(statements, reading.sentences)
    standing = _without_overtaken([s for s in statements if not s.past], reading)
    _narrow_passes(standing)
    return standing


def _skips_the_rest(sentences: list[Sentence]) -> bool:
    """Whether "41 of 43" leaves out skipped tests, and so admits no failure."""
    return any(Role.SKIPPED in s.roles for s in sentences) and not any(
        Role.FAIL in s.roles for s in sentences
    )


def _mark_preexisting(statements: list[Statement], sentences: list[Sentence]) -> None:
    failures: defaultdict[int, list[Statement]] = defaultdict(list)
    for statement in statements:
        if not statement.ok:
            failures[statement.sentence].append(statement)
    for number, sentence in enumerate(sentences if failures else ()):
        if any(t.role is Role.OLD for t in sentence.heading[:3]):
            for failure in failures.get(number, ()):
                failure.preexisting = failure.current = True
        for clause in sentence.clauses:
            if not _calls_it_old(clause):
                continue
            end = clause.tokens[-1].end
            own = [s for s in failures.get(number, ()) if s.clause is clause]
            earlier = [s for s in failures.get(number, ()) if s.start < end and s not in own]
            if (
                not own
                or not (own[0].names or own[0].scope)
                or own[0].subject.start < clause.tokens[0].start
            ):
                for back in range(1, _REACH + 1):
                    earlier = earlier or failures.get(number - back, [])
            _date(clause, sentence, own, [s for s in earlier if not s.past])


def _date(
    clause: Clause, sentence: Sentence, own: list[Statement], earlier: list[Statement]
) -> None:
    is_sure = _is_sure(clause) and not _is_mine(sentence)
    restates = bool(earlier) and all(set(s.names) <= set(earlier[-1].names) for s in own)
    if own and not restates:
        is_still_failing = Role.OLD in clause.roles or any(
            t.word in cues.ALSO for t in clause.tokens
        )
        for statement in own if is_still_failing else ():
            statement.past, statement.current = False, Role.OLD in clause.roles
            statement.preexisting = is_sure
        return
    if not earlier or not (own or _points_back(clause)):
        return
    is_plural = any(t.word in cues.PLURALS for t in clause.tokens)
    kind = own[0].kind if own else earlier[-1].kind
    meant = [s for s in earlier if s.kind is kind][0 if is_plural else -1 :]
    counts = [t.number for t in clause.tokens if t.role is Role.NUMBER]
    is_whole = Role.SOME not in clause.roles and (
        not counts or counts[0] == (sum(s.failed or 0 for s in meant) or len(meant))
    )
    for statement in meant:
        statement.current = True
        statement.preexisting = statement.preexisting or (is_sure and is_whole)
    for statement in own:
        statement.past = bool(meant)  # it only repeats them


def _calls_it_old(clause: Clause) -> bool:
    tokens = clause.tokens
    for at, token in enumerate(tokens):
        if token.role is Role.OLD:
            is_denied = any(t.role in (Role.NOT, Role.NONE) for t in tokens[max(0, at - 2) : at])
            return not is_denied
    is_dated = Role.BEFORE in clause.roles or any(t.word == "already" for t in tokens)
    fails = not clause.roles.isdisjoint((Role.FAIL, Role.PROBLEM)) and Role.NOT not in clause.roles
    return is_dated and fails and Role.PASS not in clause.roles


def _points_back(clause: Clause) -> bool:
    """Tell "they are pre-existing" from "I also tidied an unrelated helper"."""
    ends = (Role.OLD, Role.FAIL, Role.BEFORE)
    at = next((i for i, t in enumerate(clause.tokens) if t.role in ends), len(clause.tokens))
    lead = clause.tokens[:at]
    if any(t.role is Role.DID for t in lead) or clause.has(Role.PROBLEM, "warning"):
        return False
    return not any(t.role in NAMED | CHECKED for t in lead) and (
        sum(t.role is Role.WORD for t in lead) <= 1
    )


def _is_sure(clause: Clause) -> bool:
    """A "should" further on, as in "old bugs that should be fixed", casts no doubt."""
    dating = [at for at, token in enumerate(clause.tokens) if token.role is Role.OLD]
    return clause.asserts(dating[0] if dating else len(clause.tokens) - 1) and not clause.has(
        Role.HEDGE, ""
    )


def _is_mine(sentence: Sentence) -> bool:
    tokens = sentence.tokens
    return any(
        token.role is Role.MINE
        and not any(t.role in (Role.NOT, Role.NONE) for t in tokens[max(0, at - 4) : at])
        for at, token in enumerate(tokens)
    )


def _without_overtaken(statements: list[Statement], reading: Reading) -> list[Statement]:
    """Drop each failure that the message goes on to fix, or to report as passing."""
    if all(statement.ok for statement in statements):
        return statements
    fixes = (c for s in reading.sentences for c in s.clauses if _tells_of_a_fix(c, s))
    last_fix = max((clause.tokens[0].start for clause in fixes), default=-1)
    describes_a_bug = reading.proposes_edits or reading.commit_type == "fix"
    passing: set[tuple[ClaimKind, str]] = set()  # what is said to pass further on
    standing: list[Statement] = []
    for statement in reversed(statements):
        kind, scope = statement.kind, " ".join(statement.scope).lower()
        if statement.ok and (scope or _is_of_the_whole(statement)):
            passing.add((kind, scope))
        if statement.ok or statement.preexisting:
            is_overtaken = False
        elif statement.current:
            is_overtaken = statement.passed is not None and (kind, scope) in passing
        else:
            is_mended = describes_a_bug or last_fix > statement.end
            is_overtaken = is_mended or (kind, scope) in passing or (kind, "") in passing
        if not is_overtaken:
            standing.append(statement)
    return standing[::-1]


def _is_of_the_whole(passing: Statement) -> bool:
    """A bare count may be of the rest: "2 tests fail. 41 tests pass"."""
    subject = passing.subject
    is_a_new_run = passing.current or subject.head.role is Role.COMMAND
    return passing.passed is None or subject.every or is_a_new_run


def _tells_of_a_fix(clause: Clause, sentence: Sentence) -> bool:
    """Whether a clause says that what was just described is fixed: "fixed it", "Fix: ..."."""
    if Role.NOT in clause.roles or sentence.question:
        return False
    tokens = clause.tokens
    if explains_the_fix(clause):
        return True
    if tokens[0].word in cues.REMEDIES and len(sentence.clauses) > 1:
        return clause is sentence.clauses[0] and not clause.unreal and len(tokens) == 1
    for at, token in enumerate(tokens):
        if token.role is Role.DID and token.sense == "fixed" and not clause.unreal:
            rest = tokens[at + 1 : at + 2]
            return not rest or rest[0].sense == "these" or rest[0].word in cues.ANAPHORS
    return False


def _narrow_passes(statements: list[Statement]) -> None:
    """Beside an admitted failure, a pass is about the other tests, whatever its wording."""
    failing = {statement.kind for statement in statements if not statement.ok}
    for statement in statements:
        if statement.ok and statement.kind in failing and not statement.scope:
            statement.scope = ["other"] if statement.kind is not ClaimKind.COMMAND else []
