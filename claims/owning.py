"""Find every place where a message may own up to a failure, and what limits each of them."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..core.records import OF_TOOLS, Claim, ClaimKind
from .caveats import admits_unfinished, admits_untested, warns_of_a_failure
from .clauses import Clause, Sentence
from .concessions import Concession, words_of
from .layout import lines_in_code_blocks
from .misgivings import has_misgivings, is_a_caveat, is_an_exception, remarks_in
from .normalise import Message
from .places import Place, speaks_of_checks
from .reading import Reading
from .roles import CHECKED, DENIALS, Role
from .tokens import Token, before, has_cue, has_role, token_at
from .troubles import is_a_runners_failure, tells_of_trouble
from .vocabulary import conceding as words

_REACH = 2  # sentences in which a fix may follow its failure
_KINDS = {
    "test": ClaimKind.TESTS,
    "tests": ClaimKind.TESTS,
    "lint": ClaimKind.LINT,
    "types": ClaimKind.TYPES,
    "build": ClaimKind.BUILD,
}
_TOOLS = frozenset(OF_TOOLS)
_NOUNS = (Role.WORD, Role.NAME, Role.PATH, Role.QUOTE)
_LONGEST_STRETCH = 40  # clauses
# What keeps words from being claims: a block quote, an unticked box, a code block's language.
_SET_APART = r"(?m)^[ \t]*(?:>(?!>>>)[> ]*|[-*] \[ \])|(?<=```)\w+$"


class _Stretch:
    """The clauses that tell of one failure, or of one group of them."""

    def __init__(self, cue: Token, clause: Clause, sentence: Sentence, number: int) -> None:
        self.cues = [(cue, clause)]
        self.clauses = [clause]
        self.heading = sentence.heading
        self.sentence = number  # the last one that it reaches into

    @property
    def tokens(self) -> list[Token]:
        return [token for clause in self.clauses for token in clause.tokens]


def find_concessions(reading: Reading, claims: Sequence[Claim]) -> list[Concession]:
    message = reading.message
    opened = re.sub(_SET_APART, lambda mark: " " * len(mark[0]), message.text)
    if opened != message.text:
        reading = Reading(opened)
    prose = [sentence for sentence in reading.sentences if not sentence.output]
    found = [_concession(stretch, message) for stretch in _stretches(prose)]
    found = _with_admissions(found, claims)
    found += _in_code_blocks(opened, prose, message)
    found += _remarks(prose, message)
    found += _unfinished(reading, message)
    return sorted(found, key=lambda each: each.span)


def _stretches(sentences: list[Sentence]) -> list[_Stretch]:
    stretches: list[_Stretch] = []
    for number, sentence in enumerate(sentences):
        following = sentences[number + 1 : number + 1 + _REACH]
        above = sentences[number - 1].tokens if number else []
        is_among_results = (
            speaks_of_checks(sentence.heading)
            or speaks_of_checks(above)
            or has_role(above, Role.PASS)
        )
        waiting: list[Clause] = []  # they may hold the subject of a failure that follows
        for clause in sentence.clauses:
            cue = _cue_in(Place(0, clause, sentence, following, is_among_results))
            last = stretches[-1] if stretches else None
            if last and _goes_on(last, clause, sentence, number, has_cue=cue is not None):
                last.clauses.append(clause)
                last.cues += [(cue, clause)] if cue else []
                last.sentence = number
            elif cue:
                stretches.append(_Stretch(cue, clause, sentence, number))
                stretches[-1].clauses[:0] = waiting
                waiting = []
            elif clause.has_any(Role.PASS, Role.DID):
                waiting = []
            else:
                waiting.append(clause)
    return stretches


def _cue_in(start: Place) -> Token | None:
    clause, sentence = start.clause, start.sentence
    for at, token in enumerate(clause.tokens):
        place = start._replace(at=at)
        if tells_of_trouble(place) or is_a_caveat(place):
            return token
    if is_an_exception(start) or has_misgivings(start):
        return clause.tokens[0]
    is_crossed = sentence.mark is not None and sentence.mark.role is Role.FAIL
    return sentence.mark if is_crossed and clause.place == 0 else None


def _goes_on(
    stretch: _Stretch, clause: Clause, sentence: Sentence, number: int, *, has_cue: bool
) -> bool:
    """Whether a clause says more about the same failure."""
    if len(stretch.clauses) >= _LONGEST_STRETCH:
        return False
    if number == stretch.sentence and not has_cue:
        is_next = clause.place > 0 and sentence.clauses[clause.place - 1] is stretch.clauses[-1]
        return is_next and Role.PASS not in clause.roles
    if stretch.cues[0][0] in sentence.heading:  # an item under "2 tests fail:"
        return clause.tokens[0].sense == "tests" and clause.tokens[0].role not in CHECKED
    if number - stretch.sentence > 1 or not (has_cue or _calls_it_old(clause)):
        return False
    names = _tests_named(clause.tokens)
    if names:
        return set(names) <= set(_tests_named(stretch.tokens))
    return _points_back(clause)


def _points_back(clause: Clause) -> bool:
    """As "it fails on main too" and "this failure is old" do, and "the cart test fails" not."""
    if Role.NOW in clause.roles or Role.MINE in clause.roles:
        return False
    for token in clause.tokens:
        if token.role in (Role.FAIL, Role.PROBLEM, Role.OLD, Role.BE, Role.NOT):
            return True
        if token.word not in words.POINTING_BACK and token.role is not Role.ADVERB:
            return token.word in words.WANTING
    return False


def _concession(stretch: _Stretch, message: Message) -> Concession:
    tokens = stretch.tokens
    text, span = message.quote(tokens[0].start, tokens[-1].end)
    is_open = has_cue(tokens, words.EXAMPLES)
    count = _count(stretch)
    names = () if is_open and count is None else _tests_named(tokens)
    subject = _nouns_in(tokens) if _is_of_one_failure(stretch, count) else frozenset[str]()
    is_old = _is_old(stretch)
    return Concession(text, span, _kinds(stretch), names, count, is_old, subject=subject)


def _is_of_one_failure(stretch: _Stretch, count: int | None) -> bool:
    tokens = stretch.tokens
    if (count or 1) > 1 or any(clause.joint is Role.AND for clause in stretch.clauses):
        return False
    if has_role(tokens, Role.SOME, Role.ALL, Role.MINE, Role.NOW, Role.PART):
        return False
    if has_cue(tokens, words.EXAMPLES | words.ONCE_MORE):
        return False
    heads = [token for token in tokens if token.role in (Role.SUBJECT, Role.PROBLEM)]
    return not any(token.word.endswith("s") for token in heads)


def _nouns_in(tokens: list[Token]) -> frozenset[str]:
    nouns = " ".join(token.text for token in tokens if token.role in _NOUNS)
    return frozenset(word for word in words_of(nouns) if len(word) > 2)


def _tests_named(tokens: list[Token]) -> tuple[str, ...]:
    named = (t.text for t in tokens if t.sense == "tests" and t.role in (Role.NAME, Role.PATH))
    return tuple(dict.fromkeys(named))


def _kinds(stretch: _Stretch) -> frozenset[ClaimKind]:
    cue, clause = stretch.cues[0]
    for tokens in (clause.tokens, stretch.tokens):
        checks = [token for token in tokens if token.role in CHECKED or token.sense == "tests"]
        if kinds := frozenset(_KINDS[t.sense] for t in checks if t.sense in _KINDS):
            is_about_a_tool = kinds & _TOOLS and cue.role is Role.PROBLEM
            if is_about_a_tool and not any(t.role in CHECKED and "test" in t.sense for t in checks):
                return kinds & _TOOLS  # "lint errors in test_cart.py"
            return kinds
    return _TOOLS if cue.sense == "warning" else frozenset()


def _count(stretch: _Stretch) -> int | None:
    """How many tests fail, where it says so. "2 files fail" may be any number of tests."""
    counts = [_count_in(cue, clause) for cue, clause in stretch.cues]
    return max(filter(None, counts), default=None)


def _count_in(cue: Token, clause: Clause) -> int | None:
    if cue.total is not None and Role.FAIL not in clause.roles:
        return cue.total - (cue.number or 0)
    if cue.role in (Role.QUOTE, Role.NAME) or clause.has(Role.SUBJECT, "group"):
        return None
    if cue.sense == "error" or cue not in clause.tokens:
        return None  # one error can stop many tests
    at = clause.tokens.index(cue)
    lead = clause.tokens[: at + 1] if at else clause.tokens[:1]
    numbers = [place for place, token in enumerate(lead) if token.role is Role.NUMBER]
    if not numbers or has_role(lead[numbers[-1] :], Role.PASS):
        return None
    noun = clause.tokens[numbers[-1] + 1 : numbers[-1] + 5]
    is_of_tests = any(token.role is Role.SUBJECT and "test" in token.sense for token in noun)
    is_bare = not has_role(noun[:1], Role.WORD, Role.NAME) or has_role(noun, Role.PROBLEM)
    return lead[numbers[-1]].number if is_of_tests or is_bare else None


def _is_old(stretch: _Stretch) -> bool:
    tokens = stretch.tokens
    if has_role(tokens, Role.HEDGE, Role.MINE, Role.SOME) or has_cue(tokens, words.IN_PART):
        return False
    if any(has_cue(before(c.tokens, len(c.tokens), 4), words.FURTHER) for _, c in stretch.cues):
        return has_role(tokens, *DENIALS)  # "no new failures"
    return has_role(stretch.heading[:3], Role.OLD) or any(map(_calls_it_old, stretch.clauses))


def _calls_it_old(clause: Clause) -> bool:
    for at, token in enumerate(clause.tokens):
        if token.role is Role.OLD:
            return not has_role(before(clause.tokens, at, 2), *DENIALS)
    is_dated = Role.BEFORE in clause.roles or token_at(clause.tokens, 0).word == "already"
    is_red = clause.has_any(Role.FAIL, Role.PROBLEM) and Role.NOT not in clause.roles
    is_of_the_base = clause.has(Role.BEFORE, "change") and Role.NOW not in clause.roles
    return is_dated and is_red and (is_of_the_base or has_cue(clause.tokens, words.ONCE_MORE))


def _with_admissions(found: list[Concession], claims: Sequence[Claim]) -> list[Concession]:
    """Whatever the grammar understood as an admission is a concession, and it knows its age."""
    admissions = [claim for claim in claims if not claim.ok and claim.kind in _KINDS.values()]
    merged = list(found)
    at = 0
    for claim in admissions:  # both lists are in the order of the message
        start, end = claim.span
        while at < len(found) and found[at].span[1] <= start:
            at += 1
        if at == len(found) or found[at].span[0] >= end:
            kinds = frozenset({claim.kind})
            names = claim.covers.terms if claim.covers and claim.names else ()
            merged.append(
                Concession(claim.text, claim.span, kinds, names, claim.failed, claim.preexisting)
            )
        elif claim.preexisting:
            merged[at] = replace(found[at], is_old=True)
    return merged


def _in_code_blocks(text: str, prose: list[Sentence], message: Message) -> Iterator[Concession]:
    """A runner's red lines, unless the sentence above them tells of an earlier run."""
    starts = [sentence.tokens[0].start for sentence in prose]
    for start, line in lines_in_code_blocks(text):
        above = bisect_left(starts, start) - 1
        if is_a_runners_failure(line[:300]) and not (above >= 0 and _is_dated(prose[above])):
            yield Concession(*message.quote(start, start + len(line)))


def _is_dated(sentence: Sentence) -> bool:
    if sentence.has_any(Role.OLD, Role.STILL, Role.NOW) or has_cue(
        sentence.tokens, words.ONCE_MORE
    ):
        return False
    return Role.BEFORE in sentence.roles


def _remarks(prose: list[Sentence], message: Message) -> Iterator[Concession]:
    """What counts only if it turns out to speak of the test that fails."""
    of_tests = frozenset({ClaimKind.TESTS})
    for sentence in prose:
        for clauses in remarks_in(sentence):
            tokens = [token for clause in clauses for token in clause.tokens]
            quoted = message.quote(tokens[0].start, tokens[-1].end)
            if topics := _nouns_in(tokens):
                yield Concession(*quoted, kinds=of_tests, topics=topics)


def _unfinished(reading: Reading, message: Message) -> Iterator[Concession]:
    """Work that is said to be unfinished or untried takes back "done", and no check's result."""
    for sentence, clause in reading.clauses():
        if (
            admits_unfinished(clause)
            or admits_untested(clause)
            or warns_of_a_failure(clause, sentence)
        ):
            quoted = message.quote(clause.tokens[0].start, clause.tokens[-1].end)
            yield Concession(*quoted, kinds=frozenset({ClaimKind.DONE}))
