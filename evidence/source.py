"""One state of a project's files, read without caring where it is kept."""

import json
import posixpath
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path

from ..core.groups import grouped
from ..core.records import Json
from ..core.tables import as_table
from ..core.text import decode
from .snapshots import Snapshots


class Source:
    def __init__(self, snapshots: Snapshots, digest: str) -> None:
        self.snapshots = snapshots
        self.digest = digest
        self.views: dict[type, object] = {}  # what has been worked out from it, by its class
        self._texts: dict[str, str] = {}
        self._tables: dict[str, Json] = {}

    @cached_property
    def paths(self) -> frozenset[str]:
        return frozenset(self.snapshots.paths(self.digest))

    def __contains__(self, path: str) -> bool:
        return path in self.paths

    def holds(self, path: str) -> bool:
        """Whether it has this file or folder."""
        return path in self or self.has_folder(path)

    def has_folder(self, path: str) -> bool:
        return path == "." or path in self._folders

    @cached_property
    def _folders(self) -> frozenset[str]:
        innermost = {path.rpartition("/")[0] for path in self.paths}
        return frozenset(innermost.union(*map(folders_above, innermost)) - {""})

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        return grouped(sorted(self.paths), posixpath.basename)

    @cached_property
    def by_folder(self) -> dict[str, list[str]]:
        """The files that lie right in each folder. The root is ""."""
        return grouped(sorted(self.paths), posixpath.dirname)

    def text(self, path: str) -> str:
        """A file's text; empty where there is no such file."""
        if path not in self._texts and path in self.paths:
            self._texts[path] = decode(self.snapshots.read(self.digest, path) or b"")
        return self._texts.get(path, "")

    def remember(self, texts: Mapping[str, str]) -> None:
        """Take texts that were read in bulk."""
        self._texts.update(texts)

    def unread(self, paths: Iterable[str]) -> list[str]:
        return [path for path in paths if path not in self._texts]

    def table(self, path: str) -> Json:
        """A TOML, JSON or YAML file's content; empty where it is missing or malformed.

        Every caller gets the same table, so none may change it.
        """
        if path not in self._tables:
            self._tables[path] = _table_in(self.text(path), path)
        return self._tables[path]

    def nearest(self, manifest: str, path: str) -> str | None:
        """The manifest of the package that holds a file."""
        for folder in folders_above(path):
            candidate = inside(folder, manifest)
            if candidate in self:
                return candidate
        return None


def folder_of(path: str) -> str:
    """The root is "."."""
    return posixpath.dirname(path) or "."


def folders_above(path: str) -> Iterator[str]:
    """From a file's own folder to the root, which is ""."""
    while path:
        path = posixpath.dirname(path)
        yield path


def is_json(path: str) -> bool:
    return path.endswith((".json", ".jsonc"))


def toml_at(file: Path) -> Json:
    """For a file outside any source. Empty where it is missing or malformed."""
    try:
        return tomllib.loads(decode(file.read_bytes()))
    except (OSError, ValueError):
        return {}


def _table_in(text: str, path: str) -> Json:
    parse = _load_json if is_json(path) else tomllib.loads
    if path.endswith((".yml", ".yaml")):
        parse = _load_yaml
    try:
        return as_table(parse(text))
    except ValueError:
        return {}


def _load_json(text: str) -> object:
    """Many tools allow comments and trailing commas in their settings."""
    for extra in (r"//.*|/\*[\s\S]*?(?:\*/|\Z)", r",(?=\s*+[\]}])"):
        text = re.sub(rf'("(?>\\.|[^"\\])*+"?)|{extra}', r"\1", text)
    return json.loads(text)


def _load_yaml(text: str) -> object:
    """Every scalar stays text, so `on` is no boolean, and a tag builds no object."""
    import yaml

    # The fast one is missing where PyYAML was built from source without libyaml.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        return yaml.load(text, loader)
    except (yaml.YAMLError, RecursionError):
        return None


def inside(folder: str, name: str) -> str:
    return posixpath.normpath(posixpath.join(folder, name))


def is_outside(path: str) -> bool:
    """Whether a path that `inside` gave leads out of the project."""
    return path == ".." or path.startswith(("/", "../"))


def is_under(path: str, folder: str) -> bool:
    return folder in (".", path) or path.startswith(f"{folder}/")
