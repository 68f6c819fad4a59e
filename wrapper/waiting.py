"""How long an agent is kept at its stop, waiting for the verdict."""

import math
from collections.abc import Sequence

from .entry_point import EntryPoint
from .replies import EndedTurn
from .state import State
from .transcripts.reader import AgentTurn

SHORT_WAIT = 3.0  # seconds that an agent may wait only so that the user gets the line at once


def seconds_to_wait(
    turns: Sequence[EndedTurn],
    said: AgentTurn,
    state: State,
    entry_point: EntryPoint,
    may_hear_later: bool,
) -> float:
    if any(each.session.settings.agent_waits for each in turns):
        return math.inf
    if may_hear_later and _may_stop_at_once(turns, said, state, entry_point):
        return 0
    if entry_point.is_installed:
        return math.inf
    if said.interrupted:
        return 0
    if state.takes_feedback(entry_point):
        return math.inf
    return SHORT_WAIT if entry_point.has_window and not state.is_slow else 0


def _may_stop_at_once(
    turns: Sequence[EndedTurn], said: AgentTurn, state: State, entry_point: EntryPoint
) -> bool:
    if entry_point.is_gate or not entry_point.has_window:
        return False
    if state.rounds.count or state.rounds.is_owed:  # it has been wrong already
        return False
    if any(each.session.has_criteria for each in turns):
        return False
    from .backing import is_likely_to_hold

    return all(is_likely_to_hold(each, said) for each in turns)
