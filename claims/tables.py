"""Spell the rows of a table out with its headers: 12 under "Passed" is "12 passed"."""

from .roles import OUTCOMES, Role
from .tokens import Token, has_role, has_sense, token_at

_BORDERS = ("|", "│", "┃")
_NAMES_A_COUNT = OUTCOMES | {Role.SUBJECT}


class Table:
    def __init__(self) -> None:
        self._headers: list[list[Token]] | None = None
        self.columns: list[str] = []

    def read_row(self, tokens: list[Token]) -> list[Token]:
        """A row as a sentence, with colons between its cells. Nothing for the row of headers."""
        cells = _cells(tokens)
        if self._headers is None:
            self._headers = cells
            if _is_header(tokens, cells):
                self.columns = [" ".join(token.word for token in cell) for cell in cells]
                return []
        row: list[Token] = []
        for index, cell in enumerate(cells):
            header = self._headers[index] if index < len(self._headers) else []
            is_of_another_time = token_at(header, 0).role in (Role.BEFORE, Role.PLAN)
            if not cell or is_of_another_time:
                continue
            if row:
                row.append(Token(":", cell[0].start, cell[0].start, (Role.COLON, "")))
            row += cell
            if header is not cell:
                row += _what_is_counted(cell, header)
        return row


def _cells(tokens: list[Token]) -> list[list[Token]]:
    cells: list[list[Token]] = [[]]
    for token in tokens[1:]:
        if token.text in _BORDERS:
            cells.append([])
        else:
            cells[-1].append(token)
    return cells


def _is_header(tokens: list[Token], cells: list[list[Token]]) -> bool:
    if has_role(tokens, Role.NUMBER) or has_sense(tokens, "mark"):
        return False
    return len(cells) > 3 or not has_role(tokens, Role.PASS)


def _what_is_counted(cell: list[Token], header: list[Token]) -> list[Token]:
    """The header's words for a cell that is only a number, set in that number's place."""
    number = cell[0]
    if len(cell) > 1 or number.role is not Role.NUMBER:
        return []
    words = [token for token in header[:2] if token.role in _NAMES_A_COUNT]
    return [Token(word.text, number.start, number.end, (word.role, word.sense)) for word in words]
