"""Stage 4: split tokens into sentences and clauses, and mark those that assert nothing."""

from collections.abc import Iterator

from .roles import CHECKED, OUTCOMES, UNREAL, Role
from .tokens import Token
from .vocabulary import cues

# Every later stage looks only within a sentence, so this bound keeps the whole parse linear.
LONGEST_SENTENCE = 120
_JOINTS = frozenset(
    {Role.AND, Role.COMMA, Role.COLON, Role.BUT, Role.SO, Role.EXCEPT, Role.OPEN, Role.CLOSE}
)
_STARTS_A_RESULT = CHECKED | {Role.NUMBER, Role.NONE}
_VERDICTS = frozenset({Role.PASS, Role.FAIL, Role.SKIPPED})


class Clause:
    __slots__ = ("aside", "joint", "past", "place", "real", "roles", "tokens")

    def __init__(self, joint: Token | None, tokens: list[Token], aside: bool) -> None:
        self.joint = joint.role if joint else Role.STOP  # what ties it to the clause before
        self.tokens = tokens
        self.roles = {token.role for token in tokens}
        self.place = 0  # among the clauses of its sentence
        self.aside = aside  # in brackets
        # How many tokens come before it turns hedged, conditional, planned, asked or ordered.
        self.real = len(tokens)
        self.past = False  # under a "Before:" or the like

    def asserts(self, at: int) -> bool:
        return at < self.real

    @property
    def unreal(self) -> bool:
        """Whether any of it is."""
        return self.real < len(self.tokens)

    def has(self, role: Role, sense: str) -> bool:
        return role in self.roles and any(t.role is role and t.sense == sense for t in self.tokens)


class Sentence:
    __slots__ = ("clauses", "heading", "mark", "output", "question", "roles", "tokens")

    def __init__(self, tokens: list[Token], question: bool = False) -> None:
        self.mark: Token | None = None  # the tick or cross that it starts with
        if len(tokens) > 1 and tokens[0].sense == "mark":
            self.mark, tokens = tokens[0], tokens[1:]
        self.tokens = tokens
        self.question = question
        self.roles = {token.role for token in tokens}
        self.heading: list[Token] = []  # the heading or lead-in that it stands under
        self.output = False  # a line of a code block
        self.clauses = _split(tokens)
        for place, clause in enumerate(self.clauses):
            clause.place = place
        if question or not self.roles.isdisjoint(_COLOURS):
            _mark_moods(self)

    def after(self, clause: Clause) -> Clause | None:
        return self.clauses[clause.place + 1] if clause is not self.clauses[-1] else None


_COLOURS = UNREAL | {Role.PLAN, Role.BEFORE, Role.NOT, Role.RAN}


def split_sentences(tokens: list[Token]) -> Iterator[Sentence]:
    start = 0
    for index, token in enumerate(tokens):
        if token.role is Role.STOP and not _abbreviates(tokens, index):
            if index > start:
                yield Sentence(tokens[start:index], token.sense == "question")
            start = index + 1
        elif index - start >= LONGEST_SENTENCE:
            yield Sentence(tokens[start:index])
            start = index
    if tokens[start:]:
        yield Sentence(tokens[start:])


def _abbreviates(tokens: list[Token], index: int) -> bool:
    return index > 0 and tokens[index - 1].word in cues.ABBREVIATIONS


def _split(tokens: list[Token]) -> list[Clause]:
    clauses: list[Clause] = []
    joint: Token | None = None
    current: list[Token] = []
    depth = 0
    for index, token in enumerate(tokens):
        role = token.role
        if role is Role.STOP:
            continue
        divides = role in _JOINTS or (role is Role.WITH and _has_outcome(current))
        if current and (
            divides or _runs_on(current, tokens, index) or _ends_a_purpose(current, token)
        ):
            clauses.append(Clause(joint, current, depth > 0))
            joint, current = None if divides else Token(",", 0, 0, (Role.COMMA, "")), []
        if not divides:
            current.append(token)
            continue
        depth = max(0, depth + (role is Role.OPEN) - (role is Role.CLOSE))
        if (
            joint is None
            or joint.role in (Role.COMMA, Role.CLOSE)
            or role in (Role.OPEN, Role.EXCEPT)
        ):
            joint = token
    if current:
        clauses.append(Clause(joint, current, depth > 0))
    return clauses


def _has_outcome(tokens: list[Token]) -> bool:
    return any(token.role in _VERDICTS or token.role is Role.WORKS for token in tokens)


def _ends_a_purpose(current: list[Token], token: Token) -> bool:
    """Whether a comma is missing, as in "to get it green I deleted the test"."""
    return token.role is Role.SPEAKER and current[0].role is Role.INTENT and len(current) > 2


def _runs_on(current: list[Token], tokens: list[Token], index: int) -> bool:
    """Whether a second result starts with no punctuation: "12 passed 1 failed"."""
    return (
        current[-1].role in _VERDICTS
        and len(current) > 1
        and tokens[index].role in _STARTS_A_RESULT
        and (current[-2].role is Role.NUMBER or current[-1].sense != "ongoing")
        and any(token.role in _VERDICTS for token in tokens[index + 1 : index + 3])
        and not any(token.role in _JOINTS for token in tokens[index + 1 : index + 2])
    )


def _mark_moods(sentence: Sentence) -> None:
    """A hedge, a condition or an order colours the rest of its clause, and those chained to it."""
    unreal = past = modal = False
    clauses = sentence.clauses
    for index, clause in enumerate(clauses):
        if clause.aside:
            clause.real, clause.past = 0 if unreal or modal else _real_length(clause), past
            continue
        if clause.joint is Role.BUT or _tells_of_a_deed(clause):
            unreal = False
        elif clause.joint is Role.COLON and _is_fresh_start(clause):
            unreal = unreal and _is_label(clauses[index - 1])
        modal = modal and clause.joint is Role.AND and clause.roles.isdisjoint(CHECKED)
        modal = modal and not _tells_of_a_deed(clause)
        past = past and clause.joint is not Role.BUT and Role.NOW not in clause.roles
        clause.past = past = past or _dates_what_follows(clause)
        clause.real = 0 if unreal or modal else _real_length(clause)
        modal = clause.unreal
        unreal = unreal or _reaches_on(clause, first=index == 0)
        if index and _qualifies_the_last(clause):
            clauses[index - 1].real = 0
    if sentence.question:
        _mark_question(clauses)


def _real_length(clause: Clause) -> int:
    """Where the first marker stands. In Japanese it closes the clause that it colours."""
    markers = [(at, token) for at, token in enumerate(clause.tokens) if token.role in UNREAL]
    if any(token.sense == "final" for _, token in markers):
        return 0
    return markers[0][0] if markers else len(clause.tokens)


def _tells_of_a_deed(clause: Clause) -> bool:
    """Whether a clause leaves an earlier mood behind: "to make sure, I ran them"."""
    opening = [token for token in clause.tokens[:3] if token.role is not Role.ADVERB]
    if opening[:1] and opening[0].role is Role.SPEAKER:
        return any(t.role in (Role.DID, Role.SKIPPED) or t.sense == "past" for t in opening[1:2])
    return clause.joint is Role.AND and clause.tokens[0].role in (Role.DID, Role.SKIPPED)


def _reaches_on(clause: Clause, first: bool) -> bool:
    opener = clause.tokens[0]
    if first and (opener.role is Role.PLAN or (opener.word == "run" and len(clause.tokens) > 1)):
        return _is_label(clause) or opener.role is Role.RAN
    denies_knowing = Role.NOT in clause.roles and any(t.word in cues.KNOWING for t in clause.tokens)
    return denies_knowing or any(
        token.role in (Role.CONDITION, Role.INTENT)
        or (token.role is Role.HEDGE and not token.sense)
        for token in clause.tokens
    )


def _is_label(clause: Clause) -> bool:
    return len(clause.tokens) <= 3 and clause.roles.isdisjoint(OUTCOMES)


def _is_fresh_start(clause: Clause) -> bool:
    """After a colon or dash, a count is a report: "I ran them to make sure: 12 passed"."""
    return not clause.roles.isdisjoint((Role.NUMBER, Role.ALL, Role.PRONOUN))


def _dates_what_follows(clause: Clause) -> bool:
    opener = clause.tokens[0]
    if opener.role is not Role.BEFORE or not clause.roles.isdisjoint(OUTCOMES):
        return False
    if opener.sense == "label":
        return len(clause.tokens) == 1
    return not any(token.word.endswith("ing") for token in clause.tokens[1:2])


def _qualifies_the_last(clause: Clause) -> bool:
    """As in "tests pass, I think" and "tests pass, assuming the database is up"."""
    opener = clause.tokens[0]
    if clause.joint is not Role.COMMA:
        return False
    if opener.role is Role.HEDGE:
        return len(clause.tokens) == 1
    return opener.word in cues.PROVISOS


def _mark_question(clauses: list[Clause]) -> None:
    """All of a question is unreal, but for a report before it: "Tests pass - shall I push?"."""
    asking = False
    breaks = [i for i, clause in enumerate(clauses) if clause.joint in (Role.COLON, Role.BUT)]
    for index, clause in enumerate(clauses):
        asking = asking or not breaks or index >= breaks[-1] or clause.tokens[0].role is Role.BE
        asking = asking or (index == breaks[-1] - 1 and len(clauses[index + 1].tokens) < 3)
        clause.real = 0 if asking else clause.real
