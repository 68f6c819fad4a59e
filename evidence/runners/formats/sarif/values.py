"""The properties of a SARIF object, each held to the type that the specification gives it."""

from collections.abc import Collection
from typing import Any, TypeVar, cast

from .....core.records import Json

_T = TypeVar("_T")
_TYPE_NAMES = {"dict": "an object", "list": "an array", "str": "a string", "int": "an integer"}


class InvalidError(ValueError):
    """The report breaks the specification, or lacks a part. The message says where."""


def _typed(owner: Json, key: str, wanted: type[_T], default: _T) -> _T:
    """Producers write null for what they leave out."""
    value = owner.get(key)
    if value is None:
        return default
    if type(value) is not wanted:  # `isinstance` would take true for a number
        raise InvalidError(f"`{key}` is not {_TYPE_NAMES[wanted.__name__]}")
    return cast("_T", value)


def table(owner: Json, key: str) -> Json:
    return _typed(owner, key, cast("type[Json]", dict), {})


def string(owner: Json, key: str) -> str:
    return _typed(owner, key, str, "")


def integer(owner: Json, key: str) -> int:
    """-1 where it is absent, as for every index in SARIF."""
    return _typed(owner, key, int, -1)


def array(owner: Json, key: str) -> list[Any]:
    return _typed(owner, key, cast("type[list[Any]]", list), [])


def tables(owner: Json, key: str) -> list[Json]:
    return [an_object(item, key) for item in array(owner, key)]


def first(owner: Json, key: str) -> Json:
    items = tables(owner, key)
    return items[0] if items else {}


def an_object(item: object, key: str) -> Json:
    if not isinstance(item, dict):
        raise InvalidError(f"an item of `{key}` is not an object")
    return cast("Json", item)


def choice(owner: Json, key: str, allowed: Collection[str]) -> str:
    """Empty where it is absent. These decide the outcome, so null does not pass for that."""
    if key not in owner:
        return ""
    value = owner[key]
    if not isinstance(value, str) or value not in allowed:
        raise InvalidError(f"`{key}` is none of {', '.join(allowed)}")
    return value


def item_at(items: list[Json], index: int, what: str) -> Json:
    if not 0 <= index < len(items):
        raise InvalidError(f"it refers to {what} {index}, which it does not hold")
    return items[index]
