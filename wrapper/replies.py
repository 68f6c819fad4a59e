"""What a conversation gives back for an event."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..core.records import Verdict
from ..history.events import Turn
from .events import Judged

if TYPE_CHECKING:
    from ..verdicts.sessions.session import Session


@dataclass(frozen=True)
class Reply:
    """Lets the agent go on, or with feedback sends it back to work."""

    feedback: str | None = None
    notice: str | None = None  # lines for the user
    alarm: str | None = None  # what is worth a bell
    remark: str | None = None  # what `wrap` also says at its end
    is_late: bool = False  # no hook waits for it, so its notice is kept for the next one


class EndedTurn(NamedTuple):
    session: "Session"  # of one worktree
    turn: Turn
    before: str  # its source when the turn began

    def verdict(self, skip_because: str | None) -> Verdict:
        if skip_because:
            return self.session.pass_over(self.turn, skip_because)
        return self.session.judge(self.turn)


@dataclass(frozen=True)
class Checks:
    """Asks for a turn to be judged in each of its worktrees, and for `Judged` once it is."""

    turns: tuple[EndedTurn, ...]
    skip_because: str | None = None  # no check would settle it, so none is to run
    wait: float = 0  # how many seconds the agent may be kept waiting
    meanwhile: Reply = Reply()  # the answer where it does not wait
    waits_for_the_examiner: bool = False  # the agent will not be there to hear later

    @property
    def lacks_only_the_exam(self) -> bool:
        from ..verdicts.sessions.live import awaits_the_examiner

        return any(awaits_the_examiner(e.session.project.state, e.turn.id) for e in self.turns)

    @property
    def lets_the_agent_go(self) -> bool:
        return not self.waits_for_the_examiner and self.lacks_only_the_exam

    @property
    def id(self) -> str:
        return self.turns[0].turn.id

    @property
    def roots(self) -> set[Path]:
        return {each.session.project.root for each in self.turns}

    def judge(
        self, verdict_of: Callable[[EndedTurn, str | None], Verdict] = EndedTurn.verdict
    ) -> Judged:
        verdicts = [
            (each.session.project.root, verdict_of(each, self.skip_because)) for each in self.turns
        ]
        return Judged(self.id, tuple(verdicts))
