"""The lists of turns and of sessions."""

from collections.abc import Collection

from rich.text import Text

from ...history.feed import Entry, SessionSummary
from ..marks import ALERT, ALERT_SIGN, FAINT, dotted, mark, plain, short_time, verdict_mark
from .rows import Rows


class TurnList(Rows[Entry]):
    alerted: Collection[str] = ()  # the verdicts that raised an alert
    name_projects = False

    def key_of(self, item: Entry) -> object:
        return item.id

    def draw(self, item: Entry) -> tuple[Text, Text]:
        status = verdict_mark(item.status, item.false_claim, item.origin)
        who = (item.project if self.name_projects else item.agent) or item.origin or ""
        left = Text.assemble(
            (f"{status.sign} {status.word:<11} ", status.colour),
            (f"{dotted(who)[:8]:<7}{f'#{item.turn}' if item.turn else '':>4} ", FAINT),
            plain(item.headline, "" if item.judged else "italic"),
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
