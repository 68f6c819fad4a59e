"""Read-only questions to the user's repository."""

import os
import subprocess
from pathlib import Path

from ..core.errors import HoldsupError

# Git sets these for its hooks. Inherited, they point every git command at that one repository.
_REPOSITORY_VARIABLES = (
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_DIR",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_WORK_TREE",
)


def clean_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}


def git(folder: Path, *args: str) -> str | None:
    """What git prints, without the last newline, or None where it fails."""
    try:
        done = subprocess.run(
            ["git", "--no-optional-locks", *args],
            cwd=folder,
            env=clean_environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
    except FileNotFoundError:
        raise HoldsupError("git is not on PATH. Install it and try again.") from None
    return os.fsdecode(done.stdout).removesuffix("\n") if done.returncode == 0 else None


def ignored_in(root: Path) -> list[str]:
    """Files, and the tops of folders, which end in a slash."""
    listed = git(root, "ls-files", "-zoi", "--exclude-standard", "--directory") or ""
    return listed.split("\0")[:-1]


def uncommitted_in(root: Path) -> list[str]:
    """The files that `git status` lists."""
    rows = git(root, "status", "--porcelain", "-z", "--no-renames", "-uall") or ""
    return [row[3:] for row in rows.split("\0")[:-1]]


def resolve_commit(folder: Path, ref: str) -> str | None:
    return git(folder, "rev-parse", "-q", "--verify", "--end-of-options", f"{ref}^{{commit}}")


def is_shallow(root: Path) -> bool:
    return git(root, "rev-parse", "--is-shallow-repository") == "true"
