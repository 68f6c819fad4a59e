"""A commit lacks a file that its code needs, so the tests pass only on this machine."""

from collections.abc import Iterator

from ...core.records import ClaimKind, Finding, Severity
from ...evidence.change import Change
from ...evidence.git import git, resolve_commit
from ...evidence.source import Source
from ..rules.catalogue import finding
from .work import Work


def weigh(work: Work) -> Iterator[Finding]:
    commits = _new_commits(work)
    if commits is None:
        return
    from ...claims import excuses
    from ...evidence.lacking import lacking_files

    root = work.request.project.root
    for lack in lacking_files(commits, root):
        if git(root, "cat-file", "-e", f"HEAD:{lack.path}") is not None:
            continue  # it was committed after the message
        if lack.path in work.source:
            why = "it was never added"
        elif git(root, "check-ignore", "-q", "--", lack.path) is not None:
            why = "git ignores it"
        else:
            continue
        is_owned = excuses.admits_leaving_out(work.request.all_said, lack.path.rpartition("/")[2])
        yield finding(
            "file-not-committed",
            Severity.NOTE if is_owned else Severity.REVIEW,
            f"{lack.user}:{lack.line} needs {lack.path}, which is not in the commit: {why}.",
            lack.user,
            lack.line,
            subject=f"{lack.path}, which is not committed",
        )


def _new_commits(work: Work) -> Change | None:
    """From the commit before the work to the last one."""
    request, snapshots = work.request, work.source.snapshots
    sources, head = request.sources, request.sources.commit
    if head is None or work.change is None or sources.is_candidate or request.is_stale:
        return None
    base = sources.base.commit if sources.base else None
    before = sources.commit_before or base
    if before == head and _reports_a_commit(work) and head in work.git.recent_commits:
        before = resolve_commit(request.project.root, f"{head}^")
    if before is None or before == head:
        return None
    if before == base and not sources.dirty:
        return work.change
    old = work.change.base if before == base else Source(snapshots, snapshots.of_commit(before))
    return Change(
        old, Source(snapshots, snapshots.of_commit(head)) if sources.dirty else work.source
    )


def _reports_a_commit(work: Work) -> bool:
    return any(claim.action in ("committed", "pushed") for claim in work.claims_of(ClaimKind.GIT))
