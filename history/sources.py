"""Where history is read from: this project's journals, every project's, or exported files."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from ..core.errors import HoldsupError
from ..core.project import Project, state_home
from ..core.worktrees import Repository
from .journal import Journal
from .worktrees import recall_unnoted, worktrees

_EXPORTS = (".jsonl", ".json", ".parquet")


@dataclass(frozen=True)
class Sources:
    name: str  # for a title: "shop", "all projects"
    states: tuple[Path, ...] = ()  # state folders, whose journals are followed as they grow
    exports: tuple[Path, ...] = ()  # files that are read once
    every_project: bool = False
    shared: bool = False  # gathered from elsewhere, so one verdict may be there twice
    project: Project | None = None  # where we are; all worktrees of its repository are read

    @classmethod
    def of(cls, project: Project) -> "Sources":
        recall_unnoted(project)
        repository = Repository.of(project)
        states = (project.state if project.root == repository.main else repository.state,)
        return cls(repository.name, states, project=project)

    @classmethod
    def everywhere(cls) -> "Sources":
        return cls("all projects", every_project=True)

    @classmethod
    def at(cls, paths: Sequence[Path]) -> "Sources":
        """Exports, journals and `verify --json` files, and folders that hold any of them."""
        files = dict.fromkeys(_real(file) for path in paths for file in _files_at(path))
        return cls(
            paths[0].resolve().name if len(paths) == 1 else f"{len(paths)} sources",
            states=tuple(file.parent for file in files if _is_journal(file)),
            exports=tuple(file for file in files if not _is_journal(file)),
            shared=True,
        )

    def includes(self, path: Path) -> bool:
        journals = (Journal(state).path for state in self.current_states())
        return path.resolve() in {*self.exports, *(journal.resolve() for journal in journals)}

    def current_states(self) -> list[Path]:
        """The state folders as of now: a project or a worktree may begin while we watch."""
        if self.project:
            return list(_states_of(self.project, tuple(map(_names_in, self._listings))))
        if not self.every_project:
            return list(self.states)
        try:
            return sorted((state_home() / "projects").iterdir())
        except (FileNotFoundError, NotADirectoryError):
            return []

    @cached_property
    def _listings(self) -> tuple[Path, ...]:
        """The folders that gain an entry when a worktree is added."""
        repository = self.project and Repository.of(self.project)
        if not repository or not repository.shared:
            return ()
        return repository.shared / "worktrees", repository.folder


@lru_cache(maxsize=1)
def _states_of(project: Project, _listed: tuple[frozenset[str], ...]) -> tuple[Path, ...]:
    """`watch` asks twenty times a second, so the answer is kept while the listings are the same."""
    return tuple(each.project.state for each in worktrees(project))


def _names_in(folder: Path) -> frozenset[str]:
    try:
        return frozenset(entry.name for entry in folder.iterdir())
    except OSError:
        return frozenset()


def _real(file: Path) -> Path:
    return file.resolve() if file.is_file() else file  # a pipe's link leads nowhere


def _is_journal(file: Path) -> bool:
    return file == Journal(file.parent).path


def _files_at(path: Path) -> list[Path]:
    if not path.exists():
        raise HoldsupError(f"cannot read history from {path}: it does not exist. Check the path.")
    if path.suffix == ".csv":
        raise HoldsupError(f"{path} is CSV, which is for spreadsheets. Export as Parquet or JSONL.")
    if not path.is_dir():
        return [path]
    if files := list(_walk(path)):
        return files
    raise HoldsupError(
        f"{path} holds no .parquet, .jsonl or .json file. `holdsup export` writes them."
    )


def _walk(top: Path) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(top):
        subfolders.sort()
        if (journal := Journal(Path(folder)).path).is_file():
            subfolders.clear()  # copies of the user's project live in there
            yield journal
        else:
            yield from (Path(folder, name) for name in sorted(names) if name.endswith(_EXPORTS))
