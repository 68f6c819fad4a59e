"""What every stored record needs: an id, a time, and its form as JSON."""

import os
import time
from dataclasses import fields, is_dataclass
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, cast

Json = dict[str, Any]
# Marks a field that is not in the JSON, and so has its default in a record that is read back.
UNSTORED = {"stored": False}


def new_id() -> str:
    return os.urandom(6).hex()


def now() -> str:
    return datetime.fromtimestamp(time.time(), UTC).isoformat(timespec="milliseconds")


def stored_fields(record: Any) -> list[str]:
    return [each.name for each in fields(record) if each.metadata.get("stored", True)]


def as_json(value: Any) -> Any:
    """Turn records into plain lists and dicts, without the fields that are not stored."""
    if is_dataclass(value):
        return {name: as_json(getattr(value, name)) for name in stored_fields(value)}
    if isinstance(value, tuple | list):
        return [as_json(item) for item in cast("list[Any]", value)]
    return value.value if isinstance(value, StrEnum) else value
