"""The outlines of all of a source's files, kept by content."""

import gc
import json
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ...core.project import write_private
from ..bulk import is_written_here, read_texts
from ..source import Source
from . import packages, python
from .outline import Outline

FORMAT = 1
_BATCH = 100
_LONGEST = 1 << 21  # characters; longer files are generated


def is_analysed(path: str) -> bool:
    return path.endswith((".py", *packages.SUFFIXES)) and is_written_here(path)


def outline_of(path: str, text: str) -> Outline:
    if len(text) > _LONGEST:
        return Outline(readable=False)
    return (python if path.endswith(".py") else packages).outline(path, text)


def _loaded(data: bytes) -> Any:
    """The collector would pass over these many small lists again and again, and free none."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        return json.loads(data)
    finally:
        if was_enabled:
            gc.enable()


def read_outlines(source: Source, give_up: Callable[[], bool]) -> dict[str, Outline] | None:
    """None where it gave up. What was read until then is kept for the next time."""
    file = source.snapshots.project.state / "outlines.json"
    version = [FORMAT, *sys.version_info[:2]]  # a newer Python reads more
    entries = source.snapshots.store.entries(source.digest)
    blobs = {os.fsdecode(path): blob.decode() for path, (_, blob) in entries.items()}
    blobs = {path: blob for path, blob in blobs.items() if is_analysed(path)}
    known: dict[str, list[Any]] = {}
    with suppress(OSError, ValueError, LookupError, TypeError):
        stored = _loaded(file.read_bytes())
        if stored["version"] == version:
            known = {p: row for p, row in stored["files"].items() if row[0] == blobs.get(p)}
    missing = [path for path in blobs if path not in known]
    for start in range(0, len(missing), _BATCH):
        if give_up():
            break
        texts = read_texts(source, batch := missing[start : start + _BATCH])
        for path in batch:
            known[path] = [blobs[path], *vars(outline_of(path, texts.get(path, ""))).values()]
    # Reading a few files again is cheaper than writing all.
    if len(missing) * 50 > len(blobs):
        with suppress(OSError):
            stored = {"version": version, "files": known}
            write_private(file, json.dumps(stored, separators=(",", ":")).encode())
    return (
        {path: Outline(*row[1:]) for path, row in known.items()}
        if len(known) == len(blobs)
        else None
    )
