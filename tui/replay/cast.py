"""Read an asciicast v2 file, an event at a time."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ...core.errors import HoldsupError
from ...core.screen import Screen, bounded
from ...core.tables import json_value

_MOST_LINES = 100_000


@dataclass(frozen=True)
class Cast:
    path: Path
    columns: int
    rows: int

    @classmethod
    def open(cls, path: Path) -> "Cast":
        try:
            with path.open("rb") as file:
                header = json_value(file.readline(1 << 20))
        except OSError as error:
            raise HoldsupError(f"cannot read {path}: {error.strerror}. Check the path.") from None
        match header:
            case {"version": 2, "width": int(columns), "height": int(rows)}:
                return cls(path, bounded(columns), bounded(rows))
            case _:
                raise HoldsupError(f"{path} is not asciicast v2. Give a session's id or recording.")

    def events(self, end: float = math.inf) -> Iterator[tuple[float, str, str]]:
        """Seconds, code and data. Damaged lines are passed over."""
        with self.path.open("rb") as file:
            for line in file:
                match json_value(line):
                    case [int(time) | float(time), str(code), str(data)] if 0 <= time < 1e9:
                        if time > end:
                            return
                        yield time, code, data
                    case _:
                        pass

    def text(self, start: float = 0, end: float = math.inf) -> list[str]:
        """What the terminal showed from `start` to `end`, with its scrollback."""
        screen = Screen(self.columns, self.rows, _MOST_LINES)
        for time, code, data in self.events(end):
            columns, _, rows = data.partition("x")
            if code == "o":
                screen.feed(data.encode(errors="replace").decode())
            elif code == "r" and columns.isdecimal() and rows.isdecimal() and len(data) < 20:
                screen.resize(bounded(int(columns)), bounded(int(rows)))
            if time < start:
                screen.forget_scrollback()
        return screen.lines()
