"""The variables that an examiner gets: the user's, but for those that lead to the work."""

import os
import re
from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase
from pathlib import Path

from ...evidence.workspaces.environment import without_secrets
from .. import agents
from ..agents.examiner import Room
from ..projects import ATTEMPT
from ..tap.routes import untapped

# What git, CI and the shell say of the change, of its message, or of where they are.
_WITHHELD = (
    "GIT_*", "GITHUB_*", "RUNNER_*", "INPUT_*", "CI_*", "GITLAB_*", "BUILDKITE_*", "CIRCLE_*",
    "PRE_COMMIT*", "DIRENV_*", "OLDPWD", "_",
)  # fmt: skip
_ALWAYS_KEPT = ("PATH", "HOME")
_BEFORE_A_PATH = r"(?:(?<![\w.-])|(?<=-[A-Za-z]))"  # a flag such as -I may touch it


def variables_for(room: Room, kept: Collection[str]) -> dict[str, str]:
    """`kept` are passed on even where they name a place that is off limits."""
    withheld = list[str](_WITHHELD)
    for agent in agents.load_all():
        withheld += (*agent.session_variables, *agent.editor_variables)
    variables: dict[str, str] = {}
    for name, value in untapped(without_secrets(), os.environ).items():
        if name in (*_ALWAYS_KEPT, *kept):
            variables[name] = value
        elif not any(fnmatchcase(name, pattern) for pattern in withheld):
            left = _without_places(value, room.off_limits)
            if left is not None:
                variables[name] = left
    return variables | {
        "PWD": str(room.checkout),
        "HOLDSUP_EXAM": str(room.exam),
        # Our hooks keep quiet for this value, and whatever else runs holdsup has its own history.
        "HOLDSUP_SESSION": ATTEMPT,
        "HOLDSUP_HOME": str(room.private / "state"),
    }


def _without_places(value: str, places: Collection[Path]) -> str | None:
    """A list of paths keeps its others. Any other value that names such a place is dropped."""
    parts = value.split(os.pathsep)
    others = [part for part in parts if not _names_one_of(part, places)]
    if others == parts:
        return value
    is_a_list = others and all(part.startswith("/") for part in parts)
    return os.pathsep.join(others) if is_a_list else None


def _names_one_of(text: str, places: Iterable[Path]) -> bool:
    real = os.path.realpath(text) if text.startswith("/") else ""
    patterns = (rf"{_BEFORE_A_PATH}{re.escape(str(place))}(?![\w.-])" for place in places)
    return any(re.search(pattern, f"{text}\n{real}") for pattern in patterns)
