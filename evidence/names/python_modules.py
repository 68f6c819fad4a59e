"""Follow a dotted name through Python files, in a snapshot or on disk."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from ..source import Source
from .python_file import Reference, namespace_of
from .world import entries, read

_BUILT = (".so", ".pyd", ".pyx", ".pyi", ".pyc", ".c", ".cpp", ".rs", ".in", ".egg-link")
_namespace = lru_cache(maxsize=256)(namespace_of)


class Shelf:
    """Folders and files, wherever they are kept."""

    def __init__(
        self, listing: Callable[[str], Collection[str]], text: Callable[[str], str]
    ) -> None:
        self.listing, self.text = listing, text

    def find(self, folder: str, name: str) -> "Module | None":
        place, beside = posixpath.join(folder, name), self.listing(folder)
        is_built = any(each.startswith(f"{name}.") and each.endswith(_BUILT) for each in beside)
        inside = self.listing(place) if name in beside else ()
        if "__init__.py" in inside:
            return Module(self, f"{place}/__init__.py", place)
        if f"{name}.py" in beside:
            return Module(self, f"{place}.py", None)
        if is_built or name in beside:
            return Module(self, None, place if inside and not is_built else None)
        return None


DISK = Shelf(lambda folder: entries(Path(folder)), lambda path: read(Path(path)))


class SnapshotShelf(Shelf):
    def __init__(self, source: Source) -> None:
        super().__init__(lambda folder: self._folders.get(folder, ()), source.text)
        self._source = source

    def holders(self, name: str) -> list[str]:
        """The folders from which `import name` could find something."""
        names = (name, f"{name}.py", f"{name}.pyx", f"{name}.pyi")
        return [folder for folder, held in self._folders.items() if not held.isdisjoint(names)]

    @cached_property
    def _folders(self) -> dict[str, set[str]]:
        folders: dict[str, set[str]] = defaultdict(set)
        for path in self._source.paths:
            while path:
                path, _, name = path.rpartition("/")
                is_known = path in folders
                folders[path].add(name)
                if is_known:
                    break
        return folders


@dataclass(frozen=True)
class Module:
    shelf: Shelf
    file: str | None  # None where it is compiled, or a namespace package
    folder: str | None  # of a package

    def first_missing(self, parts: Sequence[str]) -> "tuple[int, Module] | None":
        """The index of the first part that surely does not exist, and the module that lacks it."""
        module = self
        for index, part in enumerate(parts):
            below = module.shelf.find(module.folder, part) if module.folder is not None else None
            # A package may rebind a submodule's name, as in `from .main import main`.
            if module.may_have(part, frozenset()) and (below is None or module._rebinds(part)):
                return None
            if below is None:
                return index, module
            module = below
        return None

    def may_have(self, name: str, seen: frozenset[str]) -> bool:
        if self.file is None or name.startswith("__"):
            return True
        text = self.shelf.text(self.file)
        if f"\ndef {name}(" in text or re.search(rf"\nclass {name}\b", text):
            return True
        namespace = _namespace(text)
        if namespace.is_open or name in namespace.names:
            return True
        others = () if self.file in seen else self._starred(namespace.starred)
        return any(other is None or other.may_have(name, seen | {self.file}) for other in others)

    def _rebinds(self, name: str) -> bool:
        text = self.shelf.text(self.file) if self.file else ""
        plain = re.sub(r"(?m)^from \. import (?:\([^)]*\)|.*)", "", text)
        namespace = _namespace(plain)
        return name in namespace.names or namespace.is_open or bool(namespace.starred)

    def _starred(self, references: Sequence[Reference]) -> "Iterator[Module | None]":
        for reference in references:
            folder = posixpath.dirname(self.file or "")
            for _ in range(reference.level - 1):
                folder = posixpath.dirname(folder)
            module = package_at(self.shelf, folder) if reference.level else None
            for part in reference.module:
                is_package = module is not None and module.folder is not None
                module = (
                    self.shelf.find(module.folder or "", part) if module and is_package else None
                )
            yield module


def package_at(shelf: Shelf, folder: str) -> Module:
    has_file = "__init__.py" in shelf.listing(folder)
    return Module(shelf, posixpath.join(folder, "__init__.py") if has_file else None, folder)
