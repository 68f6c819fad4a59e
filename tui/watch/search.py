"""The filters that the user has set, and how they read."""

import shlex
from dataclasses import dataclass, replace
from typing import Any

from ...history.selection import KEYS, Selection
from ..marks import dotted

_STATUSES: dict[str, dict[str, Any]] = {
    "": {},
    "blocked": {"status": "blocked"},
    "false claims": {"false_claim": True},
    "review": {"status": "review"},
    "verified": {"status": "verified"},
}


@dataclass(frozen=True)
class Filters:
    text: str = ""
    status: str = ""
    session: str | None = None

    def with_next_status(self) -> "Filters":
        names = list(_STATUSES)
        return replace(self, status=names[(names.index(self.status) + 1) % len(names)])

    def __str__(self) -> str:
        return dotted(
            self.session and f"session {self.session[:6]}",
            self.status and f"only {self.status}",
            self.text.strip() and f"/{self.text}",
        )

    def parse(self) -> tuple[Selection, tuple[str, ...]]:
        """`key=value` terms select; every other word, or quoted phrase, is searched for."""
        try:
            words = shlex.split(self.text)
        except ValueError:  # a quote that is not closed yet
            words = self.text.replace('"', "").split()
        terms: dict[str, Any] = {}
        searched: list[str] = []
        for word in words:
            key, equals, value = word.partition("=")
            if equals and key in KEYS:
                terms[key] = value or None
            else:
                searched.append(word)
        terms |= _STATUSES[self.status] | ({"session": self.session} if self.session else {})
        return Selection(**terms), tuple(searched)
