"""What the user asked of `holdsup wrap`."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class WrapOptions:
    command: tuple[str, ...]
    agent: str | None = None  # None: tell from the command
    feedback: bool = False
    gate: bool = False
    tap: bool = False
    checks: tuple[str, ...] = ()
    label: str | None = None
    config: Path | None = None
    isolated: bool = False
    allow_preexisting: bool = False
    timeout: float | None = None
