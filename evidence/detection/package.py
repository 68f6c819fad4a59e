"""A folder with a manifest, as each ecosystem's detector sees it."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ...core.records import CheckKind, Json
from ..checks import Check, When
from ..source import Source, inside, is_under


@dataclass
class Offer:
    checks: list[Check] = field(default_factory=list[Check])
    covers_nested: bool = False  # its commands also run the packages below it

    def add(self, kind: CheckKind, name: str, command: str, when: When | None = None) -> "Offer":
        usual = "always" if kind is CheckKind.TESTS else "claimed"
        self.checks.append(Check(name, command, kind, when=when or usual))
        return self


@dataclass
class Package:
    source: Source
    root: Path
    folder: str
    all_folders: Collection[str]

    @cached_property
    def files(self) -> list[str]:
        """Its paths, from its own folder, without those of packages nested in it."""
        start = "" if self.folder == "." else f"{self.folder}/"
        nested = tuple(
            f"{other}/"
            for other in self.all_folders
            if other != self.folder and is_under(other, self.folder)
        )
        paths = (p for p in self.source.paths if p.startswith(start) and not p.startswith(nested))
        return sorted(path.removeprefix(start) for path in paths)

    def has(self, *names: str) -> bool:
        return any(inside(self.folder, name) in self.source for name in names)

    def has_above(self, name: str) -> bool:
        """Whether it, or a workspace around it, has this file."""
        folders = (Path(self.folder), *Path(self.folder).parents)
        return any(inside(str(folder), name) in self.source for folder in folders)

    def text(self, *names: str) -> str:
        return "\n".join(self.source.text(inside(self.folder, n)) for n in names if self.has(n))

    def table(self, name: str) -> Json:
        return self.source.table(inside(self.folder, name)) if self.has(name) else {}
