"""What one file defines and refers to. Files meet through keys, so an outline stands alone."""

from dataclasses import dataclass, field

# These values, and the keys that the languages make, are stored in the cache of outlines.
WHOLE = ""  # the symbol for a file's top-level code, or for a file that is read as one piece
STAR = "*"  # the symbol that stands for every name of an import of all names
IMPORTED = "import "  # starts the hash of a name that an import binds
DYNAMIC = "<dynamic>"  # the key of code that imports by a computed name
ANY_MEMBER = ".*"  # ends the key of code that may use any name of a module


@dataclass
class Outline:
    symbols: dict[str, str] = field(default_factory=dict[str, str])  # each with a hash of its code
    uses: dict[str, list[str]] = field(default_factory=dict[str, list[str]])  # a key, and its users
    public: list[str] = field(default_factory=list[str])
    readable: bool = True

    def use(self, key: str, symbol: str = WHOLE) -> None:
        users = self.uses.setdefault(key, [])
        if symbol not in users:
            users.append(symbol)

    def defines(self, symbol: str) -> bool:
        """False also for a name that it only imports."""
        return symbol in self.symbols and not self.symbols[symbol].startswith(IMPORTED)


def attribute_key(name: str) -> str:
    """The key of code that uses an attribute of this name, on whatever object."""
    return f".{name}"
