"""What the other worktrees' journals know of commits that a turn made there."""

from collections.abc import Iterator
from itertools import islice

from ...core.project import Project
from ...history.decoding import time_of
from ...history.lines import Record
from ...history.tail import newest_first

_MOST_RECORDS = 50


def was_examined(project: Project, source: str) -> bool:
    """Then a commit of it is no new work. What was found in it follows it anyway."""
    verdicts = (record.data for record in _latest(project, "verdict"))
    of_turns = (each for each in verdicts if each.get("session") and each.get("base"))
    return any(each.get("source_digest") == source for each in of_turns)


def has_another_session(project: Project, session: str, branch: str, since: int) -> bool:
    """Whether one has ended a turn on that branch since this time."""
    turns = (record.data for record in _latest(project, "turn"))
    theirs = (turn for turn in turns if turn.get("session") != session)
    times = (time_of(turn) for turn in theirs if turn.get("branch") == branch)
    return any(time and time.timestamp() >= since for time in times)


def said_by(project: Project, session: str) -> str:
    """It may disclose edits that were made then, and are committed only now."""
    turns = [record.data for record in _latest(project, "turn")]
    said = [str(turn.get("message")) for turn in turns if turn.get("session") == session]
    return "\n\n".join(reversed(said))


def _latest(project: Project, kind: str) -> Iterator[Record]:
    from ...history.worktrees import worktrees

    for each in worktrees(project):
        if each.project != project:
            yield from islice(newest_first(each.project.state, kind), _MOST_RECORDS)
