"""A turn that changed nothing: whether its message needs a check, and else what to note of it."""

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

from ...core.errors import HoldsupError
from ...core.faults import log_fault
from ...core.records import Claim, ClaimKind
from ...evidence.snapshots import Snapshots
from ...evidence.source import Source
from ..config.model import Config
from .state import State

if TYPE_CHECKING:
    from ...claims import ParsedMessage


def claims_anything(message: str, has_left_its_branch: bool) -> bool:
    """A verdict on the branch that a turn went to says nothing of its commits on another."""
    parsed = _parsed(message)
    if parsed.printed_edits and parsed.printed_edits.reported:
        return True
    claims = (c for c in parsed.claims if not (has_left_its_branch and c.kind is ClaimKind.GIT))
    return any(map(_needs_a_check, claims))


def reports_a_fix_from_nothing(message: str, snapshots: Snapshots, state: State, now: str) -> bool:
    """Whether it does so in a session that has changed no file."""
    if _parsed(message).reported_fix is None:
        return False
    return now == state.moved(snapshots, state.frozen, state.settled + 1, state.turns)


def _needs_a_check(claim: Claim) -> bool:
    """Here "done" is no claim, nor is a command that was run, or an account of how code works."""
    if claim.kind is ClaimKind.SYMBOL:
        return claim.action != "called" and not claim.unasserted
    if claim.kind is ClaimKind.FILE:
        return not claim.unasserted
    return claim.kind not in (ClaimKind.DONE, ClaimKind.COMMAND)


def notes_on(
    message: str, snapshots: Snapshots, state: State, config: Callable[[], Config]
) -> tuple[str, ...]:
    """What it cites that does not exist. Nothing is run, and a fault of ours costs only these."""
    try:
        cited = _parsed(message).citations
        if not cited:
            return ()
        from ..rules.catalogue import tuned
        from ..statements.symbols.citations import missing_citations

        now, before = Source(snapshots, state.seen), Source(snapshots, state.frozen)
        with snapshots.store.lease.working():
            found = list(missing_citations(cited, now, before))
        return tuple(each.message for each in tuned(found, config().rules)) if found else ()
    except HoldsupError:  # a broken config or store, which the next verdict reports
        return ()
    except Exception as error:
        return (f"The message's citations were not checked: {log_fault(error)}",)


@lru_cache(maxsize=1)
def _parsed(message: str) -> "ParsedMessage":
    from ...claims import ParsedMessage

    return ParsedMessage(message)
