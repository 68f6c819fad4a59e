"""Look into TOML or JSON from outside, which may have any shape."""

from typing import Any, cast

from .records import Json


def as_table(value: Any, *keys: str) -> Json:
    """The table under these keys; empty where there is something else."""
    table = cast("Json", value) if isinstance(value, dict) else {}
    return as_table(table.get(keys[0]), *keys[1:]) if keys else table
