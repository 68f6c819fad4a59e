"""Choose the commit that a change is measured against."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..core.errors import HoldsupError
from ..core.records import Base
from .ci import Job, current_job, is_in_ci
from .git import git, is_shallow, resolve_commit

_DEFAULT_BRANCHES = ("main", "master", "trunk")


class Chosen(NamedTuple):
    base: Base  # without its digest yet
    doubts: tuple[str, ...] = ()  # the clone lacks the base: which, and how to get it


class _Branch(NamedTuple):
    name: str
    refs: list[str]  # local and remote: either may be the one that is behind


def require_commit(root: Path, ref: str, flag: str) -> str:
    if commit := resolve_commit(root, ref):
        return commit
    raise HoldsupError(
        f"{flag} {ref} names no commit in {root}. Check the spelling, or fetch it first."
    )


def choose_base(root: Path, given: str | None, from_commit: str | None) -> Chosen:
    """No other commit stands in for one that the clone lacks: it would hide part of the change."""
    if given:
        return _found(given, require_commit(root, given, "--base"))
    head = resolve_commit(root, "HEAD")
    if not head:
        return Chosen(Base("none, since there is no commit"))
    job = current_job()
    if job and (chosen := _of_job(root, head, job)):
        return chosen
    if from_commit and (parents := _parents(root, from_commit)):
        description = f"the parent of {from_commit}"
        if resolve_commit(root, parents[0]):
            return _found(description, parents[0])
        return _lacking(root, f"{description} ({parents[0][:7]})", parents[0], job)
    return next(_found(name, commit) for name, commit in _candidates(root, head) if commit)


def note_on_no_change(root: Path, base: Base) -> str | None:
    """For a source that equals its base. In CI, the work is then in commits that nobody named."""
    if base.commit != resolve_commit(root, "HEAD"):
        return None
    said = "No change was examined, since the files are the same as in HEAD."
    if is_shallow(root):
        return f"{said} To examine commits, run `git fetch --unshallow`, and give --base."
    return f"{said} To examine commits, give --base." if is_in_ci() else None


def _found(description: str, commit: str) -> Chosen:
    return Chosen(Base(f"{description} ({commit[:7]})", commit=commit))


def _candidates(root: Path, head: str) -> Iterator[tuple[str, str | None]]:
    default = _default_branch(root)
    branch = git(root, "symbolic-ref", "-q", "--short", "HEAD")
    if default and branch != default.name:
        yield f"the merge base with {default.name}", git(root, "merge-base", head, *default.refs)
    yield "the merge base with the upstream", git(root, "merge-base", head, "@{upstream}")
    yield "HEAD", head


def _of_job(root: Path, head: str, job: Job) -> Chosen | None:
    """None where the job is about another repository."""
    if parent := _merged_into(root, head, job):
        if resolve_commit(root, parent):
            return _found("the merge commit's first parent", parent)
        return _lacking(root, f"the merge commit's first parent ({parent[:7]})", parent, job)
    named = resolve_commit(root, job.base) if job.base else None
    if named and (fork := _fork_point(root, head, named, job)):
        return _found("the CI event's base", fork)
    fork = None if job.is_push or job.base else _fork_from_target(root, head, job)
    if fork and fork != head:
        return _found(f"the merge base with {job.target}", fork)
    is_whole = not is_shallow(root)
    if is_whole and job.folder and not root.is_relative_to(Path(job.folder).resolve()):
        return None
    if fork:
        doubt = f"{job.target} already contains HEAD, so the change was not examined. Give --base."
        return Chosen(Base("none, since the target holds HEAD"), (doubt,))
    # A new branch has no commit before it, and no fetch brings what a forced push replaced.
    is_new_history = job.is_push and (is_whole or not job.base)
    if is_new_history and (fork := _fork_from_target(root, head, job)):
        return _found(f"the merge base with {job.target}", fork)
    if named and is_whole:
        doubt = f"The CI event's base ({named[:7]}) shares no history with HEAD. Give --base."
        return Chosen(Base("none, since the histories are unrelated"), (doubt,))
    if not job.base:
        return _lacking(root, f"the merge base with {job.target}", job.target, job)
    what = "the history back to the CI event's base" if named else "the CI event's base"
    return _lacking(root, f"{what} ({job.base[:7]})", job.base, job)


def _merged_into(root: Path, head: str, job: Job) -> str | None:
    """The first parent, where the job runs on CI's own merge of a pull request.

    The request's last commit may be a merge too, but its first parent is the request's own work.
    """
    parents = _parents(root, head)
    if len(parents) == 2 and parents[1] == job.proposed:
        return parents[0]
    merge = resolve_commit(root, job.merge) if job.merge else None
    if not merge or merge == job.proposed or git(root, "merge-base", merge, head) != merge:
        return None
    parents = _parents(root, merge)
    return parents[0] if len(parents) == 2 else None


def _fork_point(root: Path, head: str, named: str, job: Job) -> str | None:
    fork = git(root, "merge-base", named, head)
    if not fork:
        return named if named in _parents(root, head) else None
    # The request may have taken in commits of its target that are newer than the event's base.
    later = None if job.is_push else _fork_from_target(root, head, job)
    if later and later not in (head, job.proposed) and git(root, "merge-base", fork, later) == fork:
        return later
    return fork


def _fork_from_target(root: Path, head: str, job: Job) -> str | None:
    if not job.target:
        return None
    refs = [f"refs/remotes/{remote}/{job.target}" for remote in ("origin", "upstream")]
    local = f"refs/heads/{job.target}"
    # Some systems check a pull request out under the name of its target.
    if git(root, "symbolic-ref", "-q", "HEAD") != local:
        refs.append(local)
    return next(filter(None, (git(root, "merge-base", head, ref) for ref in refs)), None)


def _lacking(root: Path, what: str, ref: str, job: Job | None) -> Chosen:
    doubt = f"This clone lacks {what}, so the change was not examined. {_remedy(root, ref, job)}"
    return Chosen(Base("none, since it is not in this clone"), (doubt,))


def _remedy(root: Path, ref: str, job: Job | None) -> str:
    if job and ref == job.target:
        # A clone of one branch keeps no other, unless it is told where.
        ref = shlex.quote(f"+{ref}:refs/remotes/origin/{ref}")
    if not is_shallow(root):
        return f"Add a step that runs `git fetch origin {ref}`, or give --base."
    if not job:
        return "Run `git fetch --unshallow`."
    if job.whole_history:
        return f"Add {job.whole_history}."
    return f"Add a step that runs `git fetch --unshallow origin {ref}`."


def _parents(root: Path, ref: str) -> list[str]:
    """As the commit itself has them: at the edge of a shallow clone, `ref^` names nothing."""
    header = (git(root, "cat-file", "commit", ref) or "").partition("\n\n")[0]
    return [line.split()[1] for line in header.split("\n") if line.startswith("parent ")]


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
