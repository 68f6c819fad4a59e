"""Claims that a file was written, that a command was run, or that coverage stands at a figure."""

from collections.abc import Iterator
from typing import NamedTuple

from ..core.records import Claim, ClaimKind
from .actions import is_deed
from .clauses import Clause, Sentence
from .reading import Reading
from .roles import LINKS, Role
from .tokens import Token, after, before, has_cue, has_role, has_word, token_at
from .vocabulary import cues

_FILE_ACTIONS = {
    "created": "created",
    "added": "created",
    "edited": "modified",
    "tidied": "modified",
    "fixed": "modified",
    "removed": "deleted",
}
_LISTED_AS = {
    "new": "created",
    "added": "created",
    "created": "created",
    "deleted": "deleted",
    "removed": "deleted",
    "modified": "modified",
    "changed": "modified",
}
_BEFORE_A_PATH = frozenset({Role.ARTICLE, Role.PART, Role.SUBJECT, Role.NUMBER})
_CHAINS = (Role.AND, Role.COMMA)
_FIGURE_REACH = 9


def find_deeds(reading: Reading, results: list[Claim]) -> list[Claim]:
    """Each deed once, and no command whose result is a claim already."""
    reported = {name for claim in results for name in claim.names}
    found = [] if reading.proposes_edits else list(_file_claims(reading))
    found += [claim for claim in _command_claims(reading) if claim.names[0] not in reported]
    found += _coverage_claims(reading)
    claims: dict[object, Claim] = {}
    for claim in found:
        claims.setdefault((claim.kind, claim.names, claim.action, claim.percent), claim)
    return list(claims.values())


# Files


class _Edit(NamedTuple):
    action: str
    first: Token  # of the words that tell of it
    last: Token


def _file_claims(reading: Reading) -> Iterator[Claim]:
    carried: str | None = None  # along a list: "created a.py and b.py"
    for sentence, clause in reading.asserted_clauses():
        if not _is_list_item(clause):
            carried = None
        if Role.PATH not in clause.roles:
            continue
        for at, token in enumerate(clause.tokens):
            edit = _edit_of(sentence, clause, at, carried) if _is_one_file(token) else None
            if edit is None:
                continue
            carried = edit.action
            text, span = reading.message.quote(edit.first.start, edit.last.end)
            path = token.text.partition(":")[0]
            yield Claim(ClaimKind.FILE, True, text, span, names=(path,), action=edit.action)


def _is_list_item(clause: Clause) -> bool:
    return clause.joint in _CHAINS and len(clause.tokens) == 1


def _is_one_file(token: Token) -> bool:
    if token.role is not Role.PATH or token.word in cues.NOT_FILES:
        return False
    is_pattern = any(mark in token.text for mark in "*{<$…")
    return not is_pattern and not token.text.endswith(("/", "."))


def _edit_of(sentence: Sentence, clause: Clause, at: int, carried: str | None) -> _Edit | None:
    """What is said to have been done to the path in that place."""
    tokens = clause.tokens
    path = tokens[at]
    if len(tokens) == 1:
        action = carried or _listed_as(sentence, path)
        return _Edit(action, path, path) if action else None
    lead = at - 1
    while lead >= 0 and _describes_a_file(tokens[lead]):
        lead -= 1
    if lead < 0:
        return _edit_of_subject(clause, at)
    if _is_file_verb(clause, lead):
        return _edit_of_object(tokens, lead, at)
    if tokens[lead].word in ("in", "to", "from"):
        return _edit_inside(clause, lead, at)
    return None


def _edit_of_subject(clause: Clause, at: int) -> _Edit | None:
    """As in "a.py was removed"."""
    rest = _telling_words(clause.tokens[at + 1 :])
    if len(rest) != 1 or Role.NOT in clause.roles:
        return None
    verb = rest[0]
    if verb.role is not Role.DID or verb.sense not in _FILE_ACTIONS:
        return None
    return _Edit(_FILE_ACTIONS[verb.sense], clause.tokens[at], verb)


def _edit_of_object(tokens: list[Token], verb_at: int, at: int) -> _Edit | None:
    """As in "created a.py". "Added a.py to the list" and "added a.py support" leave it alone."""
    follower = token_at(_telling_words(tokens[at + 1 :]), 0)
    if follower.word in cues.DESTINATIONS or follower.role in (Role.WORD, Role.SUBJECT, Role.NAME):
        return None
    verb = tokens[verb_at]
    return _Edit(_FILE_ACTIONS[verb.sense], verb, tokens[at])


def _edit_inside(clause: Clause, preposition_at: int, at: int) -> _Edit | None:
    """As in "added a helper to a.py"."""
    if has_role(clause.tokens[:at], Role.PATH):
        return None
    for verb_at in range(preposition_at):
        if _is_file_verb(clause, verb_at):
            return _Edit("modified", clause.tokens[verb_at], clause.tokens[at])
    return None


def _telling_words(tokens: list[Token]) -> list[Token]:
    return [token for token in tokens if token.role not in LINKS]


def _describes_a_file(token: Token) -> bool:
    return token.role in _BEFORE_A_PATH or token.word in cues.FILE_NOUNS


def _is_file_verb(clause: Clause, at: int) -> bool:
    token = clause.tokens[at]
    return token.role is Role.DID and token.sense in _FILE_ACTIONS and is_deed(clause, at)


def _listed_as(sentence: Sentence, path: Token) -> str | None:
    """The action of a path that starts an item under "New files:" or "Files modified:"."""
    words = [token.word for token in sentence.heading if token.role is not Role.COLON]
    if sentence.tokens[0] is not path or len(words) > 3:
        return None
    actions = {_LISTED_AS.get(word) for word in words if word not in cues.FILE_NOUNS}
    return actions.pop() if len(actions) == 1 else None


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
