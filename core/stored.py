"""Turn stored JSON back into records, checking it on the way."""

from functools import cache
from typing import Any, TypeVar

Record = TypeVar("Record")


def load(kind: type[Record], data: Any) -> Record:
    """Raises ValueError where the data does not fit. Unknown keys are passed over."""
    return _adapter(kind).validate_python(data)


@cache
def _adapter(kind: Any) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter[Any](kind)
