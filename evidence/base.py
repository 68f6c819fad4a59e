"""Choose the commit that a change is measured against."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..core.errors import HoldsupError
from ..core.records import Base, Json
from ..core.tables import as_table
from ..core.text import read_text
from .git import git, resolve_commit

_EVENT_LIMIT = 32 << 20
_GITLAB_BASES = ("CI_MERGE_REQUEST_DIFF_BASE_SHA", "CI_COMMIT_BEFORE_SHA")
_DEFAULT_BRANCHES = ("main", "master", "trunk")


class _Branch(NamedTuple):
    name: str
    refs: list[str]  # local and remote: either may be the one that is behind


def github_event() -> Json:
    """The event that started this GitHub Actions run; empty elsewhere."""
    path = os.environ.get("GITHUB_EVENT_PATH")
    try:
        return as_table(json.loads(read_text(path, "event file", _EVENT_LIMIT))) if path else {}
    except ValueError as error:
        raise HoldsupError(f"GITHUB_EVENT_PATH names {path}, which is not JSON: {error}.") from None


def require_commit(root: Path, ref: str, flag: str) -> str:
    if commit := resolve_commit(root, ref):
        return commit
    raise HoldsupError(
        f"{flag} {ref} names no commit in {root}. Check the spelling, or fetch it first."
    )


def choose_base(root: Path, given: str | None, from_commit: str | None) -> tuple[Base, list[str]]:
    """The first base that exists, without its digest yet, and a warning for each that should."""
    if given:
        commit = require_commit(root, given, "--base")
        return Base(f"{given} ({commit[:7]})", commit=commit), []
    warnings: list[str] = []
    if head := resolve_commit(root, "HEAD"):
        for description, commit in _candidates(root, head, from_commit, warnings):
            if commit:
                return Base(f"{description} ({commit[:7]})", commit=commit), warnings
    return Base("none, since there is no commit"), warnings


def _candidates(
    root: Path, head: str, from_commit: str | None, warnings: list[str]
) -> Iterator[tuple[str, str | None]]:
    if sha := _ci_base():
        commit = resolve_commit(root, sha)
        if commit:
            yield "the CI event's base", git(root, "merge-base", commit, head) or commit
        else:
            warnings.append(f"The CI event's base {sha[:7]} is not in this clone; fetch it.")
    if from_commit:
        yield f"the parent of {from_commit}", resolve_commit(root, f"{from_commit}^")
    default = _default_branch(root)
    branch = git(root, "symbolic-ref", "-q", "--short", "HEAD")
    if default and branch != default.name:
        yield f"the merge base with {default.name}", git(root, "merge-base", head, *default.refs)
    yield "the merge base with the upstream", git(root, "merge-base", head, "@{upstream}")
    yield "HEAD", head


def _ci_base() -> str | None:
    event = github_event() if Path(os.environ.get("GITHUB_EVENT_PATH", "")).is_file() else {}
    shas = (
        as_table(event, "pull_request", "base").get("sha"),
        as_table(event, "merge_group").get("base_sha"),
        event.get("before"),
        *map(os.environ.get, _GITLAB_BASES),
    )
    return next((str(sha) for sha in shas if sha and str(sha).strip("0")), None)


def _default_branch(root: Path) -> _Branch | None:
    listed = git(
        root, "for-each-ref", "--format=%(refname) %(symref)", "refs/heads", "refs/remotes"
    )
    refs = dict(line.split(" ", 1) for line in (listed or "").splitlines())
    named = refs.get("refs/remotes/origin/HEAD", "").removeprefix("refs/remotes/origin/")
    for name in filter(None, (named, *_DEFAULT_BRANCHES)):
        if found := [r for r in (f"refs/heads/{name}", f"refs/remotes/origin/{name}") if r in refs]:
            return _Branch(name, found)
    return None
