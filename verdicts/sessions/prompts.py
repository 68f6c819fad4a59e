"""The user's prompts in a session, and the request that they add up to at each turn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..options import MAX_REQUEST_BYTES

MOST_PROMPTS = 20
_MOST_KEPT = 3 * MOST_PROMPTS  # those of earlier tasks serve to judge their turns again
_NUMBERING_BYTES = 16


@dataclass(frozen=True)
class Prompt:
    turn: int  # the first that answers to it
    text: str  # empty where a task ended, and no other began
    base: str | None = None  # the source then, if it began a task
    is_cut: bool = False


class Asked(NamedTuple):
    text: str
    base: str
    is_cut: bool = False


def prompt_of(turn: int, text: str, base: str | None) -> Prompt:
    whole = text.encode(errors="replace")
    kept = whole[: MAX_REQUEST_BYTES - _NUMBERING_BYTES]
    return Prompt(turn, kept.decode(errors="ignore"), base, is_cut=kept != whole)


def asked_at(prompts: Sequence[Prompt], turn: int) -> Asked | None:
    """The latest prompts of the task that this turn belongs to."""
    known = [each for each in prompts if each.turn <= turn]
    start = start_of_the_task(known)
    if start is None or not (base := known[start].base) or not known[start].text:
        return None
    task = known[start:]
    kept = _latest(task, MOST_PROMPTS, MAX_REQUEST_BYTES)
    is_cut = len(kept) < len(task) or any(each.is_cut for each in kept)
    if len(kept) == 1:
        return Asked(kept[0].text, base, is_cut)
    numbered = (f"Prompt {number}:\n{each.text}" for number, each in enumerate(kept, 1))
    return Asked("\n\n".join(numbered), base, is_cut)


def trimmed(prompts: Sequence[Prompt]) -> list[Prompt]:
    """The one that began the latest task stays, since it has the base."""
    kept = _latest(prompts, _MOST_KEPT, 3 * MAX_REQUEST_BYTES)
    start = start_of_the_task(prompts)
    if start is not None and start < len(prompts) - len(kept):
        return [prompts[start], *kept]
    return kept


def start_of_the_task(prompts: Sequence[Prompt]) -> int | None:
    return max((at for at, each in enumerate(prompts) if each.base), default=None)


def _latest(prompts: Sequence[Prompt], count: int, room: int) -> list[Prompt]:
    kept: list[Prompt] = []
    for prompt in reversed(prompts[-count:]):
        room -= len(prompt.text.encode()) + _NUMBERING_BYTES
        if room < 0:
            break
        kept.insert(0, prompt)
    return kept
