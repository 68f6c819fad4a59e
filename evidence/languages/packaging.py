"""How the packages of one language, in one project, depend on each other."""

import posixpath
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property
from typing import TypeVar, cast

from ..bulk import preload
from ..source import Source, folder_of, folders_above


class Packaging(ABC):
    """One language's view of one source. A package is known by its folder; the root is "."."""

    manifests: str  # a pattern for the name of a file that makes its folder a package
    shared_files: str  # a pattern for the name of one that the packages below it go by too
    has_builds = False  # tests may load a package from output that their command does not build

    def __init__(self, source: Source) -> None:
        self.source = source

    @cached_property
    def folders(self) -> frozenset[str]:
        named = re.compile(rf"(?:^|/)(?:{self.manifests})$")
        paths = [path for path in self.source.paths if named.search(path)]
        preload(self.source, paths)
        return frozenset(folder_of(path) for path in paths)

    def owner(self, path: str) -> str | None:
        """The innermost package around a file."""
        around = (folder or "." for folder in folders_above(path))
        return next((folder for folder in around if folder in self.folders), None)

    def files_of(self, folder: str) -> list[str]:
        return self._files_by_owner.get(folder, [])

    @cached_property
    def _files_by_owner(self) -> dict[str | None, list[str]]:
        found: dict[str | None, list[str]] = {}
        for path in self.source.paths:
            found.setdefault(self.owner(path), []).append(path)
        return found

    def workspace_of(self, folder: str) -> str | None:
        """The folder of the workspace that lists this package, or whose root it is."""
        around = (folder, *(each or "." for each in folders_above(folder)))
        return next((top for top in around if self.lists(top, folder)), None)

    @abstractmethod
    def lists(self, top: str, folder: str) -> bool:
        """Whether there is a workspace at `top`, with this package as its root or a member."""

    @abstractmethod
    def needs(self, folder: str) -> Iterable[str]:
        """The folders that its manifests ask for, in whatever group."""

    def all_needs(self, folder: str) -> set[str]:
        """Also those that it needs through others."""
        found = [folder]
        for each in found:  # it grows as it is walked
            found += set(self.needs(each)).difference(found)
        return set(found[1:])

    def build_command(self, folder: str) -> str | None:
        return None

    def built_paths(self, folder: str) -> set[str]:
        """The files and folders from which others load it, and which the source lacks."""
        return set()

    def import_words(self, folder: str) -> Iterable[str]:
        """One of these stands in each line that imports it, where no manifest has to say so."""
        return ()

    def imports(self, path: str, line: str, folder: str) -> bool:
        """Whether this line of another package's file imports the package in the folder."""
        return False


View = TypeVar("View", bound=Packaging)


def view_of(kind: type[View], source: Source) -> View:
    """One for each source, so that its manifests are parsed once."""
    if kind not in source.views:
        source.views[kind] = kind(source)
    return cast("View", source.views[kind])


def below(top: str, folder: str) -> str:
    """A folder's path from another."""
    return posixpath.relpath(f"/{folder}", f"/{top}")
