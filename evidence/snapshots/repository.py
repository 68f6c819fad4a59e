"""Questions to one of the user's repositories, in bytes, that leave no trace in it."""

from pathlib import Path

from ...core.worktrees import shared_git_folder
from ..git import clean_environment
from .store import run_git

_QUIETLY = (
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
    "core.splitIndex=false",
    "protocol.allow=never",  # a partial clone would fetch what it lacks
)


def ask(folder: Path, *args: str, index: Path | None = None, stdin: bytes = b"") -> bytes:
    """Run git in the repository whose root is `folder`, never in one around it."""
    env = clean_environment() | {
        "GIT_CEILING_DIRECTORIES": str(folder.parent),
        "GIT_NO_REPLACE_OBJECTS": "1",
        "GIT_OPTIONAL_LOCKS": "0",
    }
    if index:
        env["GIT_INDEX_FILE"] = str(index)
    settings = [word for setting in _QUIETLY for word in ("-c", setting)]
    return run_git([*settings, *args], folder, env, stdin)


def is_repository(folder: Path) -> bool:
    """False also for an empty `.git`, and for a link to a repository that has gone."""
    marker = folder / ".git"
    try:
        if marker.is_file():
            marker = folder / marker.read_text().removeprefix("gitdir:").strip()
        return (marker / "HEAD").exists()
    except (OSError, ValueError):
        return False


def is_worktree_of(inner: Path, outer: Path) -> bool:
    """Agents keep further checkouts of a repository inside it. They are not its source."""
    shared = shared_git_folder(inner)
    return shared is not None and shared == shared_git_folder(outer)
