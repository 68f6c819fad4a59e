"""Claims that tests were added, and words that offer new tests as proof."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..core.records import Claim, ClaimKind
from .actions import BEFORE_OWN_VERB, is_affirmed
from .clauses import Clause, Sentence
from .reading import Reading
from .roles import DENIALS, OUTCOMES, Role
from .tokens import Token, has_cue, has_only, has_role, token_at
from .vocabulary import cues
from .vocabulary import new_tests as words

ADDED = "added"
MENTIONED = "mentioned"  # as in "the new tests pass", which someone else may have written

_LONGEST_PHRASE = 7
_IN_A_PHRASE = frozenset(
    {Role.WORD, Role.PART, Role.NAME, Role.WHOLE, Role.SUBJECT, Role.TOOL, Role.ADVERB, Role.FAIL}
)
_DETERMINERS = frozenset({Role.ARTICLE, Role.NUMBER, Role.SOME, Role.ALL})
_MAKES_A_COMPOUND = frozenset({Role.WORD, Role.NAME, Role.SUBJECT, Role.DO, Role.WORK, Role.PLAN})
_STARTS_AN_OBJECT = _DETERMINERS | {Role.NAME, Role.PATH, Role.PRONOUN}
_SAYS_MORE = OUTCOMES | {Role.PRONOUN, Role.ALL, Role.NOW}
_PAST_OF_ANOTHER = frozenset({Role.BEFORE, Role.OLD})


class _Phrase(NamedTuple):
    """As "three new unit tests"."""

    start: int
    end: int  # the place of its noun
    tokens: list[Token]

    @property
    def is_new(self) -> bool:
        return has_cue(self.tokens, cues.NEW) or any(map(_means_new, self.tokens))

    @property
    def is_definite(self) -> bool:
        first = self.tokens[0]
        is_the = first.role is Role.ARTICLE and first.sense != "one" and first.word != "my"
        return is_the or first.role is Role.ALL


def _means_new(token: Token) -> bool:
    return token.role is Role.PART and token.word.startswith(("neu", "nuev", "nouve", "nov"))


def find_new_tests(reading: Reading) -> list[Claim]:
    claims: dict[object, Claim] = {}
    is_taken_back = bool(re.search(words.TAKEN_BACK, reading.message.text))
    for sentence in reading.sentences:
        if sentence.output or not sentence.tokens:
            continue
        text = reading.message.text[sentence.tokens[0].start : sentence.tokens[-1].end]
        if not re.search(words.CUE, text) or re.search(words.NOT_KEPT, text):
            continue
        for claim in _claims_in(reading, sentence, is_taken_back):
            claims.setdefault((claim.action, claim.added, claim.names), claim)
    return list(claims.values())


def _claims_in(reading: Reading, sentence: Sentence, is_taken_back: bool) -> Iterator[Claim]:
    names = tuple(t.text for t in sentence.tokens if t.role in (Role.NAME, Role.PATH))
    is_adding = False  # along a list: "added a guard and two tests"
    is_found = False
    for clause in sentence.clauses:
        if clause.past or has_cue(clause.tokens, words.OTHERS_WORK):
            is_adding = False
            continue
        goes_on = is_adding and clause.joint is Role.AND
        verbs = [at for at in range(clause.real) if _tells_of_adding(reading, sentence, clause, at)]
        is_adding = bool(verbs)
        for phrase in _phrases(clause):
            action = _action(clause, phrase, verbs, goes_on)
            if action is None:
                continue
            first = phrase.start - 1 if phrase.start - 1 in verbs else phrase.start
            last = _last_word(clause, phrase)
            text, span = reading.message.quote(clause.tokens[first].start, last.end)
            action = MENTIONED if is_taken_back else action
            count = None if is_taken_back else _count(reading, sentence, clause, phrase)
            is_found = True
            yield Claim(
                ClaimKind.NEW_TESTS, True, text, span, names=names, action=action, added=count
            )
    if not is_found:
        yield from _called_covered(reading, sentence, names)


def _last_word(clause: Clause, phrase: _Phrase) -> Token:
    """That the tests pass, or what they show, is no part of this claim."""
    last = clause.tokens[phrase.end]
    for token in clause.tokens[phrase.end + 1 : clause.real]:
        if token.role in _SAYS_MORE or token.word in words.AFTER_A_TEST:
            break
        last = token
    return last


def _tells_of_adding(reading: Reading, sentence: Sentence, clause: Clause, at: int) -> bool:
    word = clause.tokens[at].word
    is_a_commit = reading.commit_type is not None
    is_a_subject_line = sentence is reading.sentences[0] and not sentence.is_item
    if word in words.ORDERS_TO_ADD:
        return at == 0 and (is_a_commit or is_a_subject_line)
    if word in words.INCLUDING:
        following = token_at(clause.tokens, at + 1)
        is_own = clause.place == 0 and has_only(clause.tokens[:at], BEFORE_OWN_VERB)
        is_counted = following.role is Role.NUMBER or following.sense == "one"
        is_in_a_run = Role.RAN in clause.roles or has_cue(clause.tokens, words.PUT_IN)
        return is_own and is_counted and not is_in_a_run and is_affirmed(clause, at)
    if word not in words.ADDING or not is_affirmed(clause, at):
        return False
    return not has_role(clause.tokens[:at], *_PAST_OF_ANOTHER)


def _phrases(clause: Clause) -> Iterator[_Phrase]:
    tokens = clause.tokens
    for end in range(clause.real):
        if not _is_the_noun(tokens, end):
            continue
        start = end
        while end - start < _LONGEST_PHRASE and _describes(token_at(tokens, start - 1)):
            start -= 1
        while token_at(tokens, start - 1).role in _DETERMINERS:
            start -= 1
        yield _Phrase(start, end, tokens[start : end + 1])


def _describes(token: Token) -> bool:
    return token.role in _IN_A_PHRASE and token.word not in words.ADDING | words.INCLUDING


def _is_the_noun(tokens: list[Token], at: int) -> bool:
    word, follower = tokens[at].word, token_at(tokens, at + 1)
    pair = f"{token_at(tokens, at - 1).word} {word}"
    is_a_unit = word in words.UNITS and pair.startswith(("test ", "regression "))
    if not (word in words.NOUNS or is_a_unit or not words.BODIES.isdisjoint((word, pair))):
        return False
    if word.endswith("s") or follower.role not in _MAKES_A_COMPOUND:
        return True
    if follower.is_test_name or follower.word in words.AFTER_A_TEST:
        return True
    return follower.word.endswith("ing") and token_at(tokens, at + 2).role is not Role.EDGE


def _action(clause: Clause, phrase: _Phrase, verbs: list[int], goes_on: bool) -> str | None:
    tokens = clause.tokens
    lead, rest = tokens[: phrase.start], tokens[phrase.end + 1 :]
    if has_role(lead, *DENIALS, *_PAST_OF_ANOTHER) or has_cue(phrase.tokens, cues.EXISTING):
        return None
    if phrase.tokens[0].number == 0:
        return None
    if phrase.start - 1 in verbs:
        is_own = has_only(lead[:-1], BEFORE_OWN_VERB) or has_role(lead[-4:], Role.SPEAKER)
        is_own = is_own or has_role(lead[-3:], Role.WORK) or lead[0].word == "this"
        if is_own and not _is_put_somewhere(phrase, rest):
            return ADDED
        return MENTIONED
    verb = next((at for at in verbs if at > phrase.end), None)
    if verb is not None and has_only([*lead, *tokens[phrase.end + 1 : verb]], BEFORE_OWN_VERB):
        if token_at(tokens, verb + 1).role in _STARTS_AN_OBJECT:  # "the test created a file"
            return None
        return MENTIONED if _is_put_somewhere(phrase, tokens[verb + 1 :]) else ADDED
    stands_alone = not lead and token_at(rest, 0).role in (Role.EDGE, Role.PREPOSITION)
    if goes_on and stands_alone and not (phrase.is_definite or has_role(rest, Role.PASS)):
        return ADDED
    if not phrase.is_new or (clause.unreal and not _goes_on_to_describe(rest)):
        return None
    is_counted = phrase.tokens[0].role is Role.NUMBER and not lead
    return ADDED if is_counted and not has_role(rest, Role.FAIL) else MENTIONED


def _is_put_somewhere(phrase: _Phrase, rest: list[Token]) -> bool:
    """As in "added the tests to CI" and "added 3 tests to the skip list", which are old ones."""
    if phrase.is_new or token_at(rest, 0).word != "to":
        return False
    return phrase.is_definite or not has_role(rest[1:4], Role.PATH, Role.INTENT, Role.SUBJECT)


def _goes_on_to_describe(rest: list[Token]) -> bool:
    """As "the new test verifies" does, and "a new test would" does not."""
    return not has_role(rest[:2], Role.MODAL, Role.HEDGE)


def _count(reading: Reading, sentence: Sentence, clause: Clause, phrase: _Phrase) -> int | None:
    """Only an exact number of tests."""
    numbers = [token for token in phrase.tokens if token.role is Role.NUMBER]
    noun = phrase.tokens[-1]
    if noun.word not in words.NOUNS | words.UNITS:
        return None
    if not numbers:
        following = sentence.after(clause)
        is_a_label = following and following.joint is Role.COLON and len(following.tokens) == 1
        return following.tokens[0].number if following and is_a_label else None
    number = numbers[0]
    if token_at(clause.tokens, phrase.start - 1).word in words.ROUGHLY:
        return None
    if reading.message.text[number.start - 1 : number.start] in ("~", "#", "<"):
        return None
    is_singular = not noun.word.endswith("s")  # "a 404 test"
    return None if is_singular and number.number != 1 else number.number


def _called_covered(
    reading: Reading, sentence: Sentence, names: tuple[str, ...]
) -> Iterator[Claim]:
    if sentence.has_any(*DENIALS) or any(each.unreal or each.past for each in sentence.clauses):
        return
    start, end = sentence.tokens[0].start, sentence.tokens[-1].end
    if found := re.compile(words.COVERED).search(reading.message.text, start, end):
        text, span = reading.message.quote(*found.span())
        yield Claim(ClaimKind.NEW_TESTS, True, text, span, names=names, action=MENTIONED)
