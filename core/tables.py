"""Look into TOML or JSON from outside, which may have any shape."""

import json
from collections.abc import Iterable
from typing import Any, cast

from .records import Json


def as_table(value: Any, *keys: str) -> Json:
    """The table under these keys; empty where there is something else."""
    for key in keys:
        value = as_table(value).get(key)
    return cast("Json", value) if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    """For a setting that takes one value or several."""
    if isinstance(value, list):
        return cast("list[Any]", value)
    return [] if value is None or value == "" else [value]


def as_strings(value: Any) -> list[str]:
    """The strings in a list; empty where there is something else."""
    items = cast("list[object]", value) if isinstance(value, list) else []
    return [item for item in items if isinstance(item, str)]


def as_tables(value: Any) -> list[Json]:
    """The items of a list, each as a table; empty where there is something else."""
    items = cast("list[object]", value) if isinstance(value, list) else []
    return [as_table(item) for item in items]


def only_keys(table: Json, keys: Iterable[str]) -> Json:
    return {key: table[key] for key in keys if key in table}


def json_table(text: str | bytes) -> Json:
    """The object in a JSON text; empty where there is something else, or no JSON."""
    return as_table(json_value(text))


def json_value(text: str | bytes) -> Any:
    """None where there is no JSON."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
