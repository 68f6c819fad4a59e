"""What the agent's terminal showed during one turn, from the session's asciicast recording."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..core.screen import Screen, bounded
from ..core.tables import json_value
from .artifacts import AFTERWARDS

_LINES = 1000
_EARLIER_EVENTS = 2000  # replayed first: a full-screen agent draws on what is already there
_LEAVES_FULL_SCREEN = b"[?1049l"


@dataclass(frozen=True)
class Transcript:
    lines: list[str]
    whole: bool  # false where the recording stops before the turn's end


def transcript(recording: Path, start: float, end: float) -> Transcript | None:
    """The screen at `start` seconds and all that followed up to `end`. None if none is kept."""
    try:
        with recording.open("rb") as file:
            match json_value(file.readline()):
                case {"width": int(columns), "height": int(rows)}:
                    return _replay(_screen(columns, rows), file, start, end)
                case _:
                    return None
    except OSError:
        return None


def _replay(screen: Screen, events: Iterator[bytes], start: float, end: float) -> Transcript:
    earlier: deque[bytes] = deque(maxlen=_EARLIER_EVENTS)
    time = 0.0
    for event in events:
        try:
            time = float(event[1 : event.index(b",")])
        except ValueError:
            continue
        if time > end + AFTERWARDS or (time > end and _LEAVES_FULL_SCREEN in event):
            break
        if time < start:
            if len(earlier) == _EARLIER_EVENTS and b'"r"' in earlier[0][:32]:
                _apply(screen, earlier[0])
            earlier.append(event)
        else:
            _catch_up(screen, earlier)
            _apply(screen, event)
    _catch_up(screen, earlier)
    return Transcript(screen.lines(), whole=time >= end - AFTERWARDS)


def _catch_up(screen: Screen, earlier: deque[bytes]) -> None:
    while earlier:
        _apply(screen, earlier.popleft())
        screen.forget_scrollback()


def _apply(screen: Screen, event: bytes) -> None:
    match json_value(event):
        case [_, "o", str(output)]:
            screen.feed(output.encode(errors="replace").decode())
        case [_, "r", str(size)]:
            columns, _, rows = size.partition("x")
            if columns.isdecimal() and rows.isdecimal():
                screen.resize(bounded(int(columns)), bounded(int(rows)))
        case _:
            pass


def _screen(columns: int, rows: int) -> Screen:
    return Screen(bounded(columns), bounded(rows), scrollback=_LINES)
