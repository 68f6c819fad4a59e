"""What the user asked of `holdsup wrap`, beside the options that every verb takes."""

from dataclasses import dataclass, field

from ..verdicts.options import Options


@dataclass(frozen=True)
class WrapOptions:
    command: tuple[str, ...]
    agent: str | None = None  # None: tell from the command
    feedback: bool = False
    gate: bool = False
    tap: bool = False
    checking: Options = field(default_factory=Options)
