"""Whether a folder is ours to check, and whether `holdsup wrap` checks it already."""

import os
from pathlib import Path

from ..core.project import Project
from ..core.worktrees import worktrees_of

ATTEMPT = "attempt"  # in place of a session's id, where the gate judges the agent's work
# An agent there may have lost our variables. Its hooks would start one examiner after another.
EXAMINERS_MARK = ".git/holdsup-examiner"


def is_project(root: Path) -> bool:
    """An agent may be started anywhere, and a downloads folder is not to be copied and run."""
    marked = (root / ".git").exists() or (root / "holdsup.toml").exists()
    return marked and root != Path.home().resolve() and not (root / EXAMINERS_MARK).exists()


def wrapping_session(project: Project) -> str | None:
    session = Path(os.environ.get("HOLDSUP_SESSION", "")).name
    return session if (project.state / "sessions" / f"{session}.json").is_file() else None


def is_wrapped(root: Path) -> bool:
    """`wrap` follows its agent into every worktree of the repository."""
    return any(wrapping_session(Project.at(each)) for each in worktrees_of(root))
