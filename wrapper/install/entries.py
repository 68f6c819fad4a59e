"""What we keep in a settings file. Each kind adds itself to the file's text, or takes itself out.

"" stands for a file that does not exist. ValueError says why a text cannot be edited.
"""

import json
import re
import shlex
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol, cast

from ...core.errors import HoldsupError
from ...core.records import Json
from ...core.tables import as_table
from .changes import BOM, read
from .jsonc import Document, Keys, newline_of

MARK = "Written by `holdsup install`"
SERVER = "holdsup"
# `holdsup hook NAME`, or a plugin's `holdsup-hook NAME`, and then any flags.
_OUR_HOOK = re.compile(r"""\bholdsup(?:\.cli)?['"]?[ -]hook['"]? [a-z-]+((?: --[\w=-]+)*)$""")
_HOOK_AS_LIST = re.compile(r'\[".*", "hook", "[a-z-]+"\]')


class Found(NamedTuple):
    program: str  # the one that the entry starts
    is_current: bool = True


class Entry(Protocol):
    @property
    def path(self) -> Path: ...

    def added_to(self, text: str) -> str: ...

    def removed_from(self, text: str) -> str: ...

    def found_in(self, text: str) -> Found | None: ...


@dataclass(frozen=True)
class Hooks:
    """The handlers of each event, under the top-level key `hooks`."""

    path: Path
    handlers: Mapping[str, Sequence[Json]]
    grouped: bool = True  # each handler stands in a {"hooks": [...]} of its own
    header: Mapping[str, Any] = field(default_factory=dict[str, Any])  # what the file must have

    def added_to(self, text: str) -> str:
        document = _document(text)
        for key, value in self.header.items():
            if document.get(key) is None:
                document.set([key], value)
        for event, handlers in self.handlers.items():
            for handler in handlers:
                self._add(document, event, handler)
        _remove_handlers(document, but=self.handlers)
        return document.text

    def removed_from(self, text: str) -> str:
        document = _document(text)
        _remove_handlers(document, but={})
        return _remains(document, text, self.header)

    def found_in(self, text: str) -> Found | None:
        document = _document(text)
        present: dict[tuple[str, str | None], Json] = {
            (event, flags): document.get(*at)
            for event in as_table(document.get("hooks"))
            for at, flags in _our_handlers(document, event)
        }
        if not present:
            return None
        wanted = {
            (event, _flags_of(handler["command"])): handler
            for event, handlers in self.handlers.items()
            for handler in handlers
        }
        is_current = present.keys() == wanted.keys() and all(
            wanted[key].keys() <= present[key].keys() for key in wanted
        )
        return Found(program_of(next(iter(present.values()))["command"]), is_current)

    def _add(self, document: Document, event: str, handler: Json) -> None:
        flags = _flags_of(handler["command"])
        ours = next((at for at, its in _our_handlers(document, event) if its == flags), None)
        if ours is None:
            document.append(["hooks", event], {"hooks": [handler]} if self.grouped else handler)
            return
        # The options that it has may have been tuned by the user.
        present = document.get(*ours)
        for key, value in handler.items():
            if key == "command" or key not in present:
                document.set([*ours, key], value)


@dataclass(frozen=True)
class JsonServer:
    path: Path
    table: tuple[str, ...]  # the keys that lead to it
    start: Json  # how to start it, which is kept up to date
    defaults: Mapping[str, Any] = field(default_factory=dict[str, Any])

    def added_to(self, text: str) -> str:
        document = _document(text)
        if document.get(*self.table, SERVER) is None:
            document.set([*self.table, SERVER], {**self.start, **self.defaults})
        for key, value in self.start.items():
            document.set([*self.table, SERVER, key], value)
        return document.text

    def removed_from(self, text: str) -> str:
        document = _document(text)
        document.remove([*self.table, SERVER])
        return _remains(document, text, {})

    def found_in(self, text: str) -> Found | None:
        return _server_in(as_table(_document(text).get(), *self.table))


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
            return self._checked(text, text + block.replace("\n", newline_of(text)))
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

    def found_in(self, text: str) -> Found | None:
        return _server_in(as_table(tomllib.loads(text), self.table))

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

    def found_in(self, text: str) -> Found | None:
        command = _HOOK_AS_LIST.search(text)
        if MARK not in text or not command:
            return None
        is_current = _HOOK_AS_LIST.sub("", text) == _HOOK_AS_LIST.sub("", self.text)
        return Found(json.loads(command[0])[0], is_current)


def settings_in(path: Path) -> Json:
    """An agent's JSON or TOML file. Empty where it is missing or damaged."""
    try:
        text = read(path).removeprefix(BOM)
        return as_table(tomllib.loads(text) if path.suffix == ".toml" else _document(text).get())
    except (HoldsupError, ValueError):
        return {}


def program_of(line: str) -> str:
    """The user may have put variables before it."""
    return next((word for word in shlex.split(line) if not re.match(r"\w+=", word)), line)


def _server_in(servers: Json) -> Found | None:
    match as_table(servers, SERVER).get("command"):
        case str(program) | [str(program), *_]:
            return Found(program)
        case _:
            return None


def _document(text: str) -> Document:
    return Document(text if text.strip() else "{}\n")


def _remains(document: Document, before: str, header: Mapping[str, Any]) -> str:
    """A file that held nothing but our entries goes with them."""
    if document.text == before or not before.strip():
        return before
    is_bare = document.get() in ({}, header) and "/" not in document.text
    return "" if is_bare else document.text


def _flags_of(command: object) -> str | None:
    """They tell our handlers of one event apart. None for a command that is not ours."""
    match = _OUR_HOOK.search(str(command))
    return match[1] if match else None


def _remove_handlers(document: Document, but: Mapping[str, Sequence[Json]]) -> None:
    for event in as_table(document.get("hooks")):
        kept = {_flags_of(handler["command"]) for handler in but.get(event, ())}
        # From the end, so that the places of the others stay as they were found.
        for ours, flags in reversed(list(_our_handlers(document, event))):
            if flags not in kept:
                alone_in_group = len(ours) > 3 and len(document.get(*ours[:-1])) == 1
                document.remove(ours[:3] if alone_in_group else ours)


def _our_handlers(document: Document, event: str) -> Iterator[tuple[Keys, str]]:
    """Where each is, and its flags."""

    def listed(keys: Keys) -> Iterator[Keys]:
        items = document.get(*keys)
        count = len(cast("list[Any]", items)) if isinstance(items, list) else 0
        return ([*keys, index] for index in range(count))

    for entry in listed(["hooks", event]):
        for keys in (entry, *listed([*entry, "hooks"])):
            flags = _flags_of(document.get(*keys, "command"))
            if flags is not None:
                yield keys, flags
