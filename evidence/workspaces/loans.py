"""The environments that a linked worktree lacks, and whether the main checkout's will do."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...core.text import decode
from ...core.worktrees import is_linked
from ..git import git
from ..languages.environments import environments
from ..languages.lending import Lending, has_its_own, lender_of, lock_files_in, on_loan
from .main_checkout import only_in_main


@dataclass(frozen=True)
class Lack:
    """A package of the worktree that has no environment."""

    lending: Lending
    folder: Path  # from the root
    remedy: str  # what to run
    offered: Path | None = None  # the main checkout's environment
    objection: str | None = None  # why that will not do
    agreed: str = ""  # what is the same in both

    @property
    def is_lent(self) -> bool:
        return self.offered is not None and self.objection is None

    @property
    def path(self) -> str:
        """Where a copy has the environment."""
        names = self.lending.names
        if self.offered and self.offered.name in names:
            return str(self.folder / self.offered.name)
        return str(self.folder / names[0])


def lacks_of(root: Path) -> list[Lack]:
    """None for a main checkout. The live files count, as they do for all that is not source."""
    if not is_linked(root):
        return []
    files = _files_of(root)
    lendings = (each.lending for each in environments() if each.lending)
    return [lack for lending in lendings for lack in _Packages(lending, root, files).lacks()]


def version_files(root: Path, loans: Sequence[Lack]) -> list[str]:
    """Those that come with these environments. Other generated code may be of another source."""
    names = {name for each in loans for name in each.lending.version_files}
    return [path for path in only_in_main(root) if Path(path).name in names] if names else []


class _Packages:
    """Those of one language."""

    def __init__(self, lending: Lending, root: Path, files: list[str]) -> None:
        self._lending = lending
        self._root = root
        self._main = lender_of(root)
        self._manifest = re.compile(rf"(?:^|/)(?:{lending.manifests})$")
        self._manifests = list(filter(self._manifest.search, files))
        self._differences: dict[Path, tuple[str | None, str]] = {}

    def lacks(self) -> Iterator[Lack]:
        lending = self._lending
        packages = {Path(self._manifest.sub("", path)) for path in self._manifests}
        folders = sorted({Path(), *packages})
        offers = {each: on_loan(lending, self._root, self._main, each) for each in folders}
        for folder, offered in offers.items():
            home = self._workspace_of(folder, offers)
            if offered and self._main:
                objection, agreed = self._compared(home, self._main)
                if package := lending.copied_package(offered, self._main / folder, self._main):
                    objection = (
                        objection
                        or f"the main checkout's environment would load that checkout's {package}"
                    )
                yield Lack(lending, folder, self._remedy(home), offered, objection, agreed)
            elif folder in packages and not has_its_own(lending, self._root, self._main, folder):
                yield Lack(lending, folder, self._remedy(home))

    def _workspace_of(self, folder: Path, offers: dict[Path, Path | None]) -> Path:
        """The folder whose lock file covers this one; else the outermost with an environment."""
        upward = [folder, *folder.parents]
        locked = [each for each in upward if lock_files_in(self._lending, self._root / each)]
        installed = [each for each in reversed(upward) if offers.get(each)]
        return [*locked, *installed, folder][0]

    def _remedy(self, home: Path) -> str:
        lending, folder = self._lending, self._root / home
        commands = [lending.installers[name] for name in lock_files_in(lending, folder)]
        command = commands[0] if commands else lending.installer_without_lock(folder)
        return f"run `{command}` in {'the worktree' if home == Path() else home}"

    def _compared(self, home: Path, main: Path) -> tuple[str | None, str]:
        """An objection, or else what agrees."""
        if home not in self._differences:
            self._differences[home] = self._compare(home, main)
        return self._differences[home]

    def _compare(self, home: Path, main: Path) -> tuple[str | None, str]:
        ours, theirs = (lock_files_in(self._lending, top / home) for top in (self._root, main))
        if locks := [home / name for name in ours if name in theirs]:
            for lock in locks:
                if _text(self._root / lock) != _text(main / lock):
                    return f"its {lock} differs from the main checkout's", ""
            return None, f"{locks[0]} is the same in both"
        for path in map(Path, self._manifests):
            if path.is_relative_to(home) and self._asked(self._root, path) != self._asked(
                main, path
            ):
                return f"its {path} asks for other packages than the main checkout's", ""
        return None, "both ask for the same packages"

    def _asked(self, top: Path, manifest: Path) -> set[str]:
        return self._lending.declared(manifest.name, _text(top / manifest))


def _files_of(root: Path) -> list[str]:
    return (git(root, "ls-files", "-zco", "--exclude-standard") or "").split("\0")


def _text(path: Path) -> str:
    """The same, whichever line ends git or an editor gave it."""
    if not path.is_file() or not os.access(path, os.R_OK):
        return ""
    return decode(path.read_bytes()).replace("\r\n", "\n")
