"""What came of the calls of a function."""

from collections.abc import Mapping
from dataclasses import dataclass, field

TOO_SLOW = "TooSlow"  # in `raises`, for a call that was ended


@dataclass(frozen=True)
class Observation:
    """What came of one call."""

    gives: str | None = None
    is_lazy: bool = False
    leaves: str = ""  # its arguments and its object afterwards
    prints: str = ""
    raises: str | None = None
    says: str = ""
    is_meant: bool = field(default=False, compare=False)  # raised by the code's own statement
    route: int = field(default=0, compare=False)  # stands for the lines that ran
    seconds: float = field(default=0, compare=False)

    def beside(self, other: "Observation") -> str:
        """In words, by the first thing in which the two differ."""
        if self.raises == TOO_SLOW:
            return "does not return"
        if self.raises and self.says:
            return f"raises {self.raises}({self.says!r})"
        if self.raises:
            return f"raises {self.raises}"
        if (self.gives, self.is_lazy) != (other.gives, other.is_lazy):
            return f"yields {self.gives}" if self.is_lazy else f"gives {self.gives}"
        if self.prints != other.prints:
            return f"prints {self.prints!r}"
        return f"leaves {self.leaves}"


Observations = Mapping[str, Observation]  # by call
IMPORT = ""  # in place of a call, where the function's module did not load
