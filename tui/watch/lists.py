"""The lists of turns and of sessions."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from ...core.text import one_line
from ...history.feed import QUIET, Entry, SessionSummary
from ..marks import (
    ACCENT,
    ALERT,
    ALERT_SIGN,
    BAD,
    FAINT,
    UNSURE,
    Mark,
    dotted,
    mark,
    plain,
    short_time,
    verdict_mark,
)
from ..message import opening_words
from .rows import Rows
from .turns import Turn

_BRANCH_WIDTH = 14
_ROOMY = 100  # a narrower row has no room for both the branch and the agent
_UNSETTLED = {"blocked": "red", "review": "open"}


def status_of(turn: Turn) -> Mark:
    """A quiet turn mends nothing, so it shows what it leaves standing."""
    if not turn.is_quiet:
        return verdict_mark(turn.state, turn.entry.origin)
    if turn.is_pending:
        return mark("pending")
    if turn.state not in _UNSETTLED:
        return mark(QUIET)
    if turn.is_of_same_source:
        return replace(mark(turn.state), word=f"still {_UNSETTLED[turn.state]}")
    return replace(mark("changed"), word=f"was {_UNSETTLED[turn.state]}")


@lru_cache(maxsize=512)
def _gist(entry: Entry) -> str:
    """What was asked; else what the agent said, or what is wrong with it."""
    if entry.prompt and (prompt := one_line(entry.prompt)):
        return prompt
    is_told_by_message = not entry.judged or entry.status == "verified" or entry.false_claim
    return (is_told_by_message and opening_words(entry.message)) or one_line(entry.headline)


class TurnList(Rows[Turn]):
    alerted: Collection[str] = ()  # the verdicts that raised an alert
    name_projects = False
    has_several_worktrees = False
    _status_width = _who_width = _branch_width = 0

    def show(self, items: Sequence[Turn]) -> None:
        entries = [item.entry for item in items]
        self._status_width = max((len(status_of(item).word) for item in items), default=0)
        names = {self._who(entry) for entry in entries}
        self._who_width = _width(names) if len(names) > 1 or self.name_projects else 0
        branches = {entry.branch for entry in entries if entry.branch}
        is_telling = len(branches) > 1 or self.has_several_worktrees
        self._branch_width = _width(set(map(_branch, entries))) if is_telling else 0
        super().show(items)

    def _who(self, entry: Entry) -> str:
        name = entry.project if self.name_projects else entry.agent
        return one_line(name or entry.origin or "", 12)

    def key_of(self, item: Turn) -> object:
        return item.entry.id, item.entry.state

    def draw(self, item: Turn) -> tuple[Text, Text]:
        entry, status = item.entry, status_of(item)
        number = f"#{entry.turn}" if entry.turn else ""
        is_a_lie = entry.false_claim and item.state == entry.status
        is_tight = self._branch_width and self.size.width < _ROOMY and not self.name_projects
        who = "" if is_tight else _column(self._who(entry), self._who_width)
        left = Text.assemble(
            (f"{status.sign} {status.word:<{self._status_width}} ", status.colour),
            (_column(_branch(entry), self._branch_width), ACCENT),
            (f"{who}{number:>3} ", FAINT),
            ("again " * item.is_repeat, FAINT),
            ("false claim " * is_a_lie, f"bold {BAD}"),
            ("note " * bool(entry.notes), UNSURE),
            plain(_gist(entry)),
        )
        alert = (f"{ALERT_SIGN} " * (entry.id in self.alerted), ALERT)
        return left, Text.assemble(alert, (short_time(entry.time), FAINT))


def _branch(entry: Entry) -> str:
    """Cut at its start, since branches tend to differ at their ends."""
    branch = one_line(entry.branch or "")
    return branch if len(branch) <= _BRANCH_WIDTH else f"…{branch[1 - _BRANCH_WIDTH :]}"


def _width(texts: Collection[str]) -> int:
    return max(map(cell_len, texts), default=0)


def _column(text: str, width: int) -> str:
    return set_cell_size(text, width + 1) if width else ""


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
