"""Where else the work may be, when it is not in the change. Asked only before an accusation."""

import os
import posixpath
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from ...claims import excuses
from ...claims.paths import PathIndex
from ...core.actions import Action, Edited, Prompted, Ran
from ...core.commands import Step, read_command
from ...core.records import Json
from ...core.tables import as_table
from ...core.utilities import Effect, effect_on_files
from ...core.worktrees import worktrees_of
from ...evidence.base import choose_base
from ...evidence.ci import is_in_ci
from ...evidence.git import git, uncommitted_in
from ...evidence.git_state import RECENT_SECONDS, RECENTLY
from ...evidence.languages import is_written_here
from .work import Work

_MOST_TURNS = 200
_MOST_WORKTREES = 20
_NAMES_ONLY = ("-z", "--name-only", "--no-renames")


class Traces:
    def __init__(self, work: Work) -> None:
        self._work = work
        self._request = work.request
        self._root = work.request.project.root

    @cached_property
    def may_be_out_of_sight(self) -> bool:
        """Then no missing edit says anything against the message."""
        request, said = self._request, self._request.message
        if request.is_stale or request.spans_branches or self._work.whole_change is None:
            return True
        if excuses.tells_of_another_place(said) or excuses.tells_of_an_earlier_time(said):
            return True
        change = self._work.change
        if change and change.files:
            return False
        if request.is_a_commit_message or excuses.may_tell_of_others_work(said, self.prompt):
            return True
        if excuses.may_look_back(said):
            return True
        # A checkout that was made after the work has it in its base.
        return not request.origin.session and (is_in_ci() or self._work.git.is_shallow)

    @property
    def actions(self) -> tuple[Action, ...]:
        return self._request.origin.actions or ()

    @cached_property
    def steps(self) -> list[Step]:
        """Of the commands that the agent ran in this turn."""
        lines = (action.command for action in self.actions if isinstance(action, Ran))
        return [step for line in lines for step in read_command(line).steps]

    @cached_property
    def prompt(self) -> str:
        """What the user asked for in this turn, where that is known."""
        given = [action.text for action in self.actions if isinstance(action, Prompted)]
        own = (turn for turn in self._turns if turn.get("id") == self._request.origin.verdict_id)
        return "\n".join([*given, *(str(turn.get("prompt") or "") for turn in own)])

    @cached_property
    def said_in_session(self) -> str:
        session = self._request.origin.session
        turns = (turn for turn in self._turns if session and turn.get("session") == session)
        return "\n\n".join([*(str(turn.get("message")) for turn in turns), self._request.message])

    @cached_property
    def _turns(self) -> list[Json]:
        """Of this session, and of the one before it, which it may have resumed."""
        from ...history.tail import newest_first

        sessions = {self._request.origin.session} - {None}
        turns: list[Json] = []
        for record in islice(newest_first(self._request.project.state, "turn"), _MOST_TURNS):
            sessions.add(str(record.data.get("session")))
            if len(sessions) > 2:
                break
            turns.append(record.data)
        return turns

    @cached_property
    def touched(self) -> set[str]:
        """The paths of all the work that a message may look back on."""
        return {*self._of_turns(), *self._of_git(), *self._of_other_worktrees()} - {""}

    @property
    def has_any_work(self) -> bool:
        """Under a prompt that sets a task, a fix is this session's own or none."""
        session = self._request.origin.session
        if not session or excuses.may_ask_for_an_account(self.prompt):
            return bool(self.touched)
        own = (turn for turn in self._turns if turn.get("session") == session)
        return any(turn.get("changes") for turn in own) or any(self._of_other_worktrees())

    @cached_property
    def touched_index(self) -> PathIndex:
        return PathIndex(self.touched)

    def _of_turns(self) -> Iterator[str]:
        for turn in self._turns:
            for change in map(as_table, turn.get("changes") or ()):
                yield from (change.get("path") or "", change.get("old_path") or "")

    def _of_git(self) -> Iterator[str]:
        """Recent commits and stashes on any branch, and this branch's own commits."""
        log = ("log", "--format=", "-m", "--min-parents=1", *_NAMES_ONLY)
        yield from self._listed(*log, "--all", "--reflog", f"--since={RECENTLY}")
        if span := self._around_the_commit():
            yield from self._listed(*log, "--all", *span)
        fork = choose_base(self._root, None, None).base.commit
        if fork:
            yield from self._listed(*log, f"{fork}..HEAD")
        for file in self._work.uncommitted:
            yield from (file.path, file.old_path or "")

    def _around_the_commit(self) -> tuple[str, ...]:
        """Work that is judged after it was committed dates from then, and not from now."""
        sources, change = self._request.sources, self._work.change
        if self._request.origin.session or sources.dirty or not (change and change.files):
            return ()
        time = self._work.git.time_of(sources.commit) if sources.commit else None
        if time is None:
            return ()
        return f"--max-age={time - RECENT_SECONDS}", f"--min-age={time + RECENT_SECONDS}"

    def _of_other_worktrees(self) -> Iterator[str]:
        for root in worktrees_of(self._root)[:_MOST_WORKTREES]:
            if root != self._root:
                yield from uncommitted_in(root)

    def _listed(self, *args: str) -> list[str]:
        return [path.strip("\n") for path in (git(self._root, *args) or "").split("\0")]

    def was_handled(self, name: str) -> bool:
        """Whether the agent's own record shows it writing or removing a file of this name."""
        return posixpath.basename(name) in self._handled

    @cached_property
    def _handled(self) -> set[str]:
        paths = [action.path for action in self.actions if isinstance(action, Edited)]
        for step in self.steps:
            paths += step.writes
            effect = effect_on_files(step.program, step.arguments)
            # An edit in place that matches nothing succeeds too, so only the file can tell.
            if effect and (effect.effect is Effect.REPLACES or self._is_outside(effect.paths)):
                paths += effect.paths
        return {posixpath.basename(path.replace("\\", "/")) for path in paths}

    def _is_outside(self, paths: tuple[str, ...]) -> bool:
        return not all(
            os.path.relpath(self._root / p, self._root) in self._work.source for p in paths
        )

    def lies_beside_the_source(self, name: str) -> bool:
        """Whether there is such a file that is ignored, or outside the project."""
        root = self._root
        for folder in (root / self._request.cwd, root, root.parent):
            place = os.path.normpath(folder / os.path.expanduser(name))  # noqa: PTH111
            if os.path.lexists(place) and os.path.relpath(place, root) not in self._work.source:
                return True
        return self._ignored.has(name) if not name.startswith("/") else False

    @cached_property
    def _ignored(self) -> PathIndex:
        """Without installed packages, which have files of every name."""
        return PathIndex(
            filter(is_written_here, self._listed("ls-files", "-zoi", "--exclude-standard"))
        )
