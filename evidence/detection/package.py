"""A folder with a manifest, as each runner sees it when it detects its checks."""

import re
import shutil
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ...core.records import CheckKind, Json
from ..checks import Check, When
from ..checks.environment import project_environment
from ..source import Source, inside, is_under

NOT_A_PACKAGE = re.compile(
    r"(?:^|/)(?:\.[^/]+|vendor|third[_-]party|examples?|docs?|templates?|test[_-]?data|fixtures?"
    r"|__fixtures__|tests?|benchmarks?)/"
)


@dataclass
class Package:
    source: Source
    root: Path
    folder: str
    all_folders: Collection[str]
    is_clean: bool = False  # its checks get what it declares, whatever is installed
    ecosystem: str = ""  # of the runner whose turn it is
    checks: dict[str, list[Check]] = field(default_factory=dict[str, list[Check]])  # by ecosystem
    covering: set[str] = field(default_factory=set[str])  # see cover_nested

    def add(self, kind: CheckKind, name: str, command: str, when: When | None = None) -> None:
        """Give it a check. Unless `when` is given, only tests run without being claimed."""
        if when is None:
            when = "always" if kind is CheckKind.TESTS else "claimed"
        self.checks.setdefault(self.ecosystem, []).append(Check(name, command, kind, when=when))

    def cover_nested(self) -> None:
        """Say that this ecosystem's commands also run the packages below this one."""
        self.covering.add(self.ecosystem)

    def has_check(self, kind: CheckKind) -> bool:
        """Whether an earlier runner of the same ecosystem gave it a check of this kind."""
        return any(check.kind is kind for check in self.checks.get(self.ecosystem, ()))

    @property
    def all_checks(self) -> list[Check]:
        """Of every ecosystem so far. Those of one ecosystem are in the order of their kinds."""
        return [
            check
            for checks in self.checks.values()
            for kind in CheckKind
            for check in checks
            if check.kind is kind
        ]

    @cached_property
    def files(self) -> list[str]:
        """Its paths, from its own folder, without those of packages nested in it."""
        start = "" if self.folder == "." else f"{self.folder}/"
        nested = tuple(f"{folder}/" for folder in self.nested_folders)
        paths = (p for p in self.source.paths if p.startswith(start) and not p.startswith(nested))
        return sorted(path.removeprefix(start) for path in paths)

    @property
    def nested_folders(self) -> list[str]:
        others = (folder for folder in self.all_folders if folder != self.folder)
        return [folder for folder in others if is_under(folder, self.folder)]

    def at(self, folder: str) -> "Package":
        """Another package of the same project, with no checks."""
        return Package(self.source, self.root, folder, self.all_folders, self.is_clean)

    def has(self, *names: str) -> bool:
        return any(inside(self.folder, name) in self.source for name in names)

    def has_match(self, pattern: str) -> bool:
        """Whether one of its files has a path that matches as a whole."""
        return any(map(re.compile(pattern).fullmatch, self.files))

    def has_above(self, name: str) -> bool:
        """Whether it, or a workspace around it, has this file."""
        folders = (Path(self.folder), *Path(self.folder).parents)
        return any(inside(str(folder), name) in self.source for folder in folders)

    def text(self, *names: str) -> str:
        return "\n".join(self.source.text(inside(self.folder, n)) for n in names if self.has(n))

    def table(self, name: str) -> Json:
        return self.source.table(inside(self.folder, name)) if self.has(name) else {}

    def program(self, name: str) -> Path | None:
        """Where a check that runs in this package would find a program."""
        found = shutil.which(name, path=self._path)
        return Path(found) if found else None

    @cached_property
    def _path(self) -> str:
        return project_environment(self.root, self.folder)["PATH"]
