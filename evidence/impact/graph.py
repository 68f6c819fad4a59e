"""Follow changed symbols to all that depends on them."""

from collections import defaultdict, deque
from collections.abc import Container, Iterable, Iterator, Mapping

from ..source import Source
from .imports import Imports, imports_for
from .outline import ANY_MEMBER, STAR, WHOLE, Outline, attribute_key

Symbol = tuple[str, str]  # a path, and a name in that file: "function" or "Class.method"

_FROM_TOP_LEVEL = 2  # steps from a file's top-level code to each of its symbols


class Graph:
    def __init__(self, source: Source, outlines: Mapping[str, Outline]) -> None:
        self.source = source
        self.outlines = outlines
        self.users: dict[str, list[str]] = defaultdict(list)
        for path, outline in outlines.items():
            for key in outline.uses:
                self.users[key].append(path)
        self._by_language: dict[type[Imports], Imports] = {}
        self._by_path: dict[str, Imports] = {}

    def imports(self, path: str) -> Imports:
        """Those of the language of a file that can be analysed."""
        if path not in self._by_path:
            kind = imports_for(path)
            assert kind is not None, path
            if kind not in self._by_language:
                self._by_language[kind] = kind(self.source)
            self._by_path[path] = self._by_language[kind]
        return self._by_path[path]

    def reach(self, changed: Iterable[Symbol]) -> dict[Symbol, int]:
        """Each symbol that depends on the changed ones, with its distance in steps."""
        distances = dict.fromkeys(changed, 0)
        waiting = deque(distances)
        followed: set[str] = set()
        while waiting:
            symbol = waiting.popleft()
            for user, steps in self._dependents(*symbol, followed):
                if user not in distances:
                    distances[user] = distances[symbol] + steps
                    waiting.append(user)
        return distances

    def callers(self, method: str, within: Container[Symbol]) -> Iterator[Symbol]:
        """Who in these functions and classes uses an attribute of this name, on whatever object."""
        for path, name in self._users_of(attribute_key(method)):
            if (path, name.partition(".")[0]) in within:
                yield path, name

    def _dependents(self, path: str, name: str, followed: set[str]) -> Iterator[tuple[Symbol, int]]:
        imports = self.imports(path)
        owner, _, method = name.partition(".")
        if method:
            steps = imports.steps_to_class(path, method)
            if steps is not None:
                yield (path, owner), steps
            return
        if name == WHOLE and path in self.outlines:
            for symbol in self.outlines[path].symbols:
                yield (path, symbol), _FROM_TOP_LEVEL
        for key in imports.keys(path, name):
            if key.endswith(ANY_MEMBER):
                # This is followed for each name anew, since the importer passes that name on.
                for user, used_by in self._users_of(key):
                    yield (user, name if used_by == STAR else used_by), 2
            elif key not in followed:
                followed.add(key)
                for symbol in self._users_of(key):
                    yield symbol, 1

    def _users_of(self, key: str) -> Iterator[Symbol]:
        for path in self.users.get(key, ()):
            for name in self.outlines[path].uses[key]:
                yield path, name
