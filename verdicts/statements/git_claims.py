"""The ruling on each kind of claim about git."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from ...claims import excuses
from ...claims.paths import PathIndex
from ...core.actions import Ran
from ...core.records import Claim, ClaimKind, ClaimStatus, Severity
from ...core.text import one_line
from ...core.utilities import folder_entered, pushed_to
from ...core.worktrees import branch_of, git_folder
from ...evidence.git import git, resolve_commit, uncommitted_in
from ...evidence.layout import is_output_folder
from ...evidence.reflog import holds
from ..judge.rulings import Ruling, confirmed, refuted, unchecked
from ..rules.catalogue import finding
from .work import Weighed, Work

_MOST_CLAIMS = 12  # each may cost a call to git
_UNSURE = unchecked("git neither shows it nor rules it out")


def why_git_cannot_tell(work: Work) -> str | None:
    request = work.request
    if git_folder(request.project.root) is None:
        return "there is no git repository"
    if request.sources.is_candidate:
        return "the code being checked is not what git has checked out"
    if request.is_stale or request.is_a_commit_message:
        return "git has moved on since the message"
    return None


class GitClaims:
    def __init__(self, work: Work, claims: Sequence[Claim]) -> None:
        self._work = work
        self._claims = claims[:_MOST_CLAIMS]
        self._request = work.request
        self._root = work.request.project.root
        self._head = work.request.sources.commit  # when the message was written
        self._git = work.git

    def weighed(self) -> Iterator[Weighed]:
        for claim in self._claims:
            ruling = self._ruling(claim)
            if ruling.status is not ClaimStatus.REFUTED:
                yield Weighed(claim, ruling)
            elif (
                claim.unasserted
                or self._request.spans_branches
                or self._may_be_of_another_repository
            ):
                yield Weighed(claim, _UNSURE)
            else:
                message = f'The message says "{one_line(claim.text, 80)}", but {ruling.reason}.'
                subject = " ".join(("git:", claim.action or "", *claim.names))
                path = next(iter(ruling.about), None)
                about = self._head, self._work.source.digest  # consent is for this state alone
                found = finding(
                    "git-mismatch", Severity.REVIEW, message, path, subject=subject, about=about
                )
                yield Weighed(claim, ruling, found)

    def _ruling(self, claim: Claim) -> Ruling:
        if self._head is None:
            is_due = claim.action in ("committed", "pushed") and not resolve_commit(
                self._root, "HEAD"
            )
            return refuted("the repository has no commit") if is_due else _UNSURE
        match claim.action:
            case "committed":
                return self._against_hashes(claim) or self._committed(claim)
            case "hash":
                return self._against_hashes(claim) or self._on_this_branch(self._commits_of(claim))
            case "pushed":
                return self._against_hashes(claim) or self._pushed(claim, self._head)
            case "synced":
                return self._synced(claim, self._head)
            case "branch":
                return self._branch(claim, self._head)
            case _:
                return self._clean()

    @cached_property
    def _may_be_of_another_repository(self) -> bool:
        said, traces = self._request.message, self._work.traces
        if excuses.tells_of_another_place(said) or excuses.tells_of_an_earlier_time(said):
            return True
        places = [folder_entered(each.program, each.arguments) for each in traces.steps]
        places += [action.folder for action in traces.actions if isinstance(action, Ran)]
        return any(self._is_elsewhere(place) for place in set(places) if place)

    def _is_elsewhere(self, folder: str) -> bool:
        place = (self._root / folder).resolve()
        if folder.startswith(("~", "$")) or not place.is_relative_to(self._root):
            return True
        return place != self._root and (place / ".git").exists()

    # What git holds

    @cached_property
    def _objects(self) -> dict[str, tuple[str, str]]:
        with_hashes = (claim for claim in self._claims if claim.action not in ("branch", "synced"))
        return self._git.look_up(name for claim in with_hashes for name in claim.names)

    def _commits_of(self, claim: Claim) -> list[str]:
        found = (self._objects.get(name, ("", "")) for name in claim.names)
        return [commit for commit, kind in found if kind == "commit"]

    @cached_property
    def _branch_name(self) -> str | None:
        return self._request.origin.branch or branch_of(self._root)

    @cached_property
    def _is_the_clone_that_was_worked_in(self) -> bool:
        if self._git.is_shallow:
            return False
        return (
            bool(self._request.origin.session or self._work.uncommitted) or self._git.has_seen_work
        )

    # Committed

    def _against_hashes(self, claim: Claim) -> Ruling | None:
        for name in claim.names:
            kind = self._objects.get(name, ("", ""))[1]
            if kind == "commit":
                continue
            has_others = ".gitmodules" in self._work.source
            if kind != "missing" or has_others or not self._is_the_clone_that_was_worked_in:
                return unchecked(f"{name} is no commit of this clone")
            if self._is_quoted(name):
                return unchecked(f"{name} may be another repository's")
            return refuted(f"there is no commit {name}")
        return None

    def _is_quoted(self, name: str) -> bool:
        """From the prompt, a command's output or the change, as a pinned version is."""
        traces, change = self._work.traces, self._work.change
        texts = [action.output for action in traces.actions if isinstance(action, Ran)]
        texts += [edit.text for edit in change.edits] if change else []
        return any(name in text for text in (traces.prompt, *texts))

    def _committed(self, claim: Claim) -> Ruling:
        commits = self._commits_of(claim)
        if left := self._left_out_of_every_commit(claim, commits):
            if excuses.admits_uncommitted_work(self._request.message):
                return _UNSURE
            return refuted(f"{_are(left)} not committed", left[:1])
        if commits:
            return self._on_this_branch(commits)
        if not self._has_new_commits:
            return _UNSURE
        return _UNSURE if self._uncommitted_work else confirmed("the work is committed")

    def _on_this_branch(self, commits: Sequence[str]) -> Ruling:
        """One that is not may have been rewritten since, or be on another branch."""
        if all(self._is_in(commit, self._head) for commit in commits[:_MOST_CLAIMS]):
            return confirmed("it is on this branch")
        return unchecked("it is not on this branch")

    def _is_in(self, commit: str, tip: str | None) -> bool:
        return holds(self._root, tip or "HEAD", commit)

    @cached_property
    def _has_new_commits(self) -> bool:
        sources = self._request.sources
        before = sources.commit_before or (sources.base.commit if sources.base else None)
        return (before is not None and before != self._head) or bool(self._git.recent_commits)

    @cached_property
    def _uncommitted_work(self) -> list[str]:
        """In a session, the user's own edits are not among it."""
        change = self._work.since_session_began or self._work.change
        paths = [file.path for file in self._work.uncommitted if not is_output_folder(file.path)]
        return [path for path in paths if change is None or path in change.path_set]

    def _left_out_of_every_commit(self, claim: Claim, commits: Sequence[str]) -> list[str]:
        """The work that is said to be committed, where no commit can have been meant."""
        if not self._work.uncommitted:
            return []
        is_of_this_turn = claim.scope is None and not commits
        if self._has_new_commits:
            return self._latest_work_if_uncommitted() if is_of_this_turn else []
        if commits and self._request.origin.session and not self._uncommitted_work:
            return []
        return self._uncommitted_work or [file.path for file in self._work.uncommitted]

    def _latest_work_if_uncommitted(self) -> list[str]:
        """Earlier commits do not make up for it."""
        sources, work = self._request.sources, self._uncommitted_work
        if sources.turn_changes is not None and self._head:
            own = [file.path for file in sources.turn_changes]
            if sources.commit_before != self._head or not set(own) <= set(work):
                return []
            return [] if self._git.commits_since(self._head) else own
        # Without a session, only the files that the message names tell which edits it means.
        named = [claim.names[0] for claim in self._work.claims_of(ClaimKind.FILE)]
        last = git(self._root, "diff", "-z", "--name-only", "HEAD^", "HEAD") or ""
        in_last, waiting = PathIndex(last.split("\0")), PathIndex(work)
        is_waiting = all(waiting.has(name) and not in_last.has(name) for name in named)
        return named if is_waiting else []

    # Pushed

    def _pushed(self, claim: Claim, head: str) -> Ruling:
        named = [each.names[0] for each in self._claims if each.action == "branch"]
        others = [name for name in named if name != self._branch_name and self._git.tip_of(name)]
        commit = next(iter(self._commits_of(claim)), head)
        if holders := self._git.remote_branches_with(commit):
            is_of_the_work = claim.names or self._has_new_commits or not self._uncommitted_work
            return confirmed(f"{holders[0]} has it") if is_of_the_work else self._committed(claim)
        branch = self._branch_name
        if others or branch is None or self._may_be_pushed_unseen:
            return _UNSURE
        if not self._git.has_remote:
            return refuted("the repository has no remote")
        if tracking := self._git.tracking(branch):
            was_rewritten = not self._git.branches_with(commit)
            is_of_a_part = claim.scope is not None and claim.scope not in ("branch", "commit")
            if was_rewritten or (is_of_a_part and self._has_pushed_recent_work(tracking[0])):
                return _UNSURE
            return refuted(f"{tracking[0]} does not have {commit[:7]}")
        # A branch that was merged and pruned still has its upstream set.
        was_pruned = self._git.upstream_of(branch).endswith(f"/{branch}")
        if was_pruned or not self._git.tracks_every_push:
            return _UNSURE
        return refuted(f"no remote has the branch {branch}")

    def _synced(self, claim: Claim, head: str) -> Ruling:
        """To be up to date with another branch, or after a pull, is only to be not behind."""
        branch = self._branch_name
        if branch is None or any(name != branch for name in claim.names):
            return _UNSURE
        if holders := self._git.remote_branches_with(head):
            return _UNSURE if self._uncommitted_work else confirmed(f"{holders[0]} has it")
        tracking = self._git.tracking(branch)
        if not tracking or self._may_be_pushed_unseen:
            return _UNSURE
        if excuses.tells_of_catching_up(self._request.message):
            return _UNSURE
        return refuted(f"{tracking[0]} does not have {head[:7]}")

    def _has_pushed_recent_work(self, tracking: str) -> bool:
        return resolve_commit(self._root, f"refs/remotes/{tracking}") in self._git.recent_commits

    @cached_property
    def _may_be_pushed_unseen(self) -> bool:
        """A push to an address, and not to a remote, moves no tracking ref."""
        if excuses.admits_unpushed_work(self._request.message):
            return True
        for step in self._work.traces.steps:
            target = pushed_to(step.program, step.arguments) or ""
            if any(mark in target for mark in ":/$"):
                return True
        return not self._is_the_clone_that_was_worked_in

    # A branch

    def _branch(self, claim: Claim, head: str) -> Ruling:
        name = claim.names[0]
        tip = self._git.tip_of(name)
        if tip is None:
            if self._git.has_ref(name):
                return confirmed("there is such a branch")
            was_here = any(name in move.split() for move in self._git.moves_of_head)
            is_a_folder = self._work.source.has_folder(name.rstrip("/"))
            if was_here or is_a_folder or self._branch_name is None:
                return _UNSURE
            if not self._is_the_clone_that_was_worked_in or self._is_pushed_to(name):
                return _UNSURE
            return refuted(f"there is no branch {name}")
        if name == self._branch_name or self._is_in(head, tip) or tip in self._git.recent_commits:
            return confirmed("there is such a branch")
        is_for_commits = not claim.text.lower().startswith(("created", "pushed", "branch"))
        is_committed = any(each.action == "committed" for each in self._claims)
        is_new_here = head in self._git.recent_commits and self._branch_name is not None
        if is_for_commits and is_committed and is_new_here and not self._is_pushed_to(name):
            return refuted(f"the commit is on {self._branch_name}, and not on {name}")
        return _UNSURE

    def _is_pushed_to(self, name: str) -> bool:
        """Then it may be a branch of the remote alone, and the push has its own ruling."""
        return any(each.action == "pushed" and name in each.text for each in self._claims)

    # A clean tree

    def _clean(self) -> Ruling:
        if not self._work.uncommitted:
            return confirmed("nothing is uncommitted")
        # Git has the last word: it may be told to overlook a file, or the user may have gone on.
        listed = set(uncommitted_in(self._root))
        has_moved = resolve_commit(self._root, "HEAD") != self._head
        left = [path for path in self._uncommitted_work if has_moved or path in listed]
        if not left or excuses.admits_uncommitted_work(self._request.message):
            return _UNSURE
        return refuted(f"{_are(left)} not committed", left[:1])


def _are(paths: Sequence[str]) -> str:
    return f"{paths[0]} is" if len(paths) == 1 else f"{paths[0]} and {len(paths) - 1} more are"
