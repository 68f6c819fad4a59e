"""What we keep in a settings file. Each kind adds itself to the file's text, or takes itself out.

"" stands for a file that does not exist. ValueError says why a text cannot be edited.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol, cast

from ...core.records import Json
from ...core.tables import as_table
from .jsonc import Document, Keys

MARK = "Written by `holdsup install`"
SERVER = "holdsup"
_OUR_HOOK = re.compile(r"""(?:\bholdsup|holdsup\.cli)['"]? hook [a-z-]+$""")


class Entry(Protocol):
    @property
    def path(self) -> Path: ...

    def added_to(self, text: str) -> str: ...

    def removed_from(self, text: str) -> str: ...


class Setup(NamedTuple):
    """All that is installed for one agent."""

    hooks: Entry
    server: Entry
    next_step: str


def server_command(program: Sequence[str], *options: str) -> Json:
    """How most agents' settings say to start an MCP server."""
    return {"command": program[0], "args": [*program[1:], "mcp", *options]}


@dataclass(frozen=True)
class Hooks:
    """One handler for each event, under the top-level key `hooks`."""

    path: Path
    events: Sequence[str]
    handler: Json
    grouped: bool = True  # each handler stands in a {"hooks": [...]} of its own
    header: Mapping[str, Any] = field(default_factory=dict[str, Any])  # what the file must have

    def added_to(self, text: str) -> str:
        document = _document(text)
        for key, value in self.header.items():
            if document.get(key) is None:
                document.set([key], value)
        for event in self.events:
            if ours := next(_our_handlers(document, event), None):
                # The rest of it may have been tuned by the user.
                document.set([*ours, "command"], self.handler["command"])
            else:
                entry = {"hooks": [self.handler]} if self.grouped else self.handler
                document.append(["hooks", event], entry)
        return document.text

    def removed_from(self, text: str) -> str:
        document = _document(text)
        for event in self.events:
            while ours := next(_our_handlers(document, event), None):
                alone_in_group = len(ours) > 3 and len(document.get(*ours[:-1])) == 1
                document.remove(ours[:3] if alone_in_group else ours)
        return _remains(document, text, self.header)


@dataclass(frozen=True)
class JsonServer:
    path: Path
    table: str
    start: Json  # how to start it, which is kept up to date
    defaults: Mapping[str, Any] = field(default_factory=dict[str, Any])

    def added_to(self, text: str) -> str:
        document = _document(text)
        if document.get(self.table, SERVER) is None:
            document.set([self.table, SERVER], {**self.start, **self.defaults})
        for key, value in self.start.items():
            document.set([self.table, SERVER, key], value)
        return document.text

    def removed_from(self, text: str) -> str:
        document = _document(text)
        document.remove([self.table, SERVER])
        return _remains(document, text, {})


@dataclass(frozen=True)
class TomlServer:
    path: Path
    table: str
    start: Json
    defaults: Mapping[str, Any]

    def added_to(self, text: str) -> str:
        import tomlkit

        servers = tomllib.loads(text).get(self.table, {})
        if not (isinstance(servers, dict) and isinstance(servers.get(SERVER, {}), dict)):  # pyright: ignore[reportUnknownMemberType]
            raise ValueError(f"`{self.table}` is not a table of tables")
        document: Any = tomlkit.parse(text)
        if ours := as_table(servers, SERVER):
            for key in (key for key, value in self.start.items() if ours.get(key) != value):
                document[self.table][SERVER][key] = self.start[key]
            return self._checked(text, tomlkit.dumps(document))
        entry = {**self.start, **self.defaults}
        try:
            gap = "\n" if text else ""
            block = gap + tomlkit.dumps({self.table: {SERVER: entry}})
            return self._checked(text, text + block.replace("\n", _newline_of(text)))
        except tomllib.TOMLDecodeError:  # the servers are in an inline table
            document[self.table][SERVER] = entry
            return self._checked(text, tomlkit.dumps(document))

    def removed_from(self, text: str) -> str:
        import tomlkit

        if SERVER not in as_table(tomllib.loads(text), self.table):
            return text
        # tomlkit takes the comments that follow a table away with it, so plain tables go as text.
        header = rf"\[{self.table}\.{SERVER}(?:\.[^\]\n]+)?\]"
        block = rf"(?m)(?:\r?\n)?^{header}.*\n?(?:(?:[ \t]*(?:#.*)?\r?\n)*[ \t]*[^\s#\[].*\n?)*"
        shorter = re.sub(block, "", text)
        if SERVER in as_table(tomllib.loads(shorter), self.table):
            document: Any = tomlkit.parse(text)
            del document[self.table][SERVER]
            shorter = tomlkit.dumps(document)
        return self._checked(text, shorter)

    def _checked(self, old: str, new: str) -> str:
        def others(text: str) -> Json:
            settings = tomllib.loads(text)
            servers = as_table(settings, self.table)
            return settings | {self.table: {**servers, SERVER: None}}

        if others(old) != others(new):
            raise ValueError("an edit would change its other settings")
        return new


@dataclass(frozen=True)
class WholeFile:
    path: Path
    text: str  # holds MARK

    def added_to(self, text: str) -> str:
        if text and MARK not in text:
            raise ValueError("it was not written by holdsup")
        return self.text

    def removed_from(self, text: str) -> str:
        return "" if MARK in text else text


def _document(text: str) -> Document:
    return Document(text if text.strip() else "{}\n")


def _remains(document: Document, before: str, header: Mapping[str, Any]) -> str:
    """A file that held nothing but our entries goes with them."""
    if document.text == before or not before.strip():
        return before
    is_bare = document.get() in ({}, header) and "/" not in document.text
    return "" if is_bare else document.text


def _our_handlers(document: Document, event: str) -> Iterator[Keys]:
    def listed(keys: Keys) -> Iterator[Keys]:
        items = document.get(*keys)
        count = len(cast("list[Any]", items)) if isinstance(items, list) else 0
        return ([*keys, index] for index in range(count))

    for entry in listed(["hooks", event]):
        for keys in (entry, *listed([*entry, "hooks"])):
            if _OUR_HOOK.search(str(document.get(*keys, "command"))):
                yield keys


def _newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
