"""How the shell writes a function that does no work. It is read by its lines, with no grammar."""

import re
from collections.abc import Iterator, Set

from ...syntax.bodies import Bodies, Function
from ...syntax.patterns import either

_OPENING = re.compile(r"(\s*)(?:function +([\w:.-]+) *(?:\(\))?|([\w:.-]+) *\(\)) *\{(.*)")
_COMMENT = r"(?:^|\s)#.*"
_MOST_LINES = 30


class ShellBodies(Bodies):
    nothing = either(r":|true|return(?: 0)?")
    # What a function prints is its result, unless it goes to the errors or says that there is none.
    idle = either(nothing, r"(?:echo|printf) .*(?:>&2|(?i:todo|not (?:yet )?implemented).*)")
    failure = either(r"(?:exit|return) [1-9]|false|die\b")
    empty_values = either(r"echo")

    def functions(self, path: str, text: str, lines: Set[int]) -> Iterator[Function]:
        written = text.split("\n") if path.endswith((".sh", ".bash")) else []
        for number, line in enumerate(written, 1):
            if opening := _OPENING.match(line):
                body = _body(opening[4], written[number : number + _MOST_LINES], f"{opening[1]}}}")
                function = _function(opening[2] or opening[3], number, body)
                if not lines.isdisjoint(function.lines):
                    yield function._replace(text="\n".join([line, *body[1:]]))


def _function(name: str, start: int, body: list[str]) -> Function:
    text = "\n".join(body)
    remarks = "\n".join(re.findall(_COMMENT, text))
    parts = (each.strip() for each in re.split(r"[;\n]", re.sub(_COMMENT, "", text)))
    statements = tuple(each for each in parts if each not in ("", "}"))
    return Function(name, range(start, start + len(body)), text, statements, remarks, bool(remarks))


def _body(first: str, following: list[str], closing: str) -> list[str]:
    if re.sub(_COMMENT, "", first).rstrip().endswith("}"):
        return [first]
    ends = (at for at, line in enumerate(following, 1) if line.rstrip() == closing)
    return [first, *following[: next(ends, len(following))]]


BODIES = ShellBodies()
