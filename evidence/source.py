"""One state of a project's files, read without caring where it is kept."""

import json
import posixpath
import tomllib
from functools import cached_property

from ..core.records import Json
from ..core.tables import as_table
from ..core.text import decode
from .snapshots import Snapshots


class Source:
    def __init__(self, snapshots: Snapshots, digest: str) -> None:
        self.snapshots = snapshots
        self.digest = digest
        self._texts: dict[str, str] = {}

    @cached_property
    def paths(self) -> frozenset[str]:
        return frozenset(self.snapshots.paths(self.digest))

    def __contains__(self, path: str) -> bool:
        return path in self.paths

    def text(self, path: str) -> str:
        """A file's text; empty where there is no such file."""
        if path not in self._texts and path in self.paths:
            self._texts[path] = decode(self.snapshots.read(self.digest, path) or b"")
        return self._texts.get(path, "")

    def table(self, path: str) -> Json:
        """A TOML or JSON file's content; empty where it is missing or malformed."""
        try:
            content = (json if path.endswith(".json") else tomllib).loads(self.text(path))
        except ValueError:
            return {}
        return as_table(content)

    def nearest(self, manifest: str, path: str) -> str | None:
        """The manifest of the package that holds a file."""
        while path:
            path = posixpath.dirname(path)
            if (found := inside(path, manifest)) in self:
                return found
        return None


def inside(folder: str, name: str) -> str:
    return posixpath.normpath(posixpath.join(folder, name))


def is_under(path: str, folder: str) -> bool:
    return folder in (".", path) or path.startswith(f"{folder}/")
