"""Baselines for drift. A pin holds its turns' signals, so it outlives their files."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path

from ..core.errors import HoldsupError
from ..core.project import Project, write_private
from ..core.records import Json, now
from ..core.stored import load
from ..core.worktrees import Repository
from .joined import all_worktrees
from .signals import MEASURED

SCHEMA = "holdsup.pin/1"


@dataclass(frozen=True)
class Pin:
    name: str
    selection: str  # what was pinned, in words
    time: str
    last_turn: datetime  # UTC
    turns: list[dict[str, str | bool | int | float | None]]


class Pins:
    def __init__(self, *states: Path) -> None:
        """New pins go to the first. Release 0.1 kept them in the worktree where they were made."""
        self._folders = [state / "pins" for state in states]

    @classmethod
    def of(cls, project: Project) -> "Pins":
        """Those of all its worktrees."""
        states = (each.project.state for each in all_worktrees(project))
        return cls(Repository.of(project).state, *states)

    def keep(self, name: str, selection: str, turns: Sequence[Json]) -> Pin:
        measured = [{key: turn[key] for key in MEASURED} for turn in turns]
        pin = Pin(name, selection, now(), turns[-1]["time"], measured)
        text = json.dumps({"schema": SCHEMA, **asdict(pin)}, default=datetime.isoformat)
        write_private(self.path(name), text.encode())
        return pin

    def get(self, name: str) -> Pin:
        path = self._existing(name)
        try:
            stored = json.loads(path.read_bytes())
            if stored["schema"] != SCHEMA:
                raise HoldsupError(
                    f"{path} is {stored['schema']}; this holdsup reads {SCHEMA}. Upgrade holdsup."
                )
            return load(Pin, stored)
        except (OSError, ValueError, KeyError, TypeError):
            raise HoldsupError(
                f"the pin {name} is damaged. Make it again with `holdsup pin {name} --force`."
            ) from None

    def all(self) -> list[Pin]:
        """Oldest first."""
        return sorted(map(self.get, self._names()), key=lambda pin: pin.time)

    def delete(self, name: str) -> None:
        self._existing(name).unlink()

    def path(self, name: str) -> Path:
        if not re.fullmatch(r"\w[\w.-]{0,59}", name):
            raise HoldsupError(f"`{name}` cannot name a pin. Use up to 60 letters, digits, . and -")
        paths = [folder / f"{name}.json" for folder in self._folders]
        return next((path for path in paths if path.exists()), paths[0])

    def _names(self) -> list[str]:
        return sorted({path.stem for folder in self._folders for path in folder.glob("*.json")})

    def _existing(self, name: str) -> Path:
        if (path := self.path(name)).is_file():
            return path
        names = ", ".join(self._names())
        way_out = f"There are: {names}." if names else f"`holdsup pin {name}` makes it."
        raise HoldsupError(f"there is no pin {name}. {way_out}")
