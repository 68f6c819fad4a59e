"""Keep the files of `install --local` out of git, with lines in `.git/info/exclude`."""

import re
from collections.abc import Iterable
from pathlib import Path

from ...core.worktrees import shared_git_folder, worktrees_of
from ...evidence.git import git
from .changes import Rewrite, read
from .entries import MARK

_MADE = f"# {MARK}, as was the file."
_FOUND = f"# {MARK}."


class Exclusions:
    """One list serves all worktrees of a repository."""

    def __init__(self, root: Path) -> None:
        shared = shared_git_folder(root)
        self._path = shared and shared / "info" / "exclude"
        self._worktrees = worktrees_of(root) if shared else []

    def is_shared(self, path: Path) -> bool:
        """Git tracks it, or a `!` line in a .gitignore, which outranks our list, asks it to."""
        is_tracked = self._ask(path, "--literal-pathspecs", "ls-files")
        return bool(is_tracked or re.search(r":\d+:!", self._ask(path, "check-ignore", "-v")))

    def is_ignored(self, path: Path) -> bool:
        return bool(self._ask(path, "check-ignore"))

    def lists(self, path: Path) -> bool:
        """Whether it is a line of ours that hides this file."""
        line = self._line_for(path)
        return bool(self._path and line and _ours(line).search(read(self._path)))

    def adding(self, paths: Iterable[Path]) -> list[Rewrite]:
        if self._path is None:
            return []
        old = new = read(self._path)
        for path in paths:
            line = self._line_for(path)
            if line and not self.is_ignored(path) and not _ours(line).search(new):
                gap = "\n" if new and not new.endswith("\n") else ""
                new += f"{gap}{_FOUND if path.exists() else _MADE}\n{line}\n"
        return [Rewrite(self._path, old, new)]

    def removing(self, paths: Iterable[Path], staying: Iterable[Path]) -> list[Rewrite]:
        """A file that we made and that stays has got settings of the user's, and stays private."""
        if self._path is None:
            return []
        old = new = read(self._path)
        for line in filter(None, map(self._line_for, staying)):
            new = new.replace(f"{_MADE}\n{line}\n", f"{line}\n")
        for line in filter(None, map(self._line_for, paths)):
            new = _ours(line).sub("", new)
        return [Rewrite(self._path, old, new)]

    def _ask(self, path: Path, *question: str) -> str:
        place = self._place_of(path)
        return (place and git(place[0], *question, "--", place[1])) or ""

    def _line_for(self, path: Path) -> str | None:
        place = self._place_of(path)
        return place and "/" + re.sub(r"[\\*?\[]", r"\\\g<0>", place[1])

    def _place_of(self, path: Path) -> tuple[Path, str] | None:
        """The innermost worktree that holds the file behind any links, and its name there."""
        real = path.resolve()
        root = next((folder for folder in real.parents if folder in self._worktrees), None)
        return root and (root, real.relative_to(root).as_posix())


def _ours(line: str) -> re.Pattern[str]:
    return re.compile(rf"(?m)^# {MARK}.*\n{re.escape(line)}\r?\n")
