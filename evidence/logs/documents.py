"""A file that is one report from end to end, which is read whole and not line by line."""

import re
import zlib
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from ...core.text import decode
from ..runners import runner_named
from ..runners.registry import REGISTRY
from .limits import MAX_DOCUMENT_BYTES, Budget, LimitError
from .run import Run

_OPENING_BYTES = 1 << 10


def read_whole(
    chunks: Iterator[bytes], folder: Path | None, budget: Budget
) -> tuple[list[Run], Iterator[bytes]]:
    """Its runs, if it is such a file. If not, its chunks again. `folder` is where it lies."""
    data = bytearray()
    try:
        while len(data) < _OPENING_BYTES and (chunk := next(chunks, None)) is not None:
            data += chunk
        owner = _owner(decode(bytes(data[:_OPENING_BYTES])).lstrip())
        read = runner_named(owner).output.document if owner else None
        for chunk in chain([b""], chunks) if read else ():
            data += chunk
            if len(data) > MAX_DOCUMENT_BYTES:
                raise LimitError(f"is a JSON report of over {MAX_DOCUMENT_BYTES >> 20} MiB")
    except (EOFError, zlib.error) as error:  # what was unpacked before the damage still counts
        return [], _ending_in(bytes(data), error)
    if read and (runs := read(decode(bytes(data)), folder, budget)):
        budget.spend_bytes(len(data))
        return runs, iter(())
    return [], chain([bytes(data)], chunks)


def _owner(opening: str) -> str | None:
    if not opening.startswith("{"):
        return None
    owners = (name for name, e in REGISTRY.items() if e.opening and re.match(e.opening, opening))
    return next(owners, None)


def _ending_in(data: bytes, error: Exception) -> Iterator[bytes]:
    yield data
    raise error
