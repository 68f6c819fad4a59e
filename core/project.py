"""A project's root, and the private folder that holds our state for it."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from .disk import is_full
from .hashes import path_key


def state_home() -> Path:
    if configured := os.environ.get("HOLDSUP_HOME"):
        return Path(configured).expanduser().absolute()
    import platformdirs

    return platformdirs.user_state_path("holdsup")


def make_private(folder: Path) -> Path:
    """Create a folder, and any missing parents, for this user alone."""
    if not folder.is_dir():
        make_private(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def write_private(path: Path, data: bytes) -> None:
    make_private(path.parent)
    replace_file(path, data, 0o600)


def replace_file(path: Path, data: bytes, mode: int, *, exactly: bool = False) -> None:
    """In one step, so that a reader or a crash never sees half of it. `exactly` beats the umask."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            file.write(data)
        if exactly:
            draft.chmod(mode)
        draft.replace(path)
    except OSError as error:
        error.filename = str(path)  # a failed write names no file
        raise
    finally:
        draft.unlink(missing_ok=True)


def _is_mark(path: Path) -> bool:
    """An agent's sandbox leaves an empty `.git` in each folder that it may write, such as /tmp."""
    return path.is_file() or (path / "HEAD").exists()


def _root_around(folder: Path) -> Path:
    too_wide = (Path.home(), Path("/"))
    upward = [folder, *(parent for parent in folder.parents if parent not in too_wide)]
    for mark in (".git", "holdsup.toml"):
        for candidate in upward:
            if _is_mark(candidate / mark):
                return candidate
    return folder


@dataclass(frozen=True)
class Project:
    root: Path
    state: Path  # may not exist yet; see `folder`

    @classmethod
    def at(cls, folder: Path) -> "Project":
        """The project around a folder: its git work tree, else the nearest config, else itself."""
        return cls.rooted_at(_root_around(folder.resolve()))

    @classmethod
    def rooted_at(cls, root: Path) -> "Project":
        """The root may be gone."""
        name = re.sub(r"[^A-Za-z0-9_.-]+", "-", root.name)[:40]
        return cls(root, state_home() / "projects" / f"{name}-{path_key(root)}")

    @property
    def name(self) -> str:
        return self.root.name

    @property
    def state_trouble(self) -> str | None:
        """A warning, where the state folder cannot be written or its disk is full."""
        with suppress(OSError):
            if not is_full(self.folder()) and os.access(self.state, os.W_OK):
                return None
        return (
            f"Warning: {self.state} is full or cannot be written, so this is not in the "
            "history. Set HOLDSUP_HOME to another folder."
        )

    def folder(self, *parts: str) -> Path:
        """A folder inside this project's state, created on first use."""
        return make_private(self.state.joinpath(*parts))
