"""The environment variables that a check is given."""

import os
from collections.abc import Mapping
from pathlib import Path

from ..aliases import Aliases
from ..git import clean_environment
from ..languages.environments import environments
from ..snapshots.copies_folder import is_plain

_SECRET_PREFIXES = ("HOLDSUP_", "ACTIONS_")
_SECRETS = frozenset(
    {
        "GITHUB_TOKEN",
        "GH_TOKEN",
        "GH_ENTERPRISE_TOKEN",
        "GITHUB_ENTERPRISE_TOKEN",
        "GITLAB_TOKEN",
        "CI_JOB_TOKEN",
        "CI_JOB_JWT",
        "CI_JOB_JWT_V2",
        "CI_REGISTRY_PASSWORD",  # these three hold the job token too
        "CI_DEPENDENCY_PROXY_PASSWORD",
        "CI_REPOSITORY_URL",
    }
)
# An isolated check inherits only these, and the variables of toolchains.
_BASICS = ("PATH", "LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "TZ", "TERM", "CI", "NO_COLOR")


def for_check(
    root: Path, additions: Mapping[str, str], *, isolated: bool = False
) -> dict[str, str]:
    variables = _inherited(root)
    if isolated:
        allowed = _allowed_in_isolation()
        variables = {name: value for name, value in variables.items() if name in allowed}
    # A caller that hands our own environment back must not undo the scrubbing.
    scrubbed = os.environ.keys() - without_secrets().keys()
    for name, value in additions.items():
        if name not in scrubbed or value != os.environ[name]:
            variables[name] = value
    return variables


def with_real_paths(root: Path, variables: Mapping[str, str]) -> dict[str, str]:
    """A check runs under the project's real path, and tools compare other paths with it as text."""
    aliases = Aliases([str(root)])

    def turned(part: str) -> str:
        real = aliases.replaced(part)
        if real == part or os.pathsep in real:
            return part
        # Among other words, a path with a space would need quotes that we cannot know.
        is_one_path = part.startswith("/") and (" " not in part or os.path.lexists(part))
        return real if is_one_path or is_plain(root) else part

    return {
        name: os.pathsep.join(map(turned, value.split(os.pathsep)))
        for name, value in variables.items()
    }


def _inherited(root: Path) -> dict[str, str]:
    variables = without_secrets()
    for environment in environments():
        for name in environment.toolchain.withheld(root, variables):
            del variables[name]
    return variables


def without_secrets() -> dict[str, str]:
    return {name: value for name, value in clean_environment().items() if not _is_secret(name)}


def _is_secret(name: str) -> bool:
    return name in _SECRETS or name.startswith(_SECRET_PREFIXES)


def _allowed_in_isolation() -> set[str]:
    names: set[str] = set(_BASICS)
    for environment in environments():
        names.update(environment.toolchain.locations, environment.toolchain.settings)
    return names
