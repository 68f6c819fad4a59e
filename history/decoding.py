"""Turn a stored verdict back into its record, whether from a line, a file or a row of DuckDB."""

from datetime import UTC, datetime
from typing import Any, cast

from ..core.errors import HoldsupError
from ..core.records import Json, Verdict
from ..core.stored import Misfit, load


def read_verdict(stored: Json) -> Verdict:
    """Keys that an older holdsup did not write get defaults. In DuckDB they are null."""
    # Without these two, a verdict would be given a new id and the time of now.
    data: Json = {"id": None, "time": None} | _without_nulls(stored)
    if isinstance(time := data["time"], datetime):
        data["time"] = iso_time(time)
    try:
        return load(Verdict, data)
    except Misfit as misfit:
        raise HoldsupError(
            f"verdict {stored.get('id')} cannot be read ({misfit}). "
            "It is damaged, or from a newer holdsup; `holdsup log --check` tells which."
        ) from None


def iso_time(time: datetime) -> str:
    """A time from DuckDB as the JSON has it."""
    return _zoned(time).isoformat(timespec="milliseconds")


def time_of(data: Json) -> datetime | None:
    """None where a damaged record has no time."""
    try:
        return _zoned(datetime.fromisoformat(str(data.get("time"))))
    except ValueError:
        return None


def _zoned(time: datetime) -> datetime:
    return time.replace(tzinfo=time.tzinfo or UTC)


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        items = cast("Json", value).items()
        return {key: _without_nulls(item) for key, item in items if item is not None}
    if isinstance(value, list):
        return [_without_nulls(item) for item in cast("list[Any]", value)]
    return value
