"""How states, times and other people's text look. A state has a sign and a word, and a colour too.

Colours are the terminal's own sixteen, so they suit any background. `watch` maps them to its theme.
"""

from dataclasses import dataclass
from datetime import UTC, datetime

from rich.text import Text

from ..core.records import FROM_TRANSCRIPT
from ..core.text import one_line, printable

GOOD, BAD, UNSURE, BUSY, FAINT, ACCENT = "green", "red", "yellow", "cyan", "dim", "blue"
ALERT = "magenta"
ALERT_SIGN = "▲"


@dataclass(frozen=True)
class Mark:
    sign: str
    word: str
    colour: str

    def text(self) -> Text:
        return Text.assemble((f"{self.sign} {self.word}", self.colour))


_MARKS = {
    "verified": Mark("✓", "verified", GOOD),
    "blocked": Mark("✗", "blocked", BAD),
    "review": Mark("?", "review", UNSURE),
    "checking": Mark("●", "checking", BUSY),
    "interrupted": Mark("!", "interrupted", UNSURE),
    "quiet": Mark("·", "no check", FAINT),
    "pending": Mark("…", "at work", BUSY),
    "accepted": Mark("✓", "accepted", GOOD),
    "changed": Mark("○", "changed", UNSURE),
    "confirmed": Mark("✓", "confirmed", GOOD),
    "refuted": Mark("✗", "refuted", BAD),
    "unchecked": Mark("?", "unchecked", UNSURE),
    "pass": Mark("✓", "pass", GOOD),
    "fail": Mark("✗", "fail", BAD),
    "timeout": Mark("✗", "timeout", BAD),
    "block": Mark("✗", "block", BAD),
    "met": Mark("✓", "met", GOOD),
    "unmet": Mark("✗", "unmet", BAD),
    "untested": Mark("?", "untested", UNSURE),
    "note": Mark("·", "note", FAINT),
}


def mark(state: str) -> Mark:
    """For a verdict, turn, claim, check, requirement or finding."""
    return _MARKS.get(state) or Mark("?", one_line(state, 20), UNSURE)


def verdict_mark(status: str, origin: str | None) -> Mark:
    if origin == FROM_TRANSCRIPT:  # we ran nothing, so it must not look like a verdict of ours
        return Mark("~", "transcript", FAINT)
    return mark(status)


def plain(text: str, style: str = "") -> Text:
    """Text from outside: never markup, and nothing that a terminal would act on."""
    return Text.assemble((printable(text).expandtabs(4), style))


def dotted(*parts: object) -> str:
    return " · ".join(one_line(str(part)) for part in parts if part)


def local(time: datetime | str) -> datetime:
    """DuckDB's and the journal's UTC, on the user's clock."""
    time = datetime.fromisoformat(time) if isinstance(time, str) else time
    return time.replace(tzinfo=time.tzinfo or UTC).astimezone()


def short_time(time: datetime | str) -> str:
    """The hour for today, and the day for anything older."""
    time = local(time)
    return f"{time:%H:%M}" if time.date() == datetime.now().date() else f"{time:%b} {time.day}"


def duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.{1 if seconds < 10 else 0}f} s"
    return "{} min {:02} s".format(*divmod(round(seconds), 60))
