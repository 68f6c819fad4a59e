"""Claims that every check is proved, and admissions that some are not."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..core.records import Claim, ClaimKind
from ..core.tools import TOOLS
from .clauses import Clause, Sentence
from .concessions import Concession
from .reading import Reading
from .roles import Role
from .tokens import Token
from .vocabulary import proving as words

_PROVERS = tuple(tool.name for tool in TOOLS if tool.proves)
_OF_A_PART = "it may speak of only a part of the proof"
_OWN_OPTIONS = "it gives options of its own"
_LONGEST_CLAUSE = 400  # characters


def with_proofs(reading: Reading, claims: Sequence[Claim]) -> list[Claim]:
    """What was taken for another claim in the same words gives way."""
    found: list[Claim] = []
    for sentence, clause in reading.asserted_clauses():
        if not sentence.question and (claim := _claim_in(clause, sentence, reading)):
            found.append(claim)
    taken = {at for claim in found for at in range(*claim.span)}
    kept = [
        claim
        for claim in claims
        if claim.kind is ClaimKind.DONE or taken.isdisjoint(range(*claim.span))
    ]
    return [_with_options(claim, reading.message.text) for claim in (*kept, *found)]


def concessions_on_proofs(reading: Reading) -> Iterator[Concession]:
    """Any words that may mean an unproved check. They cover no failing test."""
    for sentence in reading.sentences:
        is_of_proofs = bool(re.search(words.ONLY_IN_PROOFS, _words_of(sentence.tokens)))
        for clause in sentence.clauses:
            if not clause.past and _may_admit(clause, sentence, is_of_proofs):
                quoted = reading.message.quote(clause.tokens[0].start, clause.tokens[-1].end)
                yield Concession(*quoted, kinds=frozenset({ClaimKind.LINT}))


def _may_admit(clause: Clause, sentence: Sentence, is_of_proofs: bool) -> bool:
    text = _words_of(clause.tokens)
    found = re.search(words.ADMITS, text)
    if is_of_proofs:
        if clause.joint is Role.EXCEPT or _shortfall(text):
            return True
        found = found or re.search(words.MAY_ADMIT, text)
    return found is not None and not _is_denied(found, clause, sentence)


def _claim_in(clause: Clause, sentence: Sentence, reading: Reading) -> Claim | None:
    if (clause.unreal and not clause.has_any(Role.NOT)) or clause.has(Role.SUBJECT, "tests"):
        return None
    text = _words_of(clause.tokens)
    quoted = reading.message.quote(clause.tokens[0].start, clause.tokens[-1].end)
    claim = Claim(ClaimKind.LINT, True, *quoted, tools=_PROVERS)
    if unproved := _shortfall(text):
        return replace(claim, ok=False, failed=unproved)
    if Role.BEFORE in clause.roles and Role.NOW not in clause.roles:
        return None
    for pattern in words.ALL_PROVED:
        found = re.search(rf"(?<![\w/-]){pattern}(?![\w-])", text)
        if found and not clause.has_any(Role.NOT, Role.SOME) and not clause.unreal:
            count = found.groupdict().get("all")
            rest = f"{text[: found.start()]} {text[found.end() :]}"
            is_whole = _is_idle(_without_commands(rest, clause)) and not _is_narrowed_nearby(
                clause, sentence
            )
            passed = int(count[:9]) if count else None
            return replace(claim, passed=passed, unasserted="" if is_whole else _OF_A_PART)
    admitted = re.search(words.ADMITTED, text)
    if admitted and _is_denied(admitted, clause, sentence):
        return claim if _is_a_zero(sentence.after(clause)) and text.isalpha() else None
    if admitted and re.search(r"check|\bvcs?\b|proof|condition|\d unprov|gnatprove", text):
        count = next((token.number for token in clause.tokens if token.role is Role.NUMBER), None)
        return replace(claim, ok=False, failed=count)
    return None


def _words_of(tokens: Sequence[Token]) -> str:
    return " ".join(map(_spelled, tokens))[:_LONGEST_CLAUSE]


def _spelled(token: Token) -> str:
    if token.role is not Role.NUMBER or token.number is None:
        return token.word
    return str(token.number) if token.total is None else f"{token.number}/{token.total}"


def _shortfall(text: str) -> int:
    """Of "40 of 42 checks proved"."""
    found = re.search(words.SOME_PROVED, text)
    return max(int(found[2][:9]) - int(found[1][:9]), 0) if found else 0


def _is_denied(found: re.Match[str], clause: Clause, sentence: Sentence) -> bool:
    """As in "no unproved checks", "unproved: 0" and "I fixed the unproved check"."""
    if re.search(words.DENIED, found.string[: found.start()]):
        return True
    is_present = clause.has_any(Role.STILL, Role.NOT)
    if not is_present and re.search(words.MENDED, found.string):
        return True
    following = sentence.after(clause)
    return _is_a_zero(following) and following is not None and following.joint is Role.COLON


def _is_a_zero(clause: Clause | None) -> bool:
    return clause is not None and _words_of(clause.tokens) in ("0", "none")


def _without_commands(text: str, clause: Clause) -> list[str]:
    for token in clause.tokens:
        if token.role is Role.COMMAND and any(name in token.word for name in _PROVERS):
            text = text.replace(token.word, "")
    return text.split()


def _is_idle(rest: Sequence[str]) -> bool:
    return all(word in words.IDLE or not re.search(r"\w", word) for word in rest)


def _is_narrowed_nearby(clause: Clause, sentence: Sentence) -> bool:
    """As in "In `Push`, all checks are proved" and "Stack: all checks proved"."""
    if Role.CONDITION in sentence.roles or Role.HEDGE in sentence.roles:
        return True
    if any(token.role in (Role.NAME, Role.PATH) for token in sentence.heading):
        return True
    following = sentence.after(clause)
    if following and (
        following.joint is Role.EXCEPT or following.tokens[0].role is Role.PREPOSITION
    ):
        return True
    if clause.place == 0:
        return False
    lead = sentence.clauses[clause.place - 1]
    is_a_label = clause.joint in (Role.COLON, Role.OPEN) or lead.tokens[0].role is Role.PREPOSITION
    is_a_result = lead.has_any(Role.PASS, Role.NUMBER)
    return (
        is_a_label
        and not is_a_result
        and not _is_idle(_without_commands(_words_of(lead.tokens), lead))
    )


def _with_options(claim: Claim, text: str) -> Claim:
    """More time or a higher level may prove what our run does not."""
    if not claim.ok or claim.unasserted or set(claim.tools).isdisjoint(_PROVERS):
        return claim
    start, end = claim.span
    nearby = text[max(start - _LONGEST_CLAUSE, 0) : end + _LONGEST_CLAUSE]
    options = tuple(option.rstrip(".,;:)") for option in re.findall(words.OPTIONS, nearby))
    return replace(claim, unasserted=_OWN_OPTIONS, settings=options) if options else claim
