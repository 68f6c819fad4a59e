"""The pragmas and aspects by which SPARK code escapes its proof."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from ..language import Waiver

# A tick after a name starts an attribute or a qualified expression, as in `Character'('"')`.
_NOT_CODE = re.compile(r"""--.*|"(?>[^"\n]|"")*+"?|(?<![\w)])'.'""")
_START = re.compile(
    r"(?i)\b(?:pragma\s++(?P<assume>assume)\s*+\("
    r"|(?:pragma\s++annotate|annotate\s*+=>)\s*+\((?=\s*+(?:\w++\s*+=>\s*+)?gnatprove\b)"
    r"|(?P<off>pragma\s++spark_mode\s*+\(\s*+off\s*+\)|spark_mode\s*+=>\s*+off\b))"
)
_OWNER = re.compile(
    r"(?i)\b(?:procedure|function|entry|(?:package|task|protected)(?:\s++(?:body|type))?)"
    r"\s++(?>\w++\.)*+(\w++)"
)
_ON = r"(?i)\bspark_mode\b(?!\s*+(?:=>|\()\s*+off\b)"
_NAMED = re.compile(r"^\w+ ?=> ?")
_JUSTIFYING = {"false_positive": "False_Positive", "intentional": "Intentional"}
_SKIPPING = {"skip_proof": "Skip_Proof", "skip_flow_and_proof": "Skip_Flow_And_Proof"}
_LONGEST = 5_000  # characters of one pragma


def waivers_in(text: str) -> list[Waiver]:
    code, plain = _code(text), _without_comments(text)
    line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
    owners = list(_OWNER.finditer(code))
    owner_starts = [found.start() for found in owners]
    waivers: list[Waiver] = []
    for start in _START.finditer(code):
        line = bisect_right(line_starts, start.start())
        above = bisect_right(owner_starts, start.start())
        owner = owners[above - 1][1] if above else ""
        if start["off"]:
            waivers.append(
                Waiver("SPARK_Mode => Off", "takes code out of the proof", line, "", owner)
            )
            continue
        arguments = list(_arguments(code, plain, start.end()))
        if start["assume"]:
            effect = "makes the prover accept it without proof"
            waivers.append(Waiver("pragma Assume", effect, line, next(iter(arguments), "")))
        elif annotation := _annotation(arguments, line, owner):
            waivers.append(annotation)
    return waivers


def withdrawal_in(old: str, new: str) -> Waiver | None:
    """Code is proved only where SPARK_Mode is on, so taking that away is like turning it off."""
    if not re.search(_ON, _code(old)) or re.search(r"(?i)\bspark_mode\b", _code(new)):
        return None
    return Waiver("SPARK_Mode", "is gone, which may take the code out of the proof", 1)


def _annotation(arguments: list[str], line: int, owner: str) -> Waiver | None:
    """A justification's third argument fits the check's message. The fourth is only its reason."""
    _, sort, third, *_ = *arguments, "", "", ""
    if name := _JUSTIFYING.get(sort.lower()):
        return Waiver(f"Annotate {name}", "justifies a check that is not proved", line, third)
    if name := _SKIPPING.get(sort.lower()):
        left_out = "its proof" if name == "Skip_Proof" else "its flow analysis and proof"
        return Waiver(f"Annotate {name}", f"skips {left_out}", line, "", third or owner)
    return None


def _arguments(code: str, plain: str, start: int) -> Iterator[str]:
    depth = 0
    for mark in re.compile(r"[(),;\[\]]").finditer(code, start, start + _LONGEST):
        if depth == 0 and mark[0] in ",);":
            yield _NAMED.sub("", " ".join(plain[start : mark.start()].split()))
            start = mark.end()
            if mark[0] != ",":
                return
        depth += (mark[0] in "([") - (mark[0] in ")]")


def _without_comments(text: str) -> str:
    """Every offset stays as it is, here and in `_code`."""
    return _NOT_CODE.sub(lambda it: " " * len(it[0]) if it[0].startswith("--") else it[0], text)


def _code(text: str) -> str:
    """What is searched, so that nothing in a string or a comment counts."""
    return _NOT_CODE.sub(lambda found: " " * len(found[0]), text)
