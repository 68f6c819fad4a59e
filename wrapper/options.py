"""What the user asked of `holdsup wrap`, beside the options that every verb takes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..verdicts.options import Options


@dataclass(frozen=True)
class WrapOptions:
    command: tuple[str, ...]
    # Only the observer calls it, so that the relay loads nothing that judges.
    checking: "Callable[[], Options]"
    agent: str | None = None  # None: tell from the command
    feedback: bool = False
    gate: bool = False
    tap: bool = False
