"""An emulated terminal: output in, the text that a person would see out."""

import re

from .emulators import new_emulator

# What the emulator does not keep: private modes, and the window title.
_SETTING = re.compile(r"\x1b(?:\[\?([\d;]+)([hl])|\][02];([^\x07\x1b]*)(?:\x07|\x1b\\))")
_LONGEST_SETTING = 512
_MOST_CELLS = 1000


class Screen:
    def __init__(self, columns: int, rows: int, scrollback: int = 10_000) -> None:
        self._terminal = new_emulator(*_usable(columns, rows), scrollback)
        self._unmatched: str = ""
        self.modes: dict[int, bool] = {}  # the private modes that were ever set or reset
        self.title = ""

    def feed(self, text: str) -> None:
        self._terminal.feed(text)
        text = self._unmatched + text
        end = 0
        for match in _SETTING.finditer(text):
            numbers, switch, title = match.groups()
            if title is None:
                self.modes |= {int(n[:9]): switch == "h" for n in numbers.split(";") if n}
            else:
                self.title = title
            end = match.end()
        self._unmatched = text[max(end, len(text) - _LONGEST_SETTING) :]

    def resize(self, columns: int, rows: int) -> None:
        self._terminal.resize(*_usable(columns, rows))

    def lines(self) -> list[str]:
        """The scrollback and the screen, with soft wraps joined and no blank lines at the end."""
        return _trimmed(self._terminal.lines(with_scrollback=True))

    def visible(self) -> list[str]:
        return _trimmed(self._terminal.lines(with_scrollback=False))

    def before_cursor(self) -> str:
        return self._terminal.before_cursor()

    def forget_scrollback(self) -> None:
        self._terminal.forget_scrollback()


def _usable(columns: int, rows: int) -> tuple[int, int]:
    """A terminal may report no size at all, and a wide character needs two columns."""
    return max(columns or 80, 2), rows or 24


def _trimmed(lines: list[str]) -> list[str]:
    lines = [line.rstrip() for line in lines]
    while lines and not lines[-1]:
        lines.pop()
    return lines


def bounded(cells: int) -> int:
    """Of a size in a recording, which may be damaged."""
    return max(0, min(cells, _MOST_CELLS))
