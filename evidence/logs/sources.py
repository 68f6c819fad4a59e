"""Logs as people hand them over: files, globs, folders, gzip, zip and standard input."""

import os
import stat
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from io import BufferedReader
from itertools import chain, islice
from pathlib import Path
from typing import IO, TYPE_CHECKING

from ...core.errors import HoldsupError
from ...core.records import CheckKind, CheckResult, Outcome
from ...core.text import listing, printable
from .blocks import BLOCK_BYTES
from .finding import files_in, matches
from .limits import MAX_LINE_BYTES, MAX_ZIP_DEPTH, Budget, LimitError
from .parser import Log
from .results import results_of
from .run import Role, Run

if TYPE_CHECKING:
    from .strays import Stray

_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_NOTHING_KNOWN = (
    "no output of a known test runner, linter or type checker was found in it. "
    "Run its job again, or give the runner's JUnit XML"
)
_MOST_NAMED = 20
_NAME_WIDTH = 60


def read_logs(sources: Sequence[str], cwd: Path) -> list[CheckResult]:
    """Read logs as shards of one run. A log that no reader knows gives an unknown result."""
    logs = _Logs(cwd)
    for source in dict.fromkeys(sources):
        logs.add(source)
    results = results_of(logs.runs, logs.budget, names_files=logs.files_read > 1)
    if all(run.role is Role.COVERAGE for run in logs.runs if run.role is not Role.WRAPPER):
        detail = "a coverage total does not say whether the tests passed"
        results = [
            replace(r, outcome=Outcome.UNKNOWN, detail=detail) if r.outcome is Outcome.PASS else r
            for r in results
        ]
    results += logs.unread
    if results and (notes := tuple(logs.notes())):
        results[0] = replace(results[0], notes=(*results[0].notes, *notes))
    return results


class _Logs:
    def __init__(self, cwd: Path) -> None:
        self.budget = Budget()
        self.runs: list[Run] = []
        self.unread: list[CheckResult] = []
        self._cwd = cwd.absolute()
        self._is_known: dict[str, bool] = {}  # by each file's real path
        self._read_well: list[str] = []  # the files in which something was recognised
        self._strays: list[Stray] = []  # the others, of the source that is being read
        self._passed_over: list[str] = []
        self.files_read = 0

    def add(self, source: str) -> None:
        if source == "-":
            self._add_standard_input()
            return
        paths = matches(source, self._cwd)
        for path in paths:
            self._add_path(path, is_alone=len(paths) == 1)

    def notes(self) -> Iterator[str]:
        if self._passed_over:
            names = ", ".join(map(_short, self._passed_over[:_MOST_NAMED]))
            more = len(self._passed_over) - _MOST_NAMED
            rest = f" and {more:,} more" if more > 0 else ""
            yield f"other files do not look like reports, and were ignored: {names}{rest}"
        with_tests = {run.file for run in self.runs if run.outcome is not Outcome.EMPTY}
        if with_tests and (idle := sorted({run.file for run in self.runs} - with_tests)):
            yield f"no test was executed in {listing(idle)}"

    def _add_standard_input(self) -> None:
        if sys.stdin is None or sys.stdin.isatty():  # pyright: ignore[reportUnnecessaryComparison]
            raise HoldsupError("-e - reads a log from a pipe, and there is none. Give a file.")
        before = len(self._read_well)
        self._read("standard input", sys.stdin.buffer)
        self._settle("standard input", is_known=len(self._read_well) > before)

    def _add_path(self, path: Path, is_alone: bool) -> None:
        name = str(path.relative_to(self._cwd) if path.is_relative_to(self._cwd) else path)
        try:
            if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises where access is denied)
                is_known = self._read_folder(path, name)
            else:
                is_known = self._read_file(path, name, depth=0)
        except OSError as error:
            cause = error.strerror or error
            if is_alone:
                raise HoldsupError(
                    f"cannot read the log {path}: {cause}. Check the path."
                ) from None
            self._unknown(name, _cannot_open(path, error))
            return
        self._settle(name, is_known)

    def _read_folder(self, folder: Path, name: str) -> bool:
        is_known = False
        for path in files_in(folder):
            inner = str(Path(name, path.relative_to(folder)))
            try:
                mode = path.stat().st_mode
                if stat.S_ISDIR(mode):
                    self._stray(inner, "it is a folder that cannot be listed. Give access to it")
                elif stat.S_ISREG(mode):
                    is_known |= self._read_file(path, inner, depth=1)
                else:  # a pipe would never end
                    self._stray(inner, "")
            except OSError as cause:
                self._stray(inner, _cannot_open(path, cause))
        return is_known

    def _read_file(self, path: Path, name: str, depth: int) -> bool:
        """Whether anything in it was recognised. No file is read twice."""
        real = os.path.realpath(path)
        if real not in self._is_known:
            before = len(self._read_well)
            with path.open("rb") as file:
                self._read(name, file, depth=depth)
            self._is_known[real] = len(self._read_well) > before
        return self._is_known[real]

    def _read(self, name: str, file: IO[bytes], job: str = "", depth: int = 0) -> None:
        """At depth 0, the user named it as a check's log. In a folder or zip it may be anything."""
        if depth and self._is_left_closed(name):
            return
        try:
            head = file.read(len(_ZIP))
            if head == _ZIP:
                self._read_zip(name, file, depth)
                return
            if file.seekable() and issubclass(type(file), BufferedReader):
                _refuse_if_huge(head, file)
            self._read_log(name, _chunks(head, file), job, is_named=not depth)
        except LimitError as error:
            raise HoldsupError(
                f"the log {name} {error}. Give a smaller log, or the runner's JUnit XML."
            ) from None

    def _is_left_closed(self, name: str) -> bool:
        from .strays import is_asset, is_other_archive

        if is_asset(name) or is_other_archive(name):
            self._stray(name, "only zip and gzip are unpacked. Unpack it, or remove it")
            return True
        return False

    def _read_zip(self, name: str, file: IO[bytes], depth: int) -> None:
        from .archives import CannotUnpack, members

        if depth > MAX_ZIP_DEPTH:
            self._stray(name, "it lies in too many other archives. Unpack them")
            return
        try:
            for member in members(file, _ZIP, self.budget):
                inner = f"{name}/{member.name}"
                try:
                    with member.open() as content:
                        self._read(inner, content, member.job, depth + 1)
                except CannotUnpack as cause:
                    self._stray(inner, str(cause))
        except CannotUnpack as cause:
            if not depth:
                raise HoldsupError(f"cannot unpack {name}: {cause}.") from None
            self._stray(name, f"it cannot be unpacked: {cause}")

    def _read_log(self, name: str, chunks: Iterator[bytes], job: str, is_named: bool) -> None:
        log = Log(self.budget, (self._cwd,))
        start = bytearray()
        damaged = False
        try:
            path = self._cwd / name  # nothing is there for a pipe, or for a member of a zip
            for chunk in log.unless_whole(chunks, path.parent if os.path.isfile(path) else None):  # noqa: PTH113
                log.feed(chunk)
                if not is_named and len(start) <= MAX_LINE_BYTES:
                    start += chunk
        except (EOFError, zlib.error):
            damaged = True
            detail = "the compressed log is cut off or damaged. Download it again"
            self._unsettled(name, Outcome.INCOMPLETE, detail)
        log.flush()
        self.files_read += 1
        runs = log.runs()
        if damaged:  # that a run in it breaks off is no news
            runs = [run for run in runs if run.closed or run.outcome is not Outcome.INCOMPLETE]
        for run in runs:
            run.source, run.file = self.files_read, _short(name)
            run.place = f"{job} {run.place}".strip()
        self.runs += runs
        if damaged or any(map(_tells_an_outcome, runs)):
            self._read_well.append(name)
        elif not is_named:
            from .strays import examined

            self._strays.append(
                examined(name, bytes(start) if len(start) <= MAX_LINE_BYTES else None)
            )
        elif problem := log.set_up_problem():
            self._unsettled(Path(name).name, Outcome.ERROR, problem)
            self._read_well.append(name)

    def _stray(self, name: str, cause: str) -> None:
        from .strays import unreadable

        self._strays.append(unreadable(name, cause))

    def _settle(self, source: str, is_known: bool) -> None:
        """Account for each file of a source in which nothing was recognised."""
        lost: dict[str, str] = {}
        if self._strays:
            from .strays import lost_among

            lost = lost_among(self._strays, self._read_well)
            self._passed_over += [each.name for each in self._strays if each.name not in lost]
            self._strays = []
        for name in islice(lost, _MOST_NAMED):
            self._unknown(name, lost[name])
        if rest := list(lost)[_MOST_NAMED:]:
            self._unknown(source, f"nothing could be read from {listing(rest)}")
        if not (lost or is_known):
            self._unknown(source, _NOTHING_KNOWN)

    def _unknown(self, name: str, detail: str) -> None:
        self._unsettled(name, Outcome.UNKNOWN, detail)

    def _unsettled(self, name: str, outcome: Outcome, detail: str) -> None:
        self.unread.append(CheckResult(_short(name), CheckKind.OTHER, outcome, detail=detail))


def _short(name: str) -> str:
    """The end of a path is what tells one shard from another."""
    name = " ".join(printable(name).split())
    return name if len(name) <= _NAME_WIDTH else f"…{name[1 - _NAME_WIDTH :]}"


def _cannot_open(path: Path, error: OSError) -> str:
    if isinstance(error, FileNotFoundError) and os.path.islink(path):  # noqa: PTH114
        return "it is a link to nothing. Fix the link, or remove it"
    return f"it cannot be opened ({error.strerror}). Give access to it, or remove it"


def _tells_an_outcome(run: Run) -> bool:
    return run.role is not Role.WRAPPER or (run.outcome is not Outcome.PASS and not run.units)


def _refuse_if_huge(head: bytes, file: IO[bytes]) -> None:
    """Measuring is far quicker than reading, so a refusal need not wait for it."""
    start = file.tell()
    size = file.seek(0, os.SEEK_END)
    file.seek(start)
    trial = Budget()
    trial.spend_bytes(size)
    if head.startswith(_GZIP) and size > 1 << 18:
        with suppress(EOFError, zlib.error):
            for chunk in _chunks(head, file):
                trial.spend_bytes(len(chunk))
        file.seek(start)


def _chunks(head: bytes, file: IO[bytes]) -> Iterator[bytes]:
    packed = chain([head], iter(lambda: file.read(BLOCK_BYTES), b""))
    return _gunzipped(packed) if head.startswith(_GZIP) else packed


def _gunzipped(packed: Iterator[bytes]) -> Iterator[bytes]:
    """Unpack a block at a time, so that a small file cannot fill the memory."""
    unpacker = zlib.decompressobj(wbits=31)
    for data in packed:
        while data := data.lstrip(b"\0") if unpacker.eof else data:
            if unpacker.eof:  # `cat a.gz b.gz` is a gzip file too
                unpacker = zlib.decompressobj(wbits=31)
            yield unpacker.decompress(data, BLOCK_BYTES)
            data = unpacker.unused_data if unpacker.eof else unpacker.unconsumed_tail
    yield unpacker.flush()
    if not unpacker.eof:
        raise EOFError
