"""Read the files that `holdsup export`, `log --json` and `verify --json` write."""

import glob
import io
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import duckdb

from ..core.errors import HoldsupError
from ..core.records import Json
from ..core.text import decode, one_line, sniff_encoding
from .batch import Batch
from .tail import unreadable

Query = Callable[[str, Json], Iterator[Json]]


def batches(paths: Sequence[Path], query: Query, size: int) -> Iterator[tuple[Batch, int]]:
    """The files' records in batches of about `size` bytes, each with how many files are done."""
    batch = Batch()
    for done, path in enumerate(paths):
        for line in _lines(path, query):
            batch.add([line], path)
            if batch.size > size:
                yield batch, done
                batch = Batch()
    yield batch, len(paths)


def _lines(path: Path, query: Query) -> Iterator[str]:
    try:
        if path.suffix == ".parquet":
            # By way of JSON, so that columns may come and go between versions.
            sql = "SELECT to_json(v) AS line FROM read_parquet($path, hive_partitioning = 0) v"
            yield from (row["line"] for row in query(sql, {"path": glob.escape(str(path))}))
        elif path.suffix == ".json":
            yield from _documents(decode(path.read_bytes()))
        else:
            with path.open("rb") as raw:
                encoding = sniff_encoding(raw.peek(200))
                file = io.TextIOWrapper(raw, encoding, errors="replace")
                yield from (line.rstrip("\n") for line in file)
    except OSError as error:
        raise unreadable(path, error) from None
    except duckdb.Error as error:
        raise HoldsupError(
            f"cannot read {path}: {one_line(str(error))}. Export it again."
        ) from None


def _documents(text: str) -> list[str]:
    """One JSON object a line, or a single one that is spread over many."""
    lines = text.strip().split("\n")
    return lines if lines[0].rstrip().endswith("}") else [" ".join(lines)]
