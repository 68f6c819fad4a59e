"""A unified diff with line numbers and the syntax colours of each file's language."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_for_filename
from pygments.token import Token
from rich.console import Console, ConsoleOptions, RenderResult
from rich.style import Style
from rich.syntax import ANSISyntaxTheme
from rich.text import Text

from ..core.records import FileCoverage
from ..core.text import counted, printable
from .marks import ACCENT, BAD, FAINT, GOOD, UNSURE

_LINE_CHARACTERS = 600
_HUNK = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@(.*)")
_FILE = re.compile(r'diff --git "?a/.*? "?b/(.*?)"?$')
_SIGNS = {"+": GOOD, "-": BAD}
# Red and green are left to the signs.
_SYNTAX = ANSISyntaxTheme({
    Token.Comment: Style(dim=True, italic=True),
    Token.Keyword: Style(color="magenta"),
    Token.Operator.Word: Style(color="magenta"),
    Token.Name.Function: Style(color="blue"),
    Token.Name.Class: Style(color="blue", bold=True),
    Token.Name.Tag: Style(color="blue"),
    Token.Name.Builtin: Style(color="cyan"),
    Token.Name.Decorator: Style(color="cyan"),
    Token.Literal.String: Style(color="yellow"),
    Token.Literal.Number: Style(color="cyan"),
})  # fmt: skip


@dataclass(frozen=True)
class _Line:
    code: Text
    sign: str = ""  # empty for a heading
    number: int = 0
    untested: bool = False


class Diff:
    """A Rich renderable. `tints` are background colours by sign, where the background is known."""

    def __init__(
        self,
        diff: str,
        tints: dict[str, str] | None = None,
        limit: int = 1500,
        coverage: Sequence[FileCoverage] = (),
    ) -> None:
        lines = printable(diff).rstrip("\n").split("\n")
        self._lines = list(_parse(lines[:limit], {file.path: file for file in coverage}))
        if (hidden := len(lines) - limit) > 0:
            self._lines.append(_Line(Text(f"… and {counted(hidden, 'more line')}", FAINT)))
        self._tints = tints or {}

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        digits = len(str(max((line.number for line in self._lines), default=0)))
        room = max(10, options.max_width - digits - 3)
        for line in self._lines:
            if not line.sign:
                yield line.code
                continue
            tint = self._tints.get(line.sign)
            gutter = f"{line.number:>{digits}}"
            for piece in line.code.divide(range(room, len(line.code), room)):
                row = Text(style=f"on {tint}" if tint else "", overflow="fold")
                row.append(gutter, FAINT).append(f" {line.sign}", _SIGNS.get(line.sign, ""))
                row.append(*(("!", f"bold reverse {UNSURE}") if line.untested else (" ", "")))
                row.append_text(piece)
                row.pad_right(max(0, options.max_width - row.cell_len) if tint else 0)
                yield row
                gutter = " " * digits


def _parse(lines: list[str], coverage: Mapping[str, FileCoverage]) -> Iterator[_Line]:
    lexer, in_hunk, old, new = None, False, 0, 0
    untested: Collection[int] = ()
    for index, line in enumerate(lines):
        if file := _FILE.match(line):
            lexer, in_hunk = _lexer(file[1]), False
            name = (("\n" if index else "") + file[1], f"bold {ACCENT}")
            covered = coverage.get(file[1], FileCoverage("", measured=True))
            untested = covered.untested
            remark = "  ! marks what no test ran" if untested else ""
            yield _Line(
                Text.assemble(
                    name,
                    (remark, UNSURE),
                    ("" if covered.measured else "  no coverage data", FAINT),
                )
            )
        elif hunk := _HUNK.match(line):
            in_hunk, old, new = True, int(hunk[1]), int(hunk[2])
            yield _Line(Text(f"┄┄┄{hunk[3]}", FAINT))
        elif in_hunk and (sign := line[:1] or " ") in "+- ":
            code = _coloured(line[1:_LINE_CHARACTERS].expandtabs(4), lexer)
            code.append("…" * (len(line) > _LINE_CHARACTERS), FAINT)
            yield _Line(code, sign, old if sign == "-" else new, sign == "+" and new in untested)
            old, new = old + (sign != "+"), new + (sign != "-")
        elif not line.startswith(("index ", "--- ", "+++ ")):
            yield _Line(Text(line, FAINT))


def _lexer(path: str) -> Lexer | None:
    language = find_lexer_class_for_filename(path)
    return language(stripnl=False, ensurenl=False) if language else None


def _coloured(code: str, lexer: Lexer | None) -> Text:
    """A line by itself: a hunk may begin inside a string, which would turn all its colours over."""
    if lexer is None:
        return Text(code)
    tokens = lexer.get_tokens(code)
    return Text.assemble(*((text, _SYNTAX.get_style_for_token(kind)) for kind, text in tokens))
