"""What one file defines and refers to. Files meet through keys, so an outline stands alone."""

from dataclasses import dataclass, field

WHOLE = ""  # the symbol for a file's top-level code, or for a file that is read as one piece
DYNAMIC = "<dynamic>"  # the key of code that imports by a computed name
HAS_TESTS = "<tests>"


@dataclass
class Outline:
    symbols: dict[str, str] = field(default_factory=dict[str, str])  # each with a hash of its code
    uses: dict[str, list[str]] = field(default_factory=dict[str, list[str]])  # a key, and its users
    public: list[str] = field(default_factory=list[str])
    readable: bool = True

    def use(self, key: str, symbol: str = WHOLE) -> None:
        if symbol not in (users := self.uses.setdefault(key, [])):
            users.append(symbol)
