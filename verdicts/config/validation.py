"""Validate a config, and say where a bad one goes wrong."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import is_dataclass
from functools import cache
from typing import Any, get_args, get_type_hints

from pydantic import TypeAdapter, ValidationError

from ...core.errors import HoldsupError
from ...core.records import Json
from ..rules.catalogue import TUNABLE_RULES
from .model import Config
from .values import nearest

_UNKNOWN_KEY = "unexpected_keyword_argument"


def validate(table: Json, text: str, origin: str) -> Config:
    # As JSON, lists may become tuples, and still no string becomes a number. JSON has no dates,
    # and no key takes one, so a date becomes another value that no key takes.
    as_json = json.dumps(table, default=lambda date: [None])
    try:
        config = _adapter().validate_json(as_json)
    except ValidationError as error:
        # A mistyped key also leaves the right one missing; the typo is the one to name.
        first = min(error.errors(), key=lambda each: each["type"] != _UNKNOWN_KEY)
        key = [step for step in first["loc"] if isinstance(step, str)]
        raise _error(origin, text, key, _explain(first["type"], first["msg"], key)) from None
    for rule in config.rules:
        if rule not in TUNABLE_RULES:
            raise _error(origin, text, ["rules", rule], _unknown(rule, TUNABLE_RULES))
    return config


@cache
def _adapter() -> TypeAdapter[Config]:
    return TypeAdapter(Config)


def _explain(fault: str, message: str, key: Sequence[str]) -> str:
    if fault == _UNKNOWN_KEY:
        return _unknown(key[-1], _keys_under(key[:-1]))
    if fault == "missing":
        return "is missing. Add it"
    if key[0] == "checks" and len(key) <= 2:
        return 'must be a table: write [checks.NAME], with command = "..." under it'
    if fault in ("dict_type", "dataclass_type"):
        return f"must be a table: write [{'.'.join(key)}], with its keys under it"
    if fault == "tuple_type":
        return 'must be a list, such as ["a", "b"]'
    if key == ["version"]:
        return "is not 1, the only version that this holdsup reads. Upgrade holdsup"
    return f"is not valid: {message.removeprefix('Value error, ').replace('Input', 'it', 1)}"


def _keys_under(key: Sequence[str]) -> Iterable[str]:
    table: Any = Config
    for step in key:
        is_named_by_the_user = not is_dataclass(table)
        table = get_args(table)[1] if is_named_by_the_user else get_type_hints(table)[step]
    return [name for name in get_type_hints(table) if not name.startswith("_")]


def _unknown(key: str, valid: Iterable[str]) -> str:
    return f"is not a known key. The nearest valid key is `{nearest(key, valid)}`"


def _error(origin: str, text: str, key: Sequence[str], problem: str) -> HoldsupError:
    return HoldsupError(f"{origin}, line {_line_of(key, text)}: `{'.'.join(key)}` {problem}.")


def _line_of(key: Sequence[str], text: str) -> int:
    position = max(0, text.find("[tool.holdsup"))
    for step in key:
        name = re.compile(rf"""(?m)^[^#\n]*?(?<![\w-])({re.escape(step)})["']?\s*[=.\]]""")
        line_start = text.rfind("\n", 0, position) + 1
        if found := name.search(text, line_start):
            position = found.start(1)
    return text.count("\n", 0, position) + 1
