"""Follow changed symbols to all that depends on them."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping

from ..layout import is_test_file
from ..source import Source
from . import packages
from .outline import WHOLE, Outline
from .python import STAR, Names

Symbol = tuple[str, str]  # a path, and a name in that file

_THROUGH_THE_CLASS = 3  # steps: whoever holds an object need not call this method


class Graph:
    def __init__(self, source: Source, outlines: Mapping[str, Outline]) -> None:
        self.source, self.outlines, self.names = source, outlines, Names(source)
        self.users: dict[str, list[str]] = defaultdict(list)
        for path, outline in outlines.items():
            for key in outline.uses:
                self.users[key].append(path)

    def reach(self, changed: Iterable[Symbol]) -> dict[Symbol, int]:
        """Each symbol that depends on the changed ones, with its distance in steps."""
        distances = dict.fromkeys(changed, 0)
        waiting, followed = deque(distances), set[str]()
        while waiting:
            symbol = waiting.popleft()
            for user, steps in self._dependents(*symbol, followed):
                if user not in distances:
                    distances[user] = distances[symbol] + steps
                    waiting.append(user)
        return distances

    def callers(self, method: str, within: Mapping[Symbol, int]) -> Iterator[Symbol]:
        """The reached symbols that use an attribute of this name, on whatever object."""
        for path, name in self._users_of(f".{method}"):
            if (path, name.partition(".")[0]) in within:
                yield path, name

    def _dependents(self, path: str, name: str, followed: set[str]) -> Iterator[tuple[Symbol, int]]:
        owner, _, method = name.partition(".")
        if not path.endswith(".py"):
            is_leaf = is_test_file(path) and not path.endswith((".js", ".ts"))
            keys = () if is_leaf else packages.keys(path, self.source)
        elif method:
            if not (method.startswith("test") and is_test_file(path)):
                yield (path, owner), 0 if method.startswith("__") else _THROUGH_THE_CLASS
            return
        elif name == WHOLE:
            symbols = self.outlines[path].symbols if path in self.outlines else ()
            yield from (((path, each), 2) for each in symbols)
            return
        else:
            keys = self.names.keys(path, name)
        for key in keys:
            is_star = key.endswith(".*")
            if is_star or key not in followed:
                followed.add(key)
                for user, used_by in self._users_of(key):
                    yield (user, name if used_by == STAR else used_by), 1 + is_star

    def _users_of(self, key: str) -> Iterator[Symbol]:
        for path in self.users.get(key, ()):
            yield from ((path, name) for name in self.outlines[path].uses[key])
