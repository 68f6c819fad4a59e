"""Turn stored JSON back into records, checking it on the way."""

from functools import cache
from typing import Any, TypeVar

Record = TypeVar("Record")


class Misfit(ValueError):
    """Stored data does not fit its record. The message names the first place where it does not."""


def load(kind: type[Record], data: Any) -> Record:
    """Raises Misfit. Unknown keys are passed over."""
    from pydantic import ValidationError

    try:
        return _adapter(kind).validate_python(data)
    except ValidationError as error:
        [first, *_] = error.errors()
        place = ".".join(map(str, first["loc"]))
        raise Misfit(f"{place}: {first['msg']}") from None


@cache
def _adapter(kind: Any) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter[Any](kind)
