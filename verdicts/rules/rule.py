"""What a rule is given, and what it must give."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from ...core.records import Finding

if TYPE_CHECKING:
    from ...evidence.change import Change
    from ...evidence.checks import Check
    from ..config.model import Policy
    from ..facts import Facts
    from ..gathering.runs import Runs
    from ..request import Request


@dataclass(frozen=True)
class Context:
    change: "Change"
    request: "Request"
    runs: "Runs | None" = None  # only in the stage whose rules may execute code
    ran: "Sequence[Check]" = ()  # likewise
    facts: "Facts | None" = None  # only in the last stage

    @property
    def policy(self) -> "Policy":
        return self.request.config.policy


@runtime_checkable
class Rule(Protocol):
    """A module of this folder that the registry lists."""

    def find(self, context: Context) -> Iterable[Finding]:
        """Each is made by `catalogue.finding`. The config's severities are applied later."""
        ...
