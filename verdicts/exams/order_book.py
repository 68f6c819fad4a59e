"""What has become of each order. Those who place one and its worker share only these files."""

import json
from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, TypeVar

from ...core.locks import hold, is_held, locked
from ...core.project import Project, write_private
from ...core.records import Cost, as_json
from ...core.stored import load

FORMAT = 1

_Number = TypeVar("_Number", int, float)


@dataclass
class Record:
    format: int = FORMAT
    run: str = ""  # tells the worker that may deliver from those before it
    base: str = ""
    earlier: str | None = None
    is_lasting: bool = False  # the work goes on though no process waits for it
    is_over: bool = False
    digest: str | None = None
    failure: str | None = None
    cost: Cost | None = None  # what no verdict has recorded yet

    def fail(self, failure: str) -> None:
        self.is_over, self.digest, self.failure = True, None, failure

    @property
    def is_delivered(self) -> bool:
        return self.is_over and not self.failure


def orders_folder(state: Path) -> Path:
    return state / "exams" / "orders"


class Entry:
    """One order's record, and two locks: its worker's, and that of whoever waits for it."""

    def __init__(self, project: Project, key: str) -> None:
        self._project = project
        self.path = orders_folder(project.state) / f"{key}.json"
        self._at_work = self.path.with_suffix(".working")
        self._wanted = self.path.with_suffix(".wanted")

    def read(self) -> Record | None:
        """None also where it is damaged, or of another release: the exam is then written anew."""
        try:
            record = load(Record, json.loads(self.path.read_bytes()))
        except (OSError, ValueError):
            return None
        return record if record.format == FORMAT else None

    def write(self, record: Record) -> None:
        write_private(self.path, json.dumps(as_json(record)).encode())

    @contextmanager
    def held(self) -> Generator[Record | None]:
        """For each change, and each look at a lock: to look is to take it for a moment."""
        with locked(self.path.with_name("lock")):
            yield self.read()

    def lock_for_a_worker(self) -> BinaryIO:
        self._at_work.unlink(missing_ok=True)  # one that was withdrawn may still be clearing up
        return hold(self._at_work)

    def want(self) -> BinaryIO:
        """While this is open, someone waits for the exam."""
        self._wanted.touch(0o600)  # a pruning that is under way spares what has changed
        return hold(self._wanted)

    @property
    def has_a_worker(self) -> bool:
        return is_held(self._at_work)

    @property
    def is_wanted(self) -> bool:
        return is_held(self._wanted)

    def lineage(self) -> list["Entry"]:
        """This one, then those that it amends, the nearest first."""
        found: dict[Path, Entry] = {self.path: self}
        entry = self
        while (record := entry.read()) and record.earlier and record.earlier.isalnum():
            entry = Entry(self._project, record.earlier)
            if found.setdefault(entry.path, entry) is not entry:
                break
        return list(found.values())


def entries(project: Project) -> list[Entry]:
    keys = {path.stem for path in orders_folder(project.state).glob("[!.]*.*")}
    return [Entry(project, key) for key in sorted(keys)]


def added(one: Cost | None, other: Cost | None) -> Cost | None:
    if not (one and other):
        return one or other
    return Cost(
        one.seconds + other.seconds,
        _sum(one.tokens_in, other.tokens_in),
        _sum(one.tokens_out, other.tokens_out),
        _sum(one.dollars, other.dollars),
    )


def _sum(one: _Number | None, other: _Number | None) -> _Number | None:
    if one is None or other is None:
        return other if one is None else one
    return one + other
