"""A repository's branches, remotes and recent commits. Each is read once, when it is asked for."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from ..core.worktrees import BRANCHES, ask_git, git_folder
from .git import git, is_shallow

RECENT_SECONDS = 12 * 3600  # how far back a message may look, where no session says
RECENTLY = f"{RECENT_SECONDS}.seconds.ago"
_REMOTE = "refs/remotes/"


class GitState:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._holders: dict[str, list[str]] = {}

    def _lines(self, *args: str) -> list[str]:
        return (git(self._root, *args) or "").splitlines()

    @cached_property
    def is_shallow(self) -> bool:
        return is_shallow(self._root)

    @cached_property
    def _refs(self) -> dict[str, tuple[str, str]]:
        """For each, its commit and its upstream."""
        listed = self._lines("for-each-ref", "--format=%(refname) %(objectname) %(upstream)")
        rows = (line.split(" ") for line in listed)
        return {name: (commit, upstream) for name, commit, upstream in rows}

    def tip_of(self, branch: str) -> str | None:
        """Of a local branch."""
        return self._refs.get(BRANCHES + branch, (None,))[0]

    def upstream_of(self, branch: str) -> str:
        """The ref that it is set to follow, which may be gone. Empty where there is none."""
        return self._refs.get(BRANCHES + branch, ("", ""))[1]

    def has_ref(self, name: str) -> bool:
        """Whether a branch, here or on a remote, or a tag has this name or ends in it."""
        return any(ref.endswith(f"/{name}") for ref in self._refs)

    def tracking(self, branch: str) -> list[str]:
        """The remotes' branches of this name, as they were last seen."""
        remote = (ref.removeprefix(_REMOTE) for ref in self._refs if ref.startswith(_REMOTE))
        return [name for name in remote if name.partition("/")[2] == branch]

    def branches_with(self, commit: str) -> list[str]:
        return self._holding(commit, BRANCHES)

    def remote_branches_with(self, commit: str) -> list[str]:
        return [name for name in self._holding(commit, _REMOTE) if not name.endswith("/HEAD")]

    def _holding(self, commit: str, kind: str) -> list[str]:
        if commit not in self._holders:
            asked = ("for-each-ref", "--format=%(refname)", "--contains", commit, BRANCHES, _REMOTE)
            self._holders[commit] = self._lines(*asked)
        return [ref.removeprefix(kind) for ref in self._holders[commit] if ref.startswith(kind)]

    @cached_property
    def has_remote(self) -> bool:
        return bool(self._lines("remote"))

    @cached_property
    def tracks_every_push(self) -> bool:
        """Not so in a clone of a single branch."""
        specs = self._lines("config", "--get-regexp", r"^remote\..*\.fetch$")
        return bool(specs) and all("refs/heads/*:refs/remotes/" in spec for spec in specs)

    @cached_property
    def moves_of_head(self) -> list[str]:
        """In git's words, as in "commit: Round once"."""
        return self._lines("log", "--walk-reflogs", "--format=%gs", "HEAD", "--")

    @property
    def has_seen_work(self) -> bool:
        """False in a fresh clone, which lacks rewritten commits and others' local branches."""
        return any(move.startswith("commit") for move in self.moves_of_head)

    @cached_property
    def recent_commits(self) -> set[str]:
        """On any branch. The first commit of all is not among them."""
        since = f"--since={RECENTLY}"
        return set(
            self._lines("rev-list", "--exclude=refs/stash", "--all", "--min-parents=1", since)
        )

    def time_of(self, commit: str) -> int | None:
        shown = self._lines("show", "-s", "--no-show-signature", "--format=%ct", commit)
        return int(shown[0]) if shown else None

    def commits_since(self, old: str) -> list[str]:
        """Those on any branch that are not in `old`, and are no older than it."""
        refs = ("--exclude=refs/stash", "--exclude=refs/remotes/*", "--all")
        return self._lines("rev-list", *refs, f"--max-age={self.time_of(old) or 0}", f"^{old}")

    def look_up(self, hashes: Iterable[str]) -> dict[str, tuple[str, str]]:
        """For each, the object's full name and its type, or else "missing" or "ambiguous"."""
        asked = list(dict.fromkeys(hashes))
        lines = "".join(f"{each}\n" for each in asked)
        folder = git_folder(self._root) or self._root
        answers = ask_git(folder, "cat-file", "--batch-check", stdin=lines).splitlines()
        rows = (answer.split() for answer in answers)
        return {each: (row[0], row[1]) for each, row in zip(asked, rows, strict=False)}
