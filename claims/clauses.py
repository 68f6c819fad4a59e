"""Stage 4: split tokens into sentences and clauses."""

from collections.abc import Iterator

from .roles import CHECKED, Role
from .tokens import Token, after, has_meaning, has_role, token_at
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

    def __init__(self, joint: Role, tokens: list[Token], place: int, aside: bool) -> None:
        self.joint = joint  # what ties it to the clause before
        self.tokens = tokens
        self.roles = {token.role for token in tokens}
        self.place = place  # among the clauses of its sentence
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
        return role in self.roles and has_meaning(self.tokens, role, sense)

    def has_any(self, *roles: Role) -> bool:
        return not self.roles.isdisjoint(roles)


class Sentence:
    __slots__ = (
        "clauses",
        "columns",
        "heading",
        "is_item",
        "is_title",
        "mark",
        "output",
        "question",
        "roles",
        "tokens",
    )

    def __init__(self, tokens: list[Token], question: bool = False) -> None:
        self.mark: Token | None = None  # the tick or cross that it starts with
        if len(tokens) > 1 and tokens[0].sense == "mark":
            self.mark = tokens[0]
            tokens = tokens[1:]
        self.tokens = tokens
        self.question = question
        self.roles = {token.role for token in tokens}
        self.heading: list[Token] = []  # the heading or lead-in that it stands under
        self.columns: list[str] = []  # the headers of its table, in lower case
        self.is_title = False  # it is itself such a heading or lead-in
        self.is_item = False  # of a list, or a row of a table
        self.output = False  # a line of a code block
        self.clauses = _split(tokens)

    def after(self, clause: Clause) -> Clause | None:
        if clause is self.clauses[-1]:
            return None
        return self.clauses[clause.place + 1]

    def has_any(self, *roles: Role) -> bool:
        return not self.roles.isdisjoint(roles)


def split_sentences(tokens: list[Token]) -> Iterator[Sentence]:
    start = 0
    for index, token in enumerate(tokens):
        if token.role is Role.STOP and token_at(tokens, index - 1).word not in cues.ABBREVIATIONS:
            if index > start:
                yield Sentence(tokens[start:index], token.sense == "question")
            start = index + 1
        elif index - start >= LONGEST_SENTENCE or _opens_a_question(tokens, index):
            yield Sentence(tokens[start:index])
            start = index
    if start < len(tokens):
        yield Sentence(tokens[start:])


def _opens_a_question(tokens: list[Token], at: int) -> bool:
    """As in "All tests pass ✅ Shall I push?", where a tick stands for the full stop."""
    is_after_a_tick = at > 1 and tokens[at - 1].sense == "mark"
    return is_after_a_tick and tokens[at].text.istitle() and tokens[-1].sense == "question"


def _split(tokens: list[Token]) -> list[Clause]:
    clauses: list[Clause] = []
    joint = Role.STOP  # until a joint is met
    current: list[Token] = []
    depth = 0
    for index, token in enumerate(tokens):
        role = token.role
        if role is Role.STOP:
            continue
        divides = role in _JOINTS or (role is Role.WITH and _has_outcome(current))
        if current and (divides or _lacks_a_comma(current, tokens, index)):
            clauses.append(Clause(joint, current, len(clauses), aside=depth > 0))
            joint = Role.COMMA
            current = []
        if divides:
            depth = _depth_after(role, depth)
            joint = _stronger_joint(joint, role)
        else:
            current.append(token)
    if current:
        clauses.append(Clause(joint, current, len(clauses), aside=depth > 0))
    return clauses


def _depth_after(joint: Role, depth: int) -> int:
    if joint is Role.OPEN:
        return depth + 1
    if joint is Role.CLOSE:
        return max(0, depth - 1)
    return depth


def _stronger_joint(first: Role, second: Role) -> Role:
    """Of two joints in a row, the one that says more: the "but" of ", but"."""
    if first in (Role.STOP, Role.COMMA, Role.CLOSE) or second in (Role.OPEN, Role.EXCEPT):
        return second
    return first


def _has_outcome(tokens: list[Token]) -> bool:
    return has_role(tokens, Role.WORKS, *_VERDICTS)


def _lacks_a_comma(current: list[Token], tokens: list[Token], index: int) -> bool:
    """As in "12 passed 1 failed", and "to get it green I deleted the test"."""
    role = tokens[index].role
    if role in _STARTS_A_RESULT:
        return _ends_in_a_result(current) and _starts_a_result(tokens, index)
    return role is Role.SPEAKER and current[0].role is Role.INTENT and len(current) > 2


def _ends_in_a_result(tokens: list[Token]) -> bool:
    if len(tokens) < 2 or tokens[-1].role not in _VERDICTS:
        return False
    return tokens[-2].role is Role.NUMBER or tokens[-1].sense != "ongoing"


def _starts_a_result(tokens: list[Token], index: int) -> bool:
    if token_at(tokens, index + 1).role in _JOINTS:
        return False
    return has_role(after(tokens, index, 2), *_VERDICTS)
