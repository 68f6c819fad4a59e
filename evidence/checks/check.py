"""A check, before it is run."""

from dataclasses import dataclass, field
from typing import Literal

from ...core.records import CheckKind

When = Literal["always", "claimed", "requested"]


@dataclass(frozen=True)
class Check:
    name: str
    command: str  # for `sh -c`
    kind: CheckKind | None = None  # None: go by the tools that the command runs
    cwd: str = "."  # relative to the project's root
    timeout: float | None = None
    when: When = "always"
    in_place: bool = False
    paths: tuple[str, ...] = ()  # gitignore patterns; where given, it is for changes to these
    # The file in which the project wrote a detected command down.
    written_in: str = field(default="", repr=False, compare=False)
    # The project's own test command and why it cannot be run, where this one stands in for it.
    in_place_of: str = field(default="", repr=False, compare=False)
    # The folders of the packages below its own whose tests it runs too.
    also_runs: tuple[str, ...] = field(default=(), repr=False, compare=False)

    @property
    def is_a_usual_suite(self) -> bool:
        return self.kind is CheckKind.TESTS and self.when == "always"
