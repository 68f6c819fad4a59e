"""The append-only, hash-chained record of a project. `docs/history.md` has the format."""

import fcntl
import hashlib
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from ..core.errors import HoldsupError
from ..core.project import make_private, write_private
from ..core.records import Json
from ..core.redact import redact_json

FORMAT = 1
_FIRST_PREV = "0" * 64
_SEAL_LENGTH = len(',"hash":""}\n') + 64


@dataclass(frozen=True)
class Head:
    seq: int = 0
    hash: str = _FIRST_PREV


@dataclass(frozen=True)
class Break:
    line: int
    record: str | None  # the id in the broken record, where it can be read
    cause: str


class Journal:
    def __init__(self, state: Path) -> None:
        self.path = state / "journal.jsonl"
        # A chain cannot show that its last records were removed; this file can.
        self._head_path = state / "journal.head"

    def append(self, kind: str, data: Json) -> Head:
        """Add a record, redacted. It is on disk when this returns."""
        data = redact_json(data)
        make_private(self.path.parent)
        descriptor = os.open(self.path, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600)
        with os.fdopen(descriptor, "r+b", buffering=0) as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            last = max(self._mend_tail(file), self.head(), key=lambda head: head.seq)
            record = {"v": FORMAT, "seq": last.seq + 1, "prev": last.hash, "type": kind}
            text = json.dumps(record | {"data": data}, separators=(",", ":"), ensure_ascii=False)
            body = text[:-1].encode(errors="replace")
            head = Head(last.seq + 1, hashlib.sha256(body).hexdigest())
            _write_whole(file, body + f',"hash":"{head.hash}"}}\n'.encode())
            write_private(self._head_path, f"{head.seq} {head.hash}\n".encode())
        return head

    def head(self) -> Head:
        try:
            seq, digest = self._head_path.read_text().split()
            return Head(int(seq), digest)
        except (OSError, ValueError):
            return Head()

    def read(self, kind: str) -> Iterator[Json]:
        """The data of every record of one kind, oldest first. Damaged lines are passed over."""
        mark, ours = f'"type":"{kind}"'.encode(), f'{{"v":{FORMAT},'.encode()
        for line in self._lines():
            if line.startswith(ours) and mark not in line[:160]:
                continue
            if (record := self._parse(line)) and record["type"] == kind:
                yield record["data"]

    def check(self) -> tuple[int, Break | None]:
        """Count the sound records, up to the first break in the chain."""
        expected, last = self.head(), Head()
        for number, line in enumerate(self._lines(), 1):
            record = self._parse(line)
            if record is None:
                return last.seq, Break(number, None, "it is not a journal record")
            name = record["data"].get("id")
            if hashlib.sha256(line[:-_SEAL_LENGTH]).hexdigest() != record["hash"]:
                return last.seq, Break(number, name, "its content does not match its hash")
            if (record["seq"], record["prev"]) != (last.seq + 1, last.hash):
                return last.seq, Break(number, name, "it does not follow the record before it")
            last = Head(record["seq"], record["hash"])
            if last.seq == expected.seq and last != expected:
                return last.seq - 1, Break(number, name, "it is not the record that was written")
        if last.seq < expected.seq:
            return last.seq, Break(last.seq + 1, None, "it is missing from the end of the file")
        return last.seq, None

    def _lines(self) -> Iterator[bytes]:
        try:
            with self.path.open("rb") as file:
                # A line without its newline is being written, or was torn by a crash.
                yield from (line for line in file if line.endswith(b"\n"))
        except (FileNotFoundError, NotADirectoryError):
            return

    def _parse(self, line: bytes) -> Json | None:
        record: Any
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            return None
        match record:
            case {"v": int(version)} if version > FORMAT:
                raise newer_format(self.path, version)
            case {"seq": int(), "prev": str(), "hash": str(), "type": str(), "data": dict()}:
                return record
            case _:
                return None

    def _mend_tail(self, file: BinaryIO) -> Head:
        """Cut off a torn last line, and return the last record that can be read."""
        size, window = file.seek(0, os.SEEK_END), 1 << 14
        while True:
            start = file.seek(max(0, size - window))
            *lines, torn = file.read().split(b"\n")
            whole = lines[1:] if start else lines
            record = next(filter(None, map(self._parse, reversed(whole))), None)
            if record or not start:
                break
            window *= 8
        if torn and (unended := self._parse(torn)):
            file.write(b"\n")
            record = unended
        elif torn:
            file.truncate(size - len(torn))
        return Head(record["seq"], record["hash"]) if record else Head()


def newer_format(path: Path, version: int) -> HoldsupError:
    return HoldsupError(
        f"{path} has format {version}, from a newer holdsup; this one reads format {FORMAT}. "
        "Upgrade holdsup. Nothing was changed."
    )


def _write_whole(file: BinaryIO, line: bytes) -> None:
    size = file.seek(0, os.SEEK_END)
    try:
        while line:
            line = line[file.write(line) :]
        os.fsync(file.fileno())
    except OSError:
        file.truncate(size)
        raise
