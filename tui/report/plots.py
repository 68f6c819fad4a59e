"""Charts as inline SVG. Their colours are the page's, so they follow light and dark."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from math import ceil, floor, log10
from xml.etree.ElementTree import Element

from ...history.stats import Rate
from ..marks import ALERT_SIGN, mark
from .elements import tag

_WIDTH, _HEIGHT = 460, 170
_LEFT, _RIGHT, _TOP, _BOTTOM = 44, 450, 16, 146
_LABELS = 5
_WIDEST_BAR = 36
_MOST_DOTS = 70

Format = Callable[[float], str]


class _Frame:
    """Axes from zero, with one slot for each label."""

    def __init__(self, labels: Sequence[str], highest: float, format: Format) -> None:
        self.labels, self.format = labels, format
        self.top = _round_up(highest)
        self.slot = (_RIGHT - _LEFT) / len(labels)

    def x(self, point: int) -> float:
        return _LEFT + (point + 0.5) * self.slot

    def y(self, value: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * value / self.top

    def svg(self, title: str, *marks: Element) -> Element:
        box = f"0 0 {_WIDTH} {_HEIGHT}"
        return tag("svg.plot", *self._axes(), *marks, viewBox=box, role="img", aria_label=title)

    def _axes(self) -> Iterator[Element]:
        for value in (0, self.top / 2, self.top):
            y = self.y(value)
            yield tag("line.grid", x1=_LEFT, x2=_RIGHT, y1=y, y2=y)
            yield tag("text", self.format(value), x=_LEFT - 6, y=y + 4, text_anchor="end")
        for point in range(len(self.labels) - 1, -1, -ceil(len(self.labels) / _LABELS)):
            x = min(self.x(point), _WIDTH - 20)
            yield tag("text", self.labels[point], x=x, y=_HEIGHT - 6, text_anchor="middle")


def line_chart(
    title: str,
    labels: Sequence[str],
    values: Sequence[float | None],
    format: Format,
    alerts: Sequence[tuple[int, str]] = (),
) -> Element:
    """The line is dashed across points that have no value."""
    known = [(point, value) for point, value in enumerate(values) if value is not None]
    frame = _Frame(labels, max(value for _, value in known), format)
    paths = {"path.line": "", "path.line.gap": ""}
    for (a, left), (b, right) in pairwise(known):
        step = f"M{frame.x(a):.1f} {frame.y(left):.1f}L{frame.x(b):.1f} {frame.y(right):.1f}"
        paths["path.line" if b == a + 1 else "path.line.gap"] += step
    marks = [tag(name, d=steps) for name, steps in paths.items() if steps]
    for point, value in known if len(known) <= _MOST_DOTS else ():
        hint = tag("title", f"{labels[point]}: {format(value)}")
        marks.append(tag("circle.dot", hint, cx=frame.x(point), cy=frame.y(value), r=2.5))
    for point, text in alerts:
        x = frame.x(point)
        rule = tag("line", x1=x, x2=x, y1=_TOP, y2=_BOTTOM)
        sign = tag("text", ALERT_SIGN, x=x, y=_TOP - 3, text_anchor="middle")
        marks.append(tag("g.alert", tag("title", text), rule, sign))
    return frame.svg(title, *marks)


def stacked_bars(
    title: str, days: Mapping[str, Mapping[str, int]], order: Sequence[str]
) -> Element:
    frame = _Frame(list(days), max(2, *(sum(day.values()) for day in days.values())), amount)
    width = min(frame.slot * 0.75, _WIDEST_BAR)
    bars: list[Element] = []
    for point, (label, counts) in enumerate(days.items()):
        below = 0
        for status in filter(counts.get, order):
            bottom, below = frame.y(below), below + counts[status]
            hint = tag("title", f"{label}: {counts[status]:,} {status}")
            x, y = frame.x(point) - width / 2, frame.y(below)
            name = f"rect.{mark(status).colour}"
            bars.append(tag(name, hint, x=x, y=y, width=width, height=bottom - y))
    return frame.svg(title, *bars)


def interval_bar(rate: Rate, scale: float) -> Element:
    low, high, point = (4 + 152 * min(1, value / scale) for value in (*rate.interval, rate.value))
    marks = (
        tag("line.grid", x1=4, x2=156, y1=6, y2=6),
        tag("line.range", x1=low, x2=high, y1=6, y2=6),
        tag("circle.dot", cx=point, cy=6, r=4),
    )
    return tag("svg.interval", *marks, viewBox="0 0 160 12", aria_hidden="true")


def percent(value: float) -> str:
    return f"{100 * value:.3g}%"


def amount(value: float) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if value >= 10 * size:
            return f"{value / size:.3g}{suffix}"
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _round_up(value: float) -> float:
    """To a number whose half is round too."""
    if not 0 < value < 1e100:
        return 1
    power = 10 ** floor(log10(value))
    return next(step * power for step in (1, 2, 3, 4, 6, 8, 10) if value <= step * power * 1.0001)
