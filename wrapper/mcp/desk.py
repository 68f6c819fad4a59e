"""An MCP call as a request. Nothing that the caller sends chooses a config, base or command."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from ...core.errors import HoldsupError
from ...core.project import Project
from ...core.records import Base
from ...evidence.snapshots import Snapshots
from ...evidence.source import Source
from ...verdicts.config.loading import config_in
from ...verdicts.options import Options
from ...verdicts.request import Request, Sources
from ...verdicts.sessions.session import Session
from ..standalone.folders import is_project, wrapping_session
from ..standalone.homes import home_of
from ..standalone.hook import AGENTS
from ..standalone.notes import Notes, notes_path, read_notes, turns_under_way
from ..standalone.sandboxes import sandbox_for


@dataclass(frozen=True)
class Caller:
    """As the agent's program says it. Its model has no part in this."""

    client: str
    thread: str | None = None  # Codex's conversation

    @property
    def agent(self) -> str:
        return next((name for name in AGENTS if name in self.client.lower()), self.client)


class Desk:
    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise HoldsupError(f"{folder} is not a folder. Give the folder of the project.")
        self.project = Project.at(folder)
        self._cwd = folder.resolve().relative_to(self.project.root).as_posix()
        self._required: list[str] = []
        # Taken now, before the agent can edit, and beside the SDK's slow import.
        self._start = ThreadPoolExecutor(1).submit(self._snapshot)

    def request(self, caller: Caller, message: str = "") -> Request:
        """By the session's base and frozen checks, else by the source when the server started."""
        notes = self._notes(caller)
        if session := self._session(notes):
            request = session.preview(message)
        else:
            start = self._start.result()
            config = config_in(Source(Snapshots(self.project), start).text).parse()
            options = Options(checks=tuple(self._required))
            base = Base("the source when the MCP server started", start)
            sources = Sources(base=base, frozen=start)
            request = Request(self.project, message, config, options, self._cwd, sources=sources)
        sandbox = sandbox_for(caller.agent, self.project.root, notes) or request.origin.sandbox
        origin = replace(request.origin, name="mcp", agent=caller.agent or None, sandbox=sandbox)
        return replace(request, origin=origin)

    def require(self, caller: Caller, names: list[str]) -> None:
        self.request(caller).config.require_checks_named(names)
        if session := self._session(self._notes(caller)):
            session.require(names)
        self._required += names

    def _snapshot(self) -> str:
        if not is_project(self.project.root):
            raise HoldsupError(
                f"the server was started in {self.project.root}, which has no .git or "
                "holdsup.toml. Start it in the project, or give it --cwd."
            )
        return Snapshots(self.project).take()

    def _session(self, notes: Notes) -> Session | None:
        is_here = notes.root == str(self.project.root)
        id = wrapping_session(self.project) or (notes.session if is_here else None)
        return Session.resume(self.project.root, id) if id else None

    def _notes(self, caller: Caller) -> Notes:
        if caller.agent not in AGENTS:
            return Notes()
        if caller.agent != "codex":
            return next(turns_under_way(caller.agent, self.project.root), Notes())
        # Each thread has a sandbox of its own, so the latest turn of any will not do.
        notes = read_notes(notes_path("codex", caller.thread or ""))
        if caller.thread and not notes.transcript:
            rollouts = (home_of("codex") / "sessions").glob("*/*/*/rollout-*.jsonl")
            own = (str(path) for path in rollouts if path.stem.endswith(f"-{caller.thread}"))
            notes.transcript = next(own, None)
        return notes
