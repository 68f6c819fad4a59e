"""The rules and notifications that a tool describes, and the levels and messages that they give.

Numbers such as 3.27.10 are sections of the SARIF 2.1.0 specification.
"""

import re
from contextlib import suppress
from typing import NamedTuple

from .....core.records import Json
from .values import InvalidError, array, choice, integer, item_at, string, table, tables

LEVELS = ("error", "warning", "note", "none")
_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([0-9]{1,6})\}")
_LINK_TO_A_LOCATION = re.compile(r"\[([^\[\]]{1,200})\]\([0-9]{1,9}\)")
_LONGEST_TEXT = 8_000


class Described(NamedTuple):
    component: Json  # the driver or an extension
    descriptor: Json  # empty where the tool gives none


class Descriptors:
    """Those of one run, of one sort: `rules` or `notifications`."""

    def __init__(self, tool: Json, invocations: list[Json], sort: str, overrides: str) -> None:
        self._driver = table(tool, "driver")
        self._extensions = tables(tool, "extensions")
        components = [self._driver, *self._extensions]
        self._by_guid = {string(each, "guid").lower(): each for each in components}
        self._listed = {id(each): tables(each, sort) for each in components}
        self._named = {key: _by_name(listed) for key, listed in self._listed.items()}
        self._overrides = [self._levels_in(tables(each, overrides)) for each in invocations]

    def find(self, reference: Json) -> Described:
        """3.52.3. Raises where an index or a GUID leads nowhere."""
        component = self._component(table(reference, "toolComponent"))
        named = self._named[id(component)]
        index, guid = integer(reference, "index"), string(reference, "guid").lower()
        if index != -1:
            return Described(component, item_at(self._listed[id(component)], index, "the rule"))
        if guid:
            if guid not in named:
                raise InvalidError("it refers to a rule by a GUID that no rule has")
            return Described(component, named[guid])
        name = string(reference, "id")
        # An id may have one more component than its rule's, as CA2101/md5 has.
        return Described(component, named.get(name) or named.get(name.rpartition("/")[0], {}))

    def level(self, reference: Json, invocation: int) -> str:
        """3.27.10, for a result or notification that gives no level of its own."""
        descriptor = self.find(reference).descriptor
        if invocation == -1 and len(self._overrides) == 1:
            invocation = 0
        overrides = {}
        if invocation != -1:
            overrides = item_at(self._overrides, invocation, "the invocation")
        overridden = overrides.get(_key(descriptor, reference))
        default = choice(table(descriptor, "defaultConfiguration"), "level", LEVELS)
        return overridden or default or "warning"

    def described(self, reference: Json) -> Described:
        """For its words alone, so a reference that leads nowhere does no harm."""
        with suppress(InvalidError):
            return self.find(reference)
        return Described(self._driver, {})

    def _component(self, reference: Json) -> Json:
        """3.54.2"""
        index, guid = integer(reference, "index"), string(reference, "guid").lower()
        if index != -1:
            return item_at(self._extensions, index, "the extension")
        if guid and guid not in self._by_guid:
            raise InvalidError("it refers to a tool component by a GUID that none has")
        return self._by_guid[guid] if guid else self._driver

    def _levels_in(self, overrides: list[Json]) -> Json:
        levels: Json = {}
        for override in overrides:
            reference = table(override, "descriptor")
            if level := choice(table(override, "configuration"), "level", LEVELS):
                levels[_key(self.find(reference).descriptor, reference)] = level
        return levels


def _by_name(descriptors: list[Json]) -> dict[str, Json]:
    named = {string(each, "id"): each for each in reversed(descriptors)}
    named |= {string(each, "guid").lower(): each for each in descriptors}
    named.pop("", None)
    return named


def _key(descriptor: Json, reference: Json) -> str:
    """Ids need not be unique, so one stands for a rule only where that is not described."""
    return f"#{id(descriptor)}" if descriptor else string(reference, "id")


def text_of(message: Json, described: Described) -> str:
    """3.11.7, with the arguments filled in."""
    text, name = string(message, "text"), string(message, "id")
    own = table(described.descriptor, "messageStrings")
    shared = table(described.component, "globalMessageStrings")
    text = text or string(table(own, name) or table(shared, name), "text") or name
    arguments = array(message, "arguments")
    if not all(isinstance(each, str) for each in arguments):
        raise InvalidError("an item of `arguments` is not a string")
    room = _LONGEST_TEXT  # one argument may be used any number of times

    def filled(found: re.Match[str]) -> str:
        nonlocal room
        if found[1] is None:
            return found[0][0]
        if room <= 0 or int(found[1]) >= len(arguments):
            return found[0]
        argument = arguments[int(found[1])][:_LONGEST_TEXT]
        room -= len(argument)
        return argument

    return _LINK_TO_A_LOCATION.sub(r"\1", _PLACEHOLDER.sub(filled, text[:_LONGEST_TEXT]))
