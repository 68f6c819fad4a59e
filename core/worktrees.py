"""A repository is one project, though each of its worktrees has a state folder of its own.

Git's own files are read, which is far quicker than starting git.
"""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from .project import Project, state_home, write_private
from .tables import json_table

_NOTE, _NOTE_FORMAT = "worktree.json", 1
BRANCHES = "refs/heads/"
# With refs in a reftable, the file HEAD only marks the folder as a repository.
_IN_REFTABLE = "refs/heads/.invalid"


@dataclass(frozen=True)
class Note:
    """Whose a state folder is. Git forgets a removed worktree, whose history must stay."""

    root: Path
    repository: str  # its key
    project: str  # its name
    is_main: bool


@dataclass(frozen=True)
class Repository:
    name: str  # the main checkout's, which verdicts have as their `project`
    main: Path | None  # None for a bare repository
    shared: Path | None  # its git folder; None for a project without git
    key: str  # the same from every worktree

    @classmethod
    def of(cls, project: Project) -> "Repository":
        shared = shared_git_folder(project.root)
        if shared is None:
            return cls(project.name, project.root, None, project.state.name)
        # A git folder is `shop.git`, or is hidden as `shop/.git` or `shop/.bare`.
        named = shared.parent if shared.name.startswith(".") else shared
        key = Project.rooted_at(named).state.name
        main = main_checkout(project.root) or _noted_main(key, shared)
        return cls(main.name if main else named.name.removesuffix(".git"), main, shared, key)

    @property
    def state(self) -> Path:
        """The main checkout's state folder, which also holds what all worktrees share."""
        return Project.rooted_at(self.main).state if self.main else _projects() / self.key

    @property
    def folder(self) -> Path:
        """It has an empty file named after each worktree's state folder."""
        return _index(self.key)

    def notes(self) -> list[Note]:
        return _notes_of(self.key)

    def remember(self, worktree: Project) -> None:
        """Without its note only a removed worktree is missed, so a failure to write may pass."""
        note = Note(worktree.root, self.key, self.name, worktree.root == self.main)
        if note_on(worktree.state) == note:
            return
        stored = {"format": _NOTE_FORMAT, **vars(note), "root": str(note.root)}
        with suppress(OSError):
            write_private(worktree.state / _NOTE, json.dumps(stored).encode())
            if self.shared and worktree.root != self.shared.parent:
                write_private(self.folder / worktree.state.name, b"")


def remember(project: Project) -> None:
    """For whoever writes to a journal."""
    Repository.of(project).remember(project)


def note_on(state: Path) -> Note | None:
    try:
        stored = json_table((state / _NOTE).read_bytes())
    except OSError:
        return None
    match stored:
        case {"root": str(root), "repository": str(key), "project": str(name), "is_main": bool()}:
            return Note(Path(root), key, name, stored["is_main"])
        case _:
            return None


def git_folder(root: Path) -> Path | None:
    """The one that holds this worktree's HEAD. None also where git has forgotten the worktree."""
    folder = root / ".git"
    if (named := _line_in(folder)).startswith("gitdir: "):
        folder = _resolved(root / named.removeprefix("gitdir: "))
    return folder if _line_in(folder / "HEAD") else None


def shared_git_folder(root: Path) -> Path | None:
    """The one that all worktrees of the repository have in common."""
    own = git_folder(root)
    return own and _resolved(own / _line_in(own / "commondir"))


def is_linked(root: Path) -> bool:
    """Whether `git worktree add` made it."""
    own = git_folder(root)
    return bool(own and _line_in(own / "commondir"))


def branch_of(root: Path) -> str | None:
    """None where HEAD is detached, or there is no repository."""
    if not (own := git_folder(root)):
        return None
    ref = _line_in(own / "HEAD").removeprefix("ref: ")
    if ref == _IN_REFTABLE:
        ref = ask_git(own, "symbolic-ref", "--quiet", "HEAD")
    return ref.removeprefix(BRANCHES) if ref.startswith(BRANCHES) else None


def main_checkout(root: Path) -> Path | None:
    """None for a bare repository, and where git does not know: with `--separate-git-dir`."""
    shared = shared_git_folder(root)
    if shared is None or not is_linked(root):
        return root
    settings = _settings(shared)
    if settings.get("bare") == "true":
        return None
    main = _resolved(shared / settings.get("worktree", ".."))  # a submodule has this setting
    return main if shared_git_folder(main) == shared else None


def linked_roots(shared: Path) -> list[Path]:
    """Those that git lists, though their folders may have been deleted."""
    marks = (link.parent / _line_in(link) for link in sorted(shared.glob("worktrees/*/gitdir")))
    return [_resolved(mark.parent) for mark in marks if mark.name == ".git"]


def worktrees_of(root: Path) -> list[Path]:
    """Those that exist, with the main checkout first. A folder without git is its own only one."""
    shared = shared_git_folder(root)
    if shared is None:
        return [root]
    linked = [each for each in linked_roots(shared) if shared_git_folder(each) == shared]
    return [each for each in dict.fromkeys([main_checkout(root), *linked, root]) if each]


def ask_git(folder: Path, *args: str, stdin: str = "") -> str:
    """What git's files do not tell. `folder` is a git folder. Empty where git has no answer."""
    import subprocess

    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    # A partial clone would fetch what it lacks.
    command = ["git", f"--git-dir={folder}", "-c", "protocol.allow=never", *args]
    with suppress(OSError):
        done = subprocess.run(command, env=env, input=os.fsencode(stdin), capture_output=True)
        return os.fsdecode(done.stdout).rstrip("\n")
    return ""


def _projects() -> Path:
    return state_home() / "projects"


def _index(key: str) -> Path:
    return state_home() / "repositories" / key


def _notes_of(key: str) -> list[Note]:
    """Where one path has held worktrees of two repositories, the later has its state folder."""
    with suppress(OSError):
        notes = (note_on(_projects() / mark.name) for mark in sorted(_index(key).iterdir()))
        return [note for note in notes if note and note.repository == key]
    return []


def _noted_main(key: str, shared: Path) -> Path | None:
    mains = (note.root for note in _notes_of(key) if note.is_main)
    return next((root for root in mains if shared_git_folder(root) == shared), None)


def _settings(shared: Path) -> dict[str, str]:
    """Those of the section `core`, as git itself writes them."""
    found: dict[str, str] = {}
    for name in ("config", "config.worktree"):
        section = ""
        for line in map(str.strip, _line_in(shared / name).splitlines()):
            if line.startswith("["):
                section = line
            elif section == "[core]":
                key, _, value = line.partition("=")
                found[key.strip()] = value.strip().strip('"')
    return found


def _resolved(path: Path) -> Path:
    return Path(os.path.realpath(path))  # `Path.resolve` raises on a loop of links


def _line_in(path: Path) -> str:
    with suppress(OSError):
        return os.fsdecode(path.read_bytes()).rstrip("\r\n").replace("\0", "")
    return ""
