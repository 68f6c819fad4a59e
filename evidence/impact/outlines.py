"""The outlines of all of a source's files, kept by content."""

import gc
import json
import os
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...core.project import write_private
from ..bulk import read_texts
from ..source import Source
from .imports import imports_for
from .outline import Outline

Row = list[Any]  # a file's blob, then the fields of its outline

FORMAT = 1
_VERSION = [FORMAT, *sys.version_info[:2]]  # a newer interpreter reads more
_BATCH = 100
_LONGEST = 1 << 21  # characters; longer files are generated
_WORTH_SAVING = 1 / 50  # reading a smaller share of the files again is cheaper than writing all


def outline_of(path: str, text: str) -> Outline:
    imports = imports_for(path)
    if imports is None or len(text) > _LONGEST:
        return Outline(readable=False)
    return imports.outline(path, text)


def read_outlines(source: Source, give_up: Callable[[], bool]) -> dict[str, Outline] | None:
    """None where it gave up. What was read until then is kept for the next time."""
    cache = source.snapshots.project.state / "outlines.json"
    blobs = _analysed_blobs(source)
    rows = _saved_rows(cache, blobs)
    missing = [path for path in blobs if path not in rows]
    for start in range(0, len(missing), _BATCH):
        if give_up():
            break
        batch = missing[start : start + _BATCH]
        texts = read_texts(source, batch)
        for path in batch:
            found = outline_of(path, texts.get(path, ""))
            rows[path] = [blobs[path], found.symbols, found.uses, found.public, found.readable]
    if len(missing) > len(blobs) * _WORTH_SAVING:
        _save(cache, rows)
    if len(rows) < len(blobs):
        return None
    return {path: Outline(*row[1:]) for path, row in rows.items()}


def _analysed_blobs(source: Source) -> dict[str, str]:
    blobs: dict[str, str] = {}
    for name, (_, blob) in source.snapshots.store.entries(source.digest).items():
        path = os.fsdecode(name)
        if imports_for(path):
            blobs[path] = blob.decode()
    return blobs


def _saved_rows(cache: Path, blobs: Mapping[str, str]) -> dict[str, Row]:
    """Those whose file is still the same. The cache may be missing or damaged."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        stored = _load_json(cache.read_bytes())
        if stored["version"] == _VERSION:
            return {path: row for path, row in stored["files"].items() if row[0] == blobs.get(path)}
    return {}


def _save(cache: Path, rows: Mapping[str, Row]) -> None:
    stored = {"version": _VERSION, "files": rows}
    with suppress(OSError):
        write_private(cache, json.dumps(stored, separators=(",", ":")).encode())


def _load_json(data: bytes) -> Any:
    """The collector would pass over these many small lists again and again, and free none."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        return json.loads(data)
    finally:
        if was_enabled:
            gc.enable()
