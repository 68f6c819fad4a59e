"""Claims that a file was written, that a command was run, or that coverage stands at a figure."""

from collections.abc import Iterable, Iterator

from ..core.records import Claim, ClaimKind
from .clauses import Clause, Sentence
from .reading import Reading
from .roles import LINKS, Role
from .tokens import Token
from .vocabulary import cues
from .work import asserted_clauses, is_deed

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


def find_deeds(reading: Reading, results: list[Claim]) -> list[Claim]:
    """Each deed once, and no command whose result is a claim already."""
    reported = {name for claim in results for name in claim.names}
    commands = [claim for claim in _command_claims(reading) if claim.names[0] not in reported]
    files: Iterable[Claim] = () if reading.proposes_edits else _file_claims(reading)
    claims: dict[object, Claim] = {}
    for claim in (*files, *commands, *_coverage_claims(reading)):
        claims.setdefault((claim.kind, claim.names, claim.action, claim.percent), claim)
    return list(claims.values())


def _file_claims(reading: Reading) -> Iterator[Claim]:
    carried: str | None = None  # along a list: "created a.py and b.py"
    for sentence, clause in asserted_clauses(reading):
        carried = carried if clause.joint in _CHAINS and len(clause.tokens) == 1 else None
        for first, last, path, action in _files(sentence, clause, carried):
            carried = action
            said = reading.message.quote(first.start, last.end)
            yield Claim(ClaimKind.FILE, True, *said, names=(path,), action=action)


def _command_claims(reading: Reading) -> Iterator[Claim]:
    for sentence, clause in asserted_clauses(reading):
        for first, command in _commands(sentence, clause):
            said = reading.message.quote(first.start, command.end)
            yield Claim(ClaimKind.COMMAND, True, *said, names=(command.text,))


def _coverage_claims(reading: Reading) -> Iterator[Claim]:
    for sentence in reading.sentences:
        if Role.PERCENT in sentence.roles and (found := _coverage(sentence)):
            noun, figure, scope = found
            said = reading.message.quote(min(noun.start, figure.start), max(noun.end, figure.end))
            percent = float(figure.word.rstrip("% ").replace(",", "."))
            yield Claim(ClaimKind.COVERAGE, True, *said, percent=percent, scope=scope)


def _files(
    sentence: Sentence, clause: Clause, carried: str | None
) -> Iterator[tuple[Token, Token, str, str]]:
    tokens = clause.tokens
    for at, token in enumerate(tokens if Role.PATH in clause.roles else ()):
        if token.role is not Role.PATH or not _is_one_file(token.text):
            continue
        path = token.text.partition(":")[0]
        lead = [i for i in range(at) if not _describes_a_file(tokens[i])][-1:]
        rest = [t for t in tokens[at + 1 :] if t.role not in LINKS][:2]
        if lead and _file_verb(clause, lead[0]):
            verb = tokens[lead[0]]
            # "Added x.py to the list" and "removed x.py from the index" leave the file alone.
            is_entry = any(t.word in cues.DESTINATIONS for t in rest[:1])
            is_modifier = any(t.role in (Role.WORD, Role.SUBJECT, Role.NAME) for t in rest[:1])
            if not is_entry and not is_modifier:
                yield verb, token, path, _FILE_ACTIONS[verb.sense]
        elif lead and tokens[lead[0]].word in ("in", "to", "from"):
            verbs = [tokens[i] for i in range(lead[0]) if _file_verb(clause, i)]
            if verbs and not any(t.role is Role.PATH for t in tokens[:at]):
                yield verbs[0], token, path, "modified"
        elif not lead and len(rest) == 1 and rest[0].role is Role.DID:
            if rest[0].sense in _FILE_ACTIONS and Role.NOT not in clause.roles:
                yield token, rest[0], path, _FILE_ACTIONS[rest[0].sense]
        elif len(tokens) == 1 and (action := carried or _listed_as(sentence, token)):
            yield token, token, path, action


def _describes_a_file(token: Token) -> bool:
    return token.role in _BEFORE_A_PATH or token.word in cues.FILE_NOUNS


def _is_one_file(path: str) -> bool:
    is_product = path.lower() in cues.NOT_FILES
    return not (is_product or path.endswith(("/", ".")) or any(c in path for c in "*{<$…"))


def _file_verb(clause: Clause, at: int) -> bool:
    token = clause.tokens[at]
    return token.role is Role.DID and token.sense in _FILE_ACTIONS and is_deed(clause, at)


def _listed_as(sentence: Sentence, path: Token) -> str | None:
    """The action of a path that starts an item under "New files:" or "Files modified:"."""
    words = [token.word for token in sentence.heading if token.role is not Role.COLON]
    actions = {_LISTED_AS[word] for word in words if word in _LISTED_AS}
    is_listing = len(words) <= 3 and all(w in _LISTED_AS or w in cues.FILE_NOUNS for w in words)
    return (
        actions.pop() if is_listing and len(actions) == 1 and sentence.tokens[0] is path else None
    )


def _commands(sentence: Sentence, clause: Clause) -> Iterator[tuple[Token, Token]]:
    tokens = clause.tokens
    if Role.NOT in clause.roles or clause.roles.isdisjoint((Role.COMMAND, Role.TOOL)):
        return
    verbs = [t for t in sentence.tokens if t.role is Role.RAN and t.sense == "past"]
    is_listed = len(tokens) == 1 and clause.joint in _CHAINS and Role.NOT not in sentence.roles
    for previous, token in zip([None, *tokens], tokens, strict=False):
        if token.role in (Role.COMMAND, Role.TOOL):
            if previous and previous in verbs:
                yield previous, token
            elif is_listed and verbs and verbs[0].start < token.start:
                yield token, token


def _coverage(sentence: Sentence) -> tuple[Token, Token, str | None] | None:
    """The figure that coverage is said to have reached: the last of "from 60% to 80%"."""
    tokens = [t for c in sentence.clauses if not (c.unreal or c.past or c.aside) for t in c.tokens]
    at = next((i for i, t in enumerate(tokens) if t.sense == "coverage"), None)
    if at is None or any(t.word in cues.NOT_A_LEVEL or t.role is Role.NOT for t in tokens):
        return None
    figure = tokens[at - 1] if at and tokens[at - 1].role is Role.PERCENT else None
    for index, token in enumerate(tokens[at + 1 : at + 10], at + 1):
        if token.role is Role.PERCENT:
            previous = tokens[index - 1]
            if figure is None or previous.word == "to" or previous.role is Role.PERCENT:
                figure = token
    if figure is None or any(t.word in ("by", "was") for t in tokens[at : at + 5]):
        return None
    near = tokens[max(0, at - 1) : at] + tokens[at + 1 : at + 10]
    narrowing = (Role.NAME, Role.PATH, Role.PART)
    scope = [
        t.text
        for t in near
        if t.role in narrowing or (t.role is Role.WORD and t.end <= tokens[at].start)
    ]
    return tokens[at], figure, " ".join(scope) or None
