"""Write and read one line of the journal. `docs/history.md` has the format."""

import hashlib
import json
import re
from collections.abc import Container, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..core.errors import HoldsupError
from ..core.records import Json
from ..core.tables import json_table

FORMAT = 1

_HEADER = re.compile(rf'\{{"v":{FORMAT},"seq":\d+,"prev":"\w+","type":"(\w+)"')
_HEADER_BYTES = 160
_SEAL_BYTES = len(',"hash":""}\n') + 64


class Record(NamedTuple):
    kind: str
    data: Json
    # Its place in the chain. A line that another tool has filtered may come without one.
    seq: int = 0
    prev: str = ""
    hash: str = ""

    @property
    def id(self) -> str:
        return str(self.data.get("id"))


def seal(kind: str, data: Json, seq: int, prev: str) -> tuple[bytes, str]:
    """A record's line, and its hash."""
    record = {"v": FORMAT, "seq": seq, "prev": prev, "type": kind, "data": data}
    text = json.dumps(record, separators=(",", ":"), ensure_ascii=False)
    body = text.removesuffix("}").encode(errors="replace")
    digest = hashlib.sha256(body).hexdigest()
    return body + f',"hash":"{digest}"}}\n'.encode(), digest


def hash_of(line: bytes) -> str:
    """The hash that a whole line should end with."""
    return hashlib.sha256(line[:-_SEAL_BYTES]).hexdigest()


def parse(line: str | bytes, path: Path) -> Record | None:
    """None for a damaged line. A newer format is an error, which names `path`."""
    match json_table(line):
        case {"v": int(version)} if version > FORMAT:
            raise HoldsupError(
                f"{path} has format {version}, from a newer holdsup; "
                f"this one reads format {FORMAT}. Upgrade holdsup. Nothing was changed."
            )
        case {"type": str(kind), "data": dict(), "seq": int(), "prev": str(), "hash": str()} as it:
            return Record(kind, it["data"], it["seq"], it["prev"], it["hash"])
        case {"type": str(kind), "data": dict(), "v": int()} as it:
            return Record(kind, it["data"])
        case _:
            return None


def kind_of(line: str) -> str | None:
    """The kind of a line that starts as we write one. It spares parsing the rest."""
    header = _HEADER.match(line)
    return header[1] if header else None


def records_in(lines: Iterable[bytes], path: Path, kinds: Container[str]) -> Iterator[Record]:
    """The chained records of these kinds. Damaged lines are passed over."""
    for line in lines:
        kind = kind_of(line[:_HEADER_BYTES].decode("latin-1"))
        if kind and kind not in kinds:
            continue
        record = parse(line, path)
        if record and record.hash and record.kind in kinds:
            yield record
