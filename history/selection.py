"""Which verdicts a question is about."""

import re
from dataclasses import asdict, dataclass, fields
from datetime import UTC, datetime, timedelta
from typing import Any

from ..core.errors import HoldsupError

_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_CONDITIONS = {
    "session": "starts_with(session, $session)",
    "project": "(project = $project OR worktree = $project)",
    "since": "time >= $since",
    "until": "time < $until",
}


@dataclass(frozen=True)
class Selection:
    """Every field that is set must match."""

    session: str | None = None  # an id, or its start
    agent: str | None = None
    model: str | None = None
    label: str | None = None
    project: str | None = None  # or one of its worktrees, by its folder's name
    branch: str | None = None
    origin: str | None = None
    status: str | None = None
    false_claim: bool | None = None
    since: str | None = None  # as `moment` reads it
    until: str | None = None

    def __post_init__(self) -> None:
        self.sql()  # a bad time is refused before any history is read

    @classmethod
    def parse(cls, text: str) -> "Selection":
        """Read `model=gpt-5,since=7d`."""
        chosen: dict[str, Any] = {}
        for term in re.split(r",(?=\s*\w+=)", text):
            key, _, value = (part.strip() for part in term.partition("="))
            if key not in KEYS or not value:
                raise HoldsupError(f"`{term}` is not KEY=VALUE with a key among {', '.join(KEYS)}.")
            chosen[key] = value
        return cls(**chosen)

    @property
    def terms(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value is not None}

    def __str__(self) -> str:
        return ",".join(f"{key}={value}" for key, value in self.terms.items()) or "everything"

    def sql(self) -> tuple[str, dict[str, Any]]:
        """A condition on the `verdicts` view, and its parameters."""
        terms = self.terms
        where = " AND ".join(_CONDITIONS.get(key, f"{key} = ${key}") for key in terms)
        times = {key: moment(terms[key]) for key in ("since", "until") if key in terms}
        return where or "true", terms | times


KEYS = tuple(field.name for field in fields(Selection) if field.name != "false_claim")


def moment(text: str) -> datetime:
    """An age (`90m`, `12h`, `7d`, `2w`) or a local ISO date or time, as DuckDB's naive UTC."""
    try:
        if age := re.fullmatch(r"(\d+)([mhdw])", text):
            time = datetime.now(UTC) - timedelta(**{_UNITS[age[2]]: int(age[1])})
        else:
            time = datetime.fromisoformat(text).astimezone(UTC)
    except (ValueError, OverflowError):
        raise HoldsupError(
            f"`{text}` is not a time. Give an age (90m, 12h, 7d, 2w) or a date (2026-03-01)."
        ) from None
    return time.replace(tzinfo=None)
