"""What `wrap` or an installed hook knows and can do."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .command import Command


@dataclass(frozen=True)
class EntryPoint:
    feedback: bool  # the user wants it, and it can reach the agent
    is_installed: bool = False  # the user hears from us only in the answers to hooks
    has_window: bool = True  # a person looks at the agent
    is_gate: bool = False  # an exit code depends on the verdict
    command: Command | None = None  # where we started the agent
    doorbell: Path | None = None
    recording_offset: Callable[[], float | None] = lambda: None
