"""What the user can do about the chosen turn or worktree. The slow parts run in threads."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from time import monotonic
from typing import Any

from rich.text import Text
from textual.app import App

from ...core.errors import HoldsupError
from ...core.faults import log_fault
from ...core.project import Project
from ...core.records import Finding, Severity, Status, Verdict
from ...core.text import one_line, printable
from ...history.artifacts import CHECKING
from ...history.database import History
from ...history.worktrees import project_of, worktrees
from ...verdicts import consent
from ...verdicts.sessions import inbox, live
from ...verdicts.standing import standing
from ..exam_tests import NO_TESTS, EnclosingAgent, exam_tests, place_of_test
from ..failures import place_of
from ..marks import FAINT, dotted, mark, plain
from .again import run_apart
from .dialogs import Choice
from .editor import Editor
from .places import Place, places_of
from .turns import verdict_as_of_now

_PICK_UP_SECONDS = 3.0


@dataclass(frozen=True)
class Target:
    """What the cursor is on."""

    history: History
    state: Path | None  # of its worktree
    verdict_id: str | None = None
    owed_id: str | None = None  # a turn whose checks run, or were cut short

    def verdict(self) -> Verdict | None:
        return verdict_as_of_now(self.history, self.verdict_id) if self.verdict_id else None

    def project(self) -> Project:
        sources = self.history.sources
        if sources.shared or self.state is None:
            raise HoldsupError(
                "This history was read with --from, so nothing can be done about it here. "
                "Run `holdsup watch` in the project's own folder."
            )
        known = worktrees(sources.project) if sources.project else ()
        own = (each.project for each in known if each.exists and each.project.state == self.state)
        if project := next(own, None) or project_of(self.state):
            return project
        raise HoldsupError(
            "The folder of this turn is gone, or is not known. "
            "If it is still there, run `holdsup watch` in it."
        )


class Actions:
    def __init__(
        self,
        app: App[Any],
        wake: Callable[[str], object],
        on_edit: Callable[[], None],
        enclosing_agent: EnclosingAgent,
    ) -> None:
        """`wake` nudges a session to look in its inbox. `on_edit` follows the editor."""
        self._app, self._wake, self._on_edit = app, wake, on_edit
        self._enclosing_agent = enclosing_agent
        self._running_again: set[Project] = set()

    async def do(self, action: Callable[[Target], Awaitable[None]], target: Target) -> None:
        try:
            await action(target)
        except (HoldsupError, OSError) as error:
            self._warn(str(error))
        except Exception as error:  # one odd record must not close a screen that is open all day
            self._warn(f"holdsup failed to do this: {log_fault(error)}")

    async def copy(self, target: Target) -> None:
        verdict = await _verdict_of(target, "There is no receipt until there is a verdict.")
        self._copy(verdict)
        self._say(f"Copied the receipt of {dotted(verdict.id)}.")

    async def accept(self, target: Target) -> None:
        project = await asyncio.to_thread(target.project)
        findings = await asyncio.to_thread(_open_findings, target, project)
        if not findings:
            raise HoldsupError("There is no open finding here. A failing test cannot be accepted.")
        tests = await asyncio.to_thread(self._failing_tests, target)
        options = [_finding_option(finding, tests.get(finding.id)) for finding in findings]
        choice = Choice("Accept a finding", "accepts", options, note="Why? (optional)")
        if answer := await self._app.push_screen_wait(choice):
            finding, reason = findings[answer[0]], answer[1]
            await asyncio.to_thread(consent.accept, project, finding.id, reason)
            self._say(f"Accepted {dotted(finding.rule, place_of(finding))}.")

    async def copy_tests(self, target: Target) -> None:
        from ...gate.adopting import adopt_tests

        verdict = await _verdict_of(target, "There are no tests to copy until there is a verdict.")
        project = await asyncio.to_thread(target.project)
        agent = await asyncio.to_thread(self._enclosing_agent)
        done = await asyncio.to_thread(adopt_tests, project, verdict, project, agent)
        self._on_edit()
        self._say("\n".join(done), seconds=10)

    async def run_again(self, target: Target) -> None:
        project = await asyncio.to_thread(target.project)
        if not (id := target.verdict_id or target.owed_id):
            raise HoldsupError("Nothing has run here yet. `holdsup verify` checks the tree.")
        if await asyncio.to_thread(_running, project) or project in self._running_again:
            raise HoldsupError("Checks are running in this worktree already. x cancels them.")
        self._say(f"Running the checks again in {dotted(project.name)}.")
        self._running_again.add(project)
        try:
            await run_apart(project, id)
        finally:
            self._running_again.remove(project)

    async def cancel(self, target: Target) -> None:
        project = await asyncio.to_thread(target.project)
        if not await asyncio.to_thread(_cancel, target, project):
            raise HoldsupError("No check is running in this worktree.")
        self._say("Cancelling the checks.")

    async def edit(self, target: Target) -> None:
        project = await asyncio.to_thread(target.project)
        editor = Editor.of_user()
        places = await asyncio.to_thread(_places, target, project)
        if not places:
            raise HoldsupError("No failure or finding here names a file of this worktree.")
        chosen = 0
        if len(places) > 1:
            options = [_place_option(place) for place in places]
            choice = Choice(f"Open in {editor.name}", "opens", options)
            if not (answer := await self._app.push_screen_wait(choice)):
                return
            chosen = answer[0]
        self._open(editor, project, places[chosen])

    async def send(self, target: Target) -> None:
        verdict = await _verdict_of(target, "There is nothing to send until there is a verdict.")
        project = await asyncio.to_thread(target.project)
        if verdict.status is Status.VERIFIED:
            raise HoldsupError("Nothing fails in this verdict, so there is nothing to send.")
        session, agent = verdict.session, dotted(verdict.agent) or "the agent"
        if not session or await asyncio.to_thread(_has_ended, target.history, session):
            self._copy(verdict)
            why = f"The session of {agent} has ended" if session else "This verdict has no session"
            self._warn(f"{why}, so nothing was sent. Copied the receipt: paste it to an agent.")
            return
        await asyncio.to_thread(inbox.post, project, session, verdict.id)
        self._say(f"Sending it to {agent}…", seconds=_PICK_UP_SECONDS)
        await asyncio.to_thread(self._wake, session)
        deadline = monotonic() + _PICK_UP_SECONDS
        while await asyncio.to_thread(inbox.is_waiting, project, session, verdict.id):
            if monotonic() > deadline:
                when = "with your next prompt, or at its next stop if it is at work"
                self._say(f"Queued: {agent} gets the failure {when}.", seconds=8)
                return
            await asyncio.sleep(0.1)
        self._say(f"Sent the failure to {agent}.")

    def _failing_tests(self, target: Target) -> dict[str | None, str]:
        """By their findings' ids. Several tests of one requirement give the same message."""
        verdict = target.verdict()
        tests = exam_tests(verdict, target.state, self._enclosing_agent) if verdict else NO_TESTS
        failing = chain.from_iterable(tests.failing.values())
        return {test.finding: place_of_test(test) for test in failing}

    def _open(self, editor: Editor, project: Project, place: Place) -> None:
        app = self._app
        with app.suspend() if editor.needs_terminal and not app.is_headless else nullcontext():
            trouble = editor.open(project.root, place.path, place.line)
        self._on_edit()
        if trouble:
            self._warn(trouble)
        elif not editor.needs_terminal:
            self._say(f"Opened {dotted(place.path)}:{place.line} in {editor.name}.")

    def _copy(self, verdict: Verdict) -> None:
        self._app.copy_to_clipboard(plain(verdict.receipt or verdict.headline).plain)

    def _say(self, text: str, seconds: float = 5) -> None:
        self._app.clear_notifications()  # a pile of them would hide a small screen
        self._app.notify(printable(text), markup=False, timeout=seconds)

    def _warn(self, text: str) -> None:
        self._app.clear_notifications()
        self._app.notify(one_line(text, 400), severity="warning", markup=False, timeout=8)


async def _verdict_of(target: Target, refusal: str) -> Verdict:
    if verdict := await asyncio.to_thread(target.verdict):
        return verdict
    raise HoldsupError(refusal)


def _open_findings(target: Target, project: Project) -> list[Finding]:
    """The verdict's own, and then the others that are open in its worktree."""
    verdict = target.verdict()
    own = verdict.findings if verdict else ()
    held = [finding for finding in own if finding.severity is not Severity.NOTE]
    others = standing(project, look=False).findings
    return list({finding.id: finding for finding in (*held, *others)}.values())


def _places(target: Target, project: Project) -> list[Place]:
    verdict = target.verdict()
    findings = _open_findings(target, project)
    return places_of(project, verdict, findings) or places_of(
        project, None, verdict.findings if verdict else ()
    )


def _running(project: Project) -> str | None:
    now = standing(project, look=False)
    return now.record.id if now.record and now.state == CHECKING else None


def _cancel(target: Target, project: Project) -> bool:
    """The chosen turn's checks, or else those that run in its worktree."""
    return any(live.cancel(project, id) for id in (target.owed_id, _running(project)) if id)


def _has_ended(history: History, session: str) -> bool:
    """A session that was resumed has a turn with a new number after its end."""
    [row] = history.query(
        """SELECT (SELECT max(time) FROM stored.session_ends WHERE id = $id) >= coalesce(
               (SELECT min(time) FROM stored.turns WHERE session = $id
                GROUP BY number ORDER BY number DESC LIMIT 1), '-infinity') AS has_ended""",
        {"id": session},
    )
    return bool(row["has_ended"])


def _finding_option(finding: Finding, test: str | None) -> Text:
    severity = mark(finding.severity)
    title = plain(f"{severity.sign} {dotted(finding.rule, place_of(finding), test)}", "bold")
    return title + plain(f"\n{one_line(finding.message, 300)}")


def _place_option(place: Place) -> Text:
    option = plain(f"{one_line(place.path)}:{place.line}", "bold")
    return option + plain(f"  {one_line(place.about, 100)}", FAINT)
