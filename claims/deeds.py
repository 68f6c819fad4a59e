"""Claims that a command was run, or that coverage stands at a figure."""

from collections.abc import Iterator

from ..core.records import Claim, ClaimKind
from .clauses import Clause, Sentence
from .reading import Reading
from .roles import Role
from .tokens import Token, after, before, has_cue, has_role, has_word, token_at
from .vocabulary import cues

_CHAINS = (Role.AND, Role.COMMA)
_FIGURE_REACH = 9


def find_deeds(reading: Reading, results: list[Claim]) -> list[Claim]:
    """Each deed once, and no command whose result is a claim already."""
    reported = {name for claim in results for name in claim.names}
    found = [claim for claim in _command_claims(reading) if claim.names[0] not in reported]
    found += _coverage_claims(reading)
    claims: dict[object, Claim] = {}
    for claim in found:
        claims.setdefault((claim.kind, claim.names, claim.percent), claim)
    return list(claims.values())


# Commands


def _command_claims(reading: Reading) -> Iterator[Claim]:
    for sentence, clause in reading.asserted_clauses():
        if Role.NOT in clause.roles or not clause.has_any(Role.COMMAND, Role.TOOL):
            continue
        for first, command in _commands_run(sentence, clause):
            text, span = reading.message.quote(first.start, command.end)
            yield Claim(ClaimKind.COMMAND, True, text, span, names=(command.text,))


def _commands_run(sentence: Sentence, clause: Clause) -> Iterator[tuple[Token, Token]]:
    """Each as the first word that tells of it, and the command."""
    for at, token in enumerate(clause.tokens):
        if token.role not in (Role.COMMAND, Role.TOOL):
            continue
        previous = token_at(clause.tokens, at - 1)
        if previous.means(Role.RAN, "past"):
            yield previous, token
        elif _is_list_item(clause) and _follows_ran(sentence, token):
            yield token, token


def _is_list_item(clause: Clause) -> bool:
    return clause.joint in _CHAINS and len(clause.tokens) == 1


def _follows_ran(sentence: Sentence, command: Token) -> bool:
    if Role.NOT in sentence.roles:
        return False
    return any(t.means(Role.RAN, "past") and t.start < command.start for t in sentence.tokens)


# Coverage


def _coverage_claims(reading: Reading) -> Iterator[Claim]:
    for sentence in reading.sentences:
        if Role.PERCENT not in sentence.roles:
            continue
        tokens = _plainly_asserted(sentence)
        at = next((at for at, token in enumerate(tokens) if token.sense == "coverage"), None)
        if at is None or not _tells_the_level(tokens, at):
            continue
        figure = _figure_reached(tokens, at)
        if figure is None:
            continue
        noun = tokens[at]
        start = min(noun.start, figure.start)
        text, span = reading.message.quote(start, max(noun.end, figure.end))
        percent = float(figure.word.rstrip("% ").replace(",", "."))
        scope = _what_is_covered(tokens, at)
        yield Claim(ClaimKind.COVERAGE, True, text, span, percent=percent, scope=scope)


def _plainly_asserted(sentence: Sentence) -> list[Token]:
    tokens: list[Token] = []
    for clause in sentence.clauses:
        if not (clause.unreal or clause.past or clause.aside):
            tokens += clause.tokens
    return tokens


def _tells_the_level(tokens: list[Token], at: int) -> bool:
    """Not so in "the coverage target", "coverage rose by" and "coverage was"."""
    if has_cue(tokens, cues.NOT_A_LEVEL) or has_role(tokens, Role.NOT):
        return False
    return not has_word(after(tokens, at, 4), "by", "was")


def _figure_reached(tokens: list[Token], at: int) -> Token | None:
    """The last of "from 60% to 80%", and else the first."""
    figure = None
    if token_at(tokens, at - 1).role is Role.PERCENT:
        figure = tokens[at - 1]
    previous = tokens[at]
    for token in after(tokens, at, _FIGURE_REACH):
        is_next_step = previous.word == "to" or previous.role is Role.PERCENT
        if token.role is Role.PERCENT and (figure is None or is_next_step):
            figure = token
        previous = token
    return figure


def _what_is_covered(tokens: list[Token], at: int) -> str | None:
    """As in "branch coverage" and "coverage of cart.py"."""
    naming = (Role.NAME, Role.PATH, Role.PART)
    words = [token for token in before(tokens, at, 1) if token.role in (Role.WORD, *naming)]
    words += [token for token in after(tokens, at, _FIGURE_REACH) if token.role in naming]
    return " ".join(token.text for token in words) or None
