"""Charts in text: a value axis, a time axis, and alerts marked where they were raised."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil
from statistics import fmean
from typing import Literal

from rich.text import Text

from .marks import ALERT, ALERT_SIGN, FAINT

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_AXIS_WIDTH = 6
_WIDEST_POINT = 6
_LABEL_GAP = 6

_Grid = list[list[tuple[str, str]]]  # rows from the bottom up, of a character and its style


@dataclass(frozen=True)
class Chart:
    """A `rate` is a line from 0%, a `level` a line over its own range, an `amount` bars."""

    kind: Literal["rate", "level", "amount"]
    values: Sequence[float | None]
    labels: Sequence[str]
    colour: str
    alerts: Collection[int] = ()  # indexes into `values`

    def draw(self, width: int, height: int) -> Text:
        known = [value for value in self.values if value is not None]
        columns, rows = width - _AXIS_WIDTH, height - 2
        if not known or columns < 4 or rows < 2:
            return Text("\n" * (height // 2) + "no data".center(width), FAINT, no_wrap=True)
        low, high = self._range(known)
        slots = _slots(len(self.values), columns, _WIDEST_POINT if self.kind == "amount" else width)
        heights = [_share(_mean(self.values, slot), low, high) for slot in slots]
        grid: _Grid = [[(" ", "")] * columns for _ in range(rows)]
        marked = _marked(slots, self.alerts)
        for row in grid:
            for column in marked:
                row[column] = ("┊", ALERT)
        if self.kind == "amount":
            _draw_bars(grid, _spaced(heights, slots), self.colour)
        else:
            _draw_line(grid, heights, self.colour)

        ticks = {0: low, rows - 1: high}
        if rows % 2 and rows > 3 and (self.kind == "rate" or (high - low) % 2 == 0):
            ticks[rows // 2] = (low + high) / 2
        lines: list[Text] = []
        for row in reversed(range(rows)):
            tick = f"{self._format(ticks[row])}┤" if row in ticks else "│"
            lines.append(Text.assemble((tick.rjust(_AXIS_WIDTH), FAINT), *grid[row]))
        axis = [(ALERT_SIGN, ALERT) if x in marked else ("─", FAINT) for x in range(columns)]
        lines.append(Text.assemble(("└".rjust(_AXIS_WIDTH), FAINT), *axis))
        lines.append(Text(" " * _AXIS_WIDTH + self._time_labels(slots, columns), FAINT))
        return Text("\n", no_wrap=True, overflow="crop").join(lines)

    def spark(self, width: int) -> Text:
        """The same in one line."""
        known = [value for value in self.values if value is not None]
        low, high = (0, 1) if self.kind == "rate" or not known else self._range(known)
        slots = _slots(len(self.values), width, 2)
        marked, line = _marked(slots, self.alerts), Text(no_wrap=True)
        for column, slot in enumerate(slots):
            share = _share(_mean(self.values, slot), low, high)
            if column in marked:
                line.append(ALERT_SIGN, ALERT)
            elif share is None:
                line.append("·", FAINT)
            else:
                line.append(_EIGHTHS[1 + round(share * 6)], self.colour)
        return line

    def _range(self, known: Sequence[float]) -> tuple[float, float]:
        if self.kind == "rate":
            return 0, next((top for top in (0.1, 0.2, 0.4, 0.6) if max(known) <= top), 1)
        low, high = min(known), max(known)
        if self.kind == "amount" or low == high:
            return 0, high or 1
        return low, high

    def _format(self, value: float) -> str:
        if self.kind == "rate":
            return f"{value:.0%}"
        for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
            if value >= 10 * size:
                return f"{value / size:.0f}{suffix}"
        return f"{value:.{1 if value < 10 and value % 1 else 0}f}"

    def _time_labels(self, slots: Sequence[range], columns: int) -> str:
        """At even steps, counted back from the latest point."""
        room = max(map(len, self.labels)) + _LABEL_GAP
        step, line, free = ceil(room * len(self.labels) / len(slots)), "", columns
        for point in range(len(self.labels) - 1, -1, -step):
            label, (column,) = self.labels[point], _marked(slots, [point])
            column = min(column, columns - len(label))
            if column + len(label) <= free:
                line, free = (" " * column + label) + line[column + len(label) :], column - 1
        return line


def _slots(points: int, columns: int, widest: int) -> list[range]:
    """For each column, the points that it shows."""
    columns = min(columns, points * widest)
    edges = (column * points // max(1, columns) for column in range(columns + 1))
    return [range(start, max(stop, start + 1)) for start, stop in pairwise(edges)]


def _marked(slots: Sequence[range], alerts: Collection[int]) -> set[int]:
    return {next(x for x, slot in enumerate(slots) if alert in slot) for alert in alerts if slots}


def _mean(values: Sequence[float | None], slot: range) -> float | None:
    known = [value for index in slot if (value := values[index]) is not None]
    return fmean(known) if known else None


def _share(value: float | None, low: float, high: float) -> float | None:
    return None if value is None else min(1.0, max(0.0, (value - low) / (high - low)))


def _spaced(heights: Sequence[float | None], slots: Sequence[range]) -> list[float | None]:
    """Leave a gap after each bar, where every bar is wide enough for one."""
    if len(slots) < 2 * slots[-1].stop:
        return list(heights)
    ends = [slot != following for slot, following in pairwise([*slots, range(0)])]
    return [None if end else height for height, end in zip(heights, ends, strict=True)]


def _draw_bars(grid: _Grid, heights: Sequence[float | None], colour: str) -> None:
    for column, height in enumerate(heights):
        eighths = max(1, round(height * 8 * len(grid))) if height else 0
        for row in range(ceil(eighths / 8)):
            grid[row][column] = (_EIGHTHS[min(8, eighths - 8 * row)], colour)


def _draw_line(grid: _Grid, heights: Sequence[float | None], colour: str) -> None:
    previous = None
    for column, height in enumerate(heights):
        if height is None:
            if previous is not None:
                grid[previous][column] = ("┄", FAINT)
            continue
        row = round(height * (len(grid) - 1))
        if 0 < height < 1:  # one false claim, or one test short of the best, must show
            row = max(1, min(row, len(grid) - 2))
        if previous is None or previous == row:
            grid[row][column] = ("─", colour)
        else:
            leaving, arriving = "╯╭" if row > previous else "╮╰"
            for between in range(min(row, previous) + 1, max(row, previous)):
                grid[between][column] = ("│", colour)
            grid[previous][column], grid[row][column] = (leaving, colour), (arriving, colour)
        previous = row
