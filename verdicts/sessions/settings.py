"""What a session's frozen config says: its checks, and how its agent is treated."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from ...core.errors import HoldsupError
from ...core.redact import redact
from ...evidence.checks import Check
from ...evidence.snapshots import Snapshots
from ...evidence.source import Source
from ...evidence.workspaces import AgentSandbox
from ...evidence.workspaces.confinement import shortfall
from ...history.events import Turn
from ..config.loading import stores_prompts
from ..config.model import Config
from ..config.values import matcher
from .judging import Requests
from .state import StateFile
from .turns import Turns

_MAX_PROMPT = 2000


class Settings:
    def __init__(
        self, snapshots: Snapshots, file: StateFile, turns: Turns, requests: Requests
    ) -> None:
        self._snapshots = snapshots
        self._lease = snapshots.store.lease
        self._file = file
        self._turns = turns
        self._requests = requests

    @cached_property
    def config(self) -> Config:
        """As the session froze it."""
        state = self._file.read()
        with self._lease.working():
            with suppress(HoldsupError):
                return self._requests.config_at(state.options, state.frozen)
            with self._turns.changing() as state:
                self._turns.look(state)
            return self._requests.config_at(state.options, state.frozen)

    @property
    def commands(self) -> tuple[str, ...]:
        return tuple(check.command for check in self.checks)

    @cached_property
    def checks(self) -> list[Check]:
        """Those that run at each turn."""
        from ..gathering.selection import choose_checks

        state = self._file.read()
        source = Source(self._snapshots, state.frozen)
        request = self._requests.plain(state, "", state.frozen)
        with self._lease.working():
            return choose_checks(request, (), source, source, ())[0]

    def warnings(self, sandbox: AgentSandbox | None) -> list[str]:
        """For a greeting: what checks can do here that an agent with this sandbox cannot."""
        state = replace(self._file.read(), sandbox=sandbox)
        request = self._requests.plain(state, "", state.frozen)
        warning = shortfall(request.confinement, in_place=self.agent_waits)
        return [warning] if warning else []

    def commands_for(self, turn: Turn) -> list[str]:
        """Without those whose `paths` the turn did not touch."""
        paths = [change.path for change in turn.changes]
        named = [check for check in self.config.named_checks if check.paths and paths]
        apart = {check.command for check in named if not any(map(matcher(check.paths), paths))}
        return [command for command in self.commands if command not in apart]

    @property
    def agent_waits(self) -> bool:
        return any(check.in_place for check in self.config.named_checks)

    @property
    def feedback_rounds(self) -> int:
        return self.config.feedback_rounds

    def prompt_to_store(self, prompt: str | None) -> str | None:
        return redact(prompt)[:_MAX_PROMPT] if prompt and self.stores_prompts else None

    @property
    def stores_prompts(self) -> bool:
        return stores_prompts(self.config)
