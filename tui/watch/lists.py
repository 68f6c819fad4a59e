"""The lists of turns and of sessions."""

from collections.abc import Collection, Sequence

from rich.text import Text

from ...core.text import one_line
from ...history.feed import Entry, SessionSummary
from ..marks import (
    ALERT,
    ALERT_SIGN,
    BAD,
    FAINT,
    Mark,
    dotted,
    mark,
    plain,
    short_time,
    verdict_mark,
)
from .rows import Rows


def _status(entry: Entry) -> Mark:
    return verdict_mark(entry.status, entry.origin)


class TurnList(Rows[Entry]):
    alerted: Collection[str] = ()  # the verdicts that raised an alert
    name_projects = False
    _status_width = _who_width = 0

    def show(self, items: Sequence[Entry]) -> None:
        self._status_width = max((len(_status(item).word) for item in items), default=0)
        names = {self._who(item) for item in items}
        worth_a_column = len(names) > 1 or self.name_projects
        self._who_width = max(map(len, names), default=0) if worth_a_column else 0
        super().show(items)

    def _who(self, item: Entry) -> str:
        return one_line(
            (item.project if self.name_projects else item.agent) or item.origin or "", 12
        )

    def key_of(self, item: Entry) -> object:
        return item.id

    def draw(self, item: Entry) -> tuple[Text, Text]:
        status, number = _status(item), f"#{item.turn}" if item.turn else ""
        who = self._who(item).ljust(self._who_width) if self._who_width else ""
        left = Text.assemble(
            (f"{status.sign} {status.word:<{self._status_width}} ", status.colour),
            (f"{who}{number:>4} ", FAINT),
            ("false claim " * item.false_claim, f"bold {BAD}"),
            plain(item.gist),
        )
        alert = (f"{ALERT_SIGN} " * (item.id in self.alerted), ALERT)
        return left, Text.assemble(alert, (short_time(item.time), FAINT))


class SessionList(Rows[SessionSummary | None]):
    """Its first row, None, stands for all sessions."""

    drifting: Collection[str] = ()
    name_projects = False

    def key_of(self, item: SessionSummary | None) -> object:
        return item.id if item else ""

    def draw(self, item: SessionSummary | None) -> tuple[Text, Text]:
        if item is None:
            return Text("All sessions"), Text()
        name = plain(dotted(self.name_projects and item.project, item.agent or "agent"))
        name += plain(f" {dotted(item.label, item.id[:6])}", FAINT)
        right = Text.assemble((f"{ALERT_SIGN} drift " * (item.id in self.drifting), ALERT))
        counts = {"verified": item.verified, "blocked": item.blocked, "review": item.review}
        for status, count in counts.items():
            right.append(f"{mark(status).sign} {count:<3}", mark(status).colour if count else FAINT)
        return name, right.append(f"{short_time(item.time):>6}", FAINT)
