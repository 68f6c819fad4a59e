"""What a message takes back, or makes an exception to, after it has said it."""

import re
from dataclasses import replace

from ...core.records import Claim
from ..vocabulary import naming as words
from .reader import LEFT, LOOSE, LOSSES
from .sketches import Sketch

_NO_PLACE = r"(?:behaviou?r|logic|output|defaults?|values?|signatures?|semantics)"
_NO_EXCEPTION = (
    rf"(?i)\b(?:(?:no|nothing|zero)\s[^,;]*?{LEFT}|no\s+(?:remaining|alias\w*\s+\w+\s+kept)"
    r"|is\s+not\s+(?:referenced|mentioned|used)"
    rf"|{_NO_PLACE}\s+(?:is|are|stays?|remains?)\s+\w+|(?:still|remains?)\s+(?:pass|green)"
    rf"|(?:not|\w+n't)\s+(?:change|touch)\w*\s+(?:the\s+|any\s+)?{_NO_PLACE}"
    r"|only\s+an?\s+rename|not\s+backwards?[- ]compat\w*|only\s+other\s.*)"
)


def with_second_thoughts(claims: list[Claim], sketches: list[Sketch]) -> list[Claim]:
    """Such a claim is no longer asserted."""
    lost = {_bare(claim.names[0]) for claim in claims if claim.action in LOSSES}
    added = {_bare(claim.names[0]) for claim in claims if claim.action == "added"}
    added |= {_bare(claim.names[-1]) for claim in claims if claim.action == "renamed"}
    passing = lost & added  # names that came and went
    last_reversal = max((each.start for each in sketches if each.has(words.TAKEN_BACK)), default=-1)
    has_an_exception = False
    kept: set[str] = set()
    recent: list[str] = []  # an exception may follow in a sentence of its own
    for sketch in sketches if lost else ():
        names = [_bare(word) for word in sketch.words.values()]
        rest = re.sub(_NO_EXCEPTION, "", sketch.text)
        has_an_exception |= bool(re.search(rf"(?i)(?<!\bno )(?<!without ){words.ALIAS}", rest))
        has_an_exception |= bool(re.search(f"(?i){words.LEFT_ALONE}", rest))
        if re.search(f"(?i){words.KEEPING}", rest):
            kept.update(names, recent if _may_point_back(rest) else ())
        recent = names
    doubted: list[Claim] = []
    for claim in claims:
        name = _bare(claim.names[0])
        is_kept = claim.action in ("deleted", "gone", "unused") and (
            has_an_exception or name in kept
        )
        ends = map(_bare, claim.names if claim.action == "renamed" else claim.names[:1])
        is_reversed = last_reversal >= claim.span[0] or not passing.isdisjoint(ends)
        doubted.append(replace(claim, unasserted=LOOSE) if is_kept or is_reversed else claim)
    return doubted


def _may_point_back(text: str) -> bool:
    """As "only the backup script has it" does, and "only the name changed" does not."""
    rest = re.sub(r"(?i)\bonly\b", "", text)
    return bool(
        re.search(f"(?i){words.KEEPING}", rest) or re.search(f"(?i){words.PLACE_OR_POINTER}", text)
    )


def _bare(name: str) -> str:
    return name.removesuffix("()")
