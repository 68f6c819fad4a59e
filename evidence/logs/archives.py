"""Zip files, above all the one that GitHub offers as "Download log archive"."""

import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from typing import IO

from ...core.errors import HoldsupError
from .limits import MAX_FILES, MAX_LOG_BYTES, LimitError

_JOB = re.compile(r"-?\d+_(.+)\.txt")
_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError)


def members(name: str, file: IO[bytes], head: bytes) -> Iterator[tuple[str, str, IO[bytes]]]:
    """Yield the name, CI job and content of each log. `head` has been read from `file` already."""
    with ExitStack() as stack:
        if not file.seekable():
            spool = stack.enter_context(tempfile.TemporaryFile())
            spool.write(head)
            shutil.copyfileobj(file, spool)
            file = spool
        try:
            archive = stack.enter_context(zipfile.ZipFile(file))
            entries = _checked_entries(archive)
        except _DAMAGED as error:
            raise HoldsupError(f"cannot unpack {name}: {error}. Download it again.") from None
        # GitHub stores each job whole, as 0_job.txt, and again step by step, as job/1_step.txt.
        jobs = {e.filename: m[1] for e in entries if (m := _JOB.fullmatch(e.filename))}
        whole = set(jobs.values())
        for entry in sorted(entries, key=lambda entry: _in_order(entry.filename)):
            folder = entry.filename.rpartition("/")[0]
            if folder not in whole and not folder.startswith("__MACOSX"):
                with archive.open(entry) as content:
                    yield entry.filename, jobs.get(entry.filename, folder), content


def _checked_entries(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    if len(entries) > MAX_FILES:
        raise LimitError(f"holds more than {MAX_FILES:,} files")
    if sum(entry.file_size for entry in entries) > MAX_LOG_BYTES:
        raise LimitError(f"is over {MAX_LOG_BYTES >> 20:,} MiB unpacked")
    if damaged := archive.testzip():
        raise zipfile.BadZipFile(f"{damaged} is damaged")
    return entries


def _in_order(name: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(9), name)
