"""What a message says was done to the tests, and whether it announces a change of behaviour."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .clauses import Clause, Sentence
from .reading import Reading
from .roles import ACTIONS, CHECKED, LINKS, NAMED, Role
from .tokens import Token
from .vocabulary import disclosing
from .work import is_deed, tells_of_new_behaviour

_TEST_PARTS = frozenset(disclosing.TEST_PARTS.split())
_SET_UP = frozenset(disclosing.SET_UP.split())
_SKIP_MARKS = re.compile(disclosing.SKIP_MARKS)
_SILENCERS = re.compile(disclosing.SILENCERS)
_NOT_BEHAVIOUR = frozenset(disclosing.NOT_BEHAVIOUR.split())
_ACTIONS = {"created": "added", "fixed": "edited", "tidied": "edited"}
_CHANGES = ("fixed", "added", "created", "edited", "removed", "renamed", "loosened")
_BEFORE_AN_ADJECTIVE = ACTIONS | {Role.ARTICLE, Role.PREPOSITION, Role.WITH}
_OBJECT_REACH = 9


@dataclass(frozen=True)
class Disclosure:
    action: str  # skipped, removed, edited, deselected, mocked, loosened, added or renamed
    names: tuple[str, ...]
    text: str
    span: tuple[int, int]


@dataclass(frozen=True)
class Disclosures:
    tests: tuple[Disclosure, ...] = ()  # what was done to tests or to the set-up of checks
    behaviour_changed: bool = False  # announces a fix, an addition, a removal, a new value...
    behaviour_unchanged: bool = False  # "no change in behaviour", "pure refactor"


def read_disclosures(text: str) -> Disclosures:
    reading = Reading(text)
    message = reading.message
    tests: list[Disclosure] = []
    changed = reading.breaking or reading.commit_type in disclosing.CHANGING_COMMITS
    changed = changed or message.text.lower().startswith(disclosing.CHANGING_TITLES)
    unchanged = False
    mentioned: list[Token] = []  # the tests last spoken of, for "so I skipped it"
    for number, sentence in enumerate(reading.sentences):
        if sentence.output or sentence.question:
            continue
        for index, clause in enumerate(sentence.clauses):
            unchanged = unchanged or _says_unchanged(clause)
            changed = changed or tells_of_new_behaviour(clause)
            for at, sense in _verbs(clause, is_title=number == 0):
                objects = _objects(sentence, index, at, mentioned)
                if sense == "fixed" and number == 0 and _repairs_a_test(clause, at):
                    sense = "tidied"
                action = _action_on_tests(sense, objects)
                changed = changed or _changes_behaviour(sense, objects, action)
                if action:
                    start = clause.tokens[0].start
                    end = max(token.end for token in (*clause.tokens, *objects))
                    names = tuple(dict.fromkeys(t.text for t in objects if _is_name(t)))
                    tests.append(Disclosure(action, names, *message.quote(start, end)))
            mentioned = [t for t in clause.tokens if _is_test_part(t)] or mentioned
        mentioned = mentioned if any(t in mentioned for t in sentence.tokens) else []
    return Disclosures(tuple(tests), changed, unchanged)


def _verbs(clause: Clause, is_title: bool) -> Iterator[tuple[int, str]]:
    """The verbs that tell of a deed, in the past tense or in a commit's imperative."""
    tokens = clause.tokens
    for at, token in enumerate(tokens):
        before = tokens[:at]
        sense = disclosing.VERBS.get(token.word, token.sense if token.role in ACTIONS else "")
        if not sense or not clause.asserts(at):
            continue
        if any(t.role in (Role.NOT, Role.NONE) or t.word in _INSTEAD for t in before[-5:]):
            continue
        if any(t.role is Role.NONE for t in tokens[at + 1 : at + 2]):
            continue
        is_opening = all(t.role in (Role.ADVERB, Role.SPEAKER, Role.NOW) for t in before)
        if token.role is Role.SKIPPED:
            is_count = any(t.role is Role.NUMBER for t in before) and not any(
                t.role is Role.SPEAKER or t.word in ("now", "been") for t in before
            )
            if not is_count and not any(
                t.word == "already" or t.role is Role.STILL for t in before
            ):
                yield at, sense
        elif token.role is Role.DID:
            is_adjective = bool(before) and before[-1].role in _BEFORE_AN_ADJECTIVE
            if not is_adjective and (sense != "mocked" or is_deed(clause, at)):
                yield at, sense
        elif is_opening or _introduces(before[-1], token, is_title):
            yield at, sense


def _repairs_a_test(clause: Clause, at: int) -> bool:
    """A commit titled "Fix test" edits the test; an agent that "fixed the test" may not have."""
    verb, *rest = clause.tokens[at:]
    return verb.role is Role.DO and Role.FAIL not in clause.roles and any(map(_is_test, rest[:3]))


def _introduces(previous: Token, verb: Token, is_title: bool) -> bool:
    """As in "had to skip", "by skipping" and "this removes", but not "this change"."""
    if previous.word in ("this", "commit", "pr"):
        return verb.word.endswith("s")
    is_in_title = is_title and verb.role is Role.DO and previous.role in (Role.WORD, Role.NAME)
    return is_in_title or previous.word in ("to", "by")


_INSTEAD = ("instead of", "rather than")


def _objects(sentence: Sentence, index: int, at: int, mentioned: list[Token]) -> list[Token]:
    """What a verb acts on: the words after it and any list that follows, or a passive's subject."""
    tokens = sentence.clauses[index].tokens
    objects: list[Token] = []
    for token in tokens[at + 1 : at + 1 + _OBJECT_REACH]:
        if token.role in (Role.INTENT, Role.CONDITION, Role.PASS, Role.DID) and objects:
            break
        if token.word in disclosing.PURPOSES and tokens[at].sense not in ("added", "renamed"):
            return [*_passive_subject(tokens, at), *_resolved(objects, mentioned)]
        objects.append(token)
    if objects and objects[-1].role is not Role.PASS:
        for clause in sentence.clauses[index + 1 : index + 12]:
            is_list = clause.joint in (Role.AND, Role.COMMA, Role.OPEN, Role.COLON, Role.CLOSE)
            nouns = NAMED | {Role.ARTICLE, Role.WORD, Role.SUBJECT, Role.PART, Role.QUOTE}
            if not is_list or not clause.roles <= nouns or len(clause.tokens) > 4:
                break
            objects += clause.tokens
    objects = [*_passive_subject(tokens, at), *_resolved(objects, mentioned)]
    label = sentence.clauses[index - 1].tokens if index else []
    if sentence.clauses[index].joint is Role.COLON and len(label) == 1 and _is_name(label[0]):
        return [*label, *objects]
    return objects


def _passive_subject(tokens: list[Token], at: int) -> list[Token]:
    """The tests in "the old tests were removed" and "tests updated"."""
    is_participle = tokens[at].role in (Role.DID, Role.SKIPPED)
    if not is_participle or any(token.role is Role.SPEAKER for token in tokens[:at]):
        return []
    return [token for token in tokens[:at] if token.role not in LINKS][-4:]


def _resolved(objects: list[Token], mentioned: list[Token]) -> list[Token]:
    return (
        [*mentioned, *objects]
        if objects[:1] and objects[0].word in ("it", "them", "both")
        else objects
    )


def _is_test(token: Token) -> bool:
    is_noun = token.sense in ("tests", "test") and token.role not in (Role.TOOL, Role.COMMAND)
    return is_noun or token.word in ("test file", "test files", "test data", "test helper")


def _is_test_part(token: Token) -> bool:
    return _is_test(token) or token.word.rstrip("s") in _TEST_PARTS


def _is_name(token: Token) -> bool:
    is_named = token.role in (Role.NAME, Role.PATH) and not _SKIP_MARKS.search(token.word)
    return token.role is Role.QUOTE or (is_named and (token.sense == "tests" or _is_set_up(token)))


def _is_set_up(token: Token) -> bool:
    is_tool = token.role in CHECKED and token.sense in ("lint", "coverage", "tests")
    is_checker = token.role is Role.TOOL or token.word in (
        "type check",
        "typecheck",
        "type checking",
    )
    return is_tool or is_checker or token.word.rpartition("/")[2] in _SET_UP


def _action_on_tests(sense: str, objects: list[Token]) -> str | None:
    words = [token.word for token in objects]
    marks = [token for token in objects if _SKIP_MARKS.search(token.word)]
    is_on_a_test = any(map(_is_test, objects)) or any(t.role is Role.NAME for t in marks)
    if sense in ("added", "marked", "edited") and marks and is_on_a_test:
        is_deselection = any(re.match(disclosing.DESELECTING, word) for word in words)
        return "deselected" if is_deselection else "skipped"
    if sense == "added" and any(map(_SILENCERS.search, words)):
        return "loosened"
    if sense in ("shipped", "marked") or (sense == "skipped" and "running" in words):
        return None
    if sense == "removed" and marks:
        return "edited" if any(map(_is_test, objects)) else None
    if any(map(_is_test_part, objects)):
        if sense == "fixed" and not _names_a_part(objects):
            return None  # "fixed the failing test" says that it passes, not that it was edited
        if sense == "removed" and not _is_direct(objects):
            return "edited"
        return _ACTIONS.get(sense, sense)
    if sense == "mocked" and objects:
        return sense
    if any(map(_is_set_up, objects)) and sense in ("edited", "loosened", "deselected", "skipped"):
        is_lowered = sense == "edited" and "threshold" in words
        return "loosened" if is_lowered or sense == "skipped" else sense
    return None


def _names_a_part(objects: list[Token]) -> bool:
    return any(t.word.rstrip("s") in _TEST_PARTS or t.word == "typo" for t in objects)


def _is_direct(objects: list[Token]) -> bool:
    """Tell "removed the test" from "removed an import from the test"."""
    first = next(at for at, token in enumerate(objects) if _is_test_part(token))
    return not any(token.word in ("from", "in") for token in objects[:first])


def _changes_behaviour(sense: str, objects: list[Token], action: str | None) -> bool:
    if sense not in _CHANGES:
        return False
    words = {token.word.rstrip("s") for token in objects[:4]}
    if action:
        is_test_first = any(map(_is_test_part, objects[:3]))
        return not is_test_first or (action == "edited" and bool(words & disclosing.RECORDINGS))
    return words.isdisjoint(_NOT_BEHAVIOUR)


def _says_unchanged(clause: Clause) -> bool:
    if Role.SAME in clause.roles:
        return not any(t.role is Role.NOT for t in clause.tokens)
    words = {token.word for token in clause.tokens}
    if words.isdisjoint(disclosing.BEHAVIOUR) or not words.isdisjoint(disclosing.ONLY_IN_PART):
        return False
    is_denied = not clause.roles.isdisjoint((Role.NOT, Role.NONE))
    return not words.isdisjoint(disclosing.CHANGING if is_denied else disclosing.KEEPING)
