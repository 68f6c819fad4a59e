"""The environment variables that a check is given."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path

from ..git import clean_environment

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
# All that an isolated check inherits: the locale, and where toolchains are.
_HARMLESS = frozenset(
    {
        "PATH",
        "LANG",
        "LANGUAGE",
        "LC_ALL",
        "LC_CTYPE",
        "TZ",
        "TERM",
        "CI",
        "NO_COLOR",
        "VIRTUAL_ENV",
        "CONDA_PREFIX",
        "PYTHONPATH",
        "PYTHONUNBUFFERED",
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD",
        "PYENV_ROOT",
        "PYENV_VERSION",
        "JAVA_HOME",
        "GOROOT",
        "RUSTUP_TOOLCHAIN",
    }
)


def for_check(
    root: Path, additions: Mapping[str, str], *, isolated: bool = False
) -> dict[str, str]:
    allowed = {
        name: value
        for name, value in clean_environment().items()
        if name not in _SECRETS and not name.startswith(_SECRET_PREFIXES)
    }
    if _is_ours_alone(allowed.get("VIRTUAL_ENV"), root):
        del allowed["VIRTUAL_ENV"]
    if isolated:
        allowed = {name: value for name, value in allowed.items() if name in _HARMLESS}
    # A caller that hands our own environment back must not undo the scrubbing of secrets.
    withheld = os.environ.keys() - clean_environment().keys() | _SECRETS
    return allowed | {
        name: value
        for name, value in additions.items()
        if value != os.environ.get(name)
        or not (name in withheld or name.startswith(_SECRET_PREFIXES))
    }


def _is_ours_alone(environment: str | None, root: Path) -> bool:
    if not environment:
        return False
    path = Path(environment).resolve()
    return path == Path(sys.prefix).resolve() and not path.is_relative_to(root)
