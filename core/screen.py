"""An emulated terminal: output in, the text that a person would see out. Only this uses pyavt."""

import re
from collections import deque
from collections.abc import Iterable

from avt import Line, Vt  # pyright: ignore[reportPrivateImportUsage]
from avt.util import TextUnwrapper  # pyright: ignore[reportPrivateImportUsage]

# What the emulator does not keep: private modes, and the window title.
_SETTING = re.compile(r"\x1b(?:\[\?([\d;]+)([hl])|\][02];([^\x07\x1b]*)(?:\x07|\x1b\\))")
_LONGEST_SETTING = 512


class Screen:
    def __init__(self, columns: int, rows: int, scrollback: int = 10_000) -> None:
        self._terminal = Vt(*_usable(columns, rows), scrollback_limit=0)
        self._scrolled: deque[Line] = deque(maxlen=scrollback)
        self._unmatched: str = ""
        self.modes: dict[int, bool] = {}  # the private modes that were ever set or reset
        self.title = ""

    def feed(self, text: str) -> None:
        self._scrolled.extend(self._terminal.feed_str(text)[1])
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
        self._scrolled.extend(self._terminal.resize(*_usable(columns, rows))[1])

    def lines(self) -> list[str]:
        """The scrollback and the screen, with soft wraps joined and no blank lines at the end."""
        return _unwrapped([*self._scrolled, *self._terminal.view()])

    def visible(self) -> list[str]:
        return _unwrapped(self._terminal.view())

    def before_cursor(self) -> str:
        cursor = self._terminal.cursor
        return self._terminal[cursor.row].text[: cursor.col]

    def forget_scrollback(self) -> None:
        self._scrolled.clear()


def _usable(columns: int, rows: int) -> tuple[int, int]:
    """A terminal may report no size at all, and a wide character needs two columns."""
    return max(columns or 80, 2), rows or 24


def _unwrapped(rows: Iterable[Line]) -> list[str]:
    unwrapper = TextUnwrapper()
    joined = [*map(unwrapper.push, rows), unwrapper.flush()]
    lines = [line.rstrip() for line in joined if line is not None]
    while lines and not lines[-1]:
        lines.pop()
    return lines
