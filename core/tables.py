"""Look into TOML or JSON from outside, which may have any shape."""

from typing import Any, cast

from .records import Json


def as_table(value: Any, *keys: str) -> Json:
    """The table under these keys; empty where there is something else."""
    for key in keys:
        value = as_table(value).get(key)
    return cast("Json", value) if isinstance(value, dict) else {}
