"""Transcripts on disk, which may be huge, compressed, torn or of another project."""

import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from io import BufferedIOBase
from itertools import islice
from pathlib import Path

from ...core.project import Project
from ...core.records import Json
from ...core.tables import json_table
from ...core.text import GZIP_START

TORN = b"{\n"  # stands for a row that cannot be read

_LONGEST_LINE = 16 << 20  # longer ones hold images, and are passed over
_LINES_THAT_TELL = 200
_ZSTD = b"\x28\xb5\x2f\xfd"


def lines_of(path: Path) -> Generator[bytes]:
    with _opened(path) as file:
        while line := file.readline(_LONGEST_LINE):
            if len(line) < _LONGEST_LINE or line.endswith(b"\n"):
                yield line
                continue
            while line and not line.endswith(b"\n"):
                line = file.readline(1 << 20)
            yield TORN


def first_lines(path: Path) -> Generator[bytes]:
    """Enough to tell whose transcript it is, and of which folder."""
    with closing(lines_of(path)) as lines:
        yield from islice(lines, _LINES_THAT_TELL)


def first_rows(path: Path) -> Iterator[Json]:
    """Raises OSError where the file holds something else."""
    has_text = has_rows = False
    for line in first_lines(path):
        has_text = has_text or bool(line.strip())
        if row := json_table(line):
            has_rows = True
            yield row
    if has_text and not has_rows:
        raise OSError("none of its first lines is JSON")


def is_indented(path: Path) -> bool:
    """Whether it is one JSON document, with two spaces for each level."""
    match list(islice(first_lines(path), 2)):
        case [first, second]:
            return first.strip().endswith(b"{") and second.startswith(b'  "')
        case _:
            return False


def indented_items(path: Path) -> Iterator[bytes]:
    """The objects in the lists of such a document, one at a time. Each stands four spaces in."""
    item: list[bytes] = []
    for line in lines_of(path):
        if item or line.startswith(b"    {"):
            item.append(line)
        if item and line.startswith(b"    }"):
            yield b"".join(item).rstrip(b",\r\n")
            item = []
    if item:
        yield TORN


def end_of(path: Path, size: int) -> str:
    """The last bytes of a file in which an agent kept some output. Empty if it has gone."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                file.seek(max(0, path.stat().st_size - size))
                return file.read(size).decode(errors="replace")
    return ""


def belongs_to(folder: str | None, root: Path) -> bool:
    """Whether a folder is in this project, and not in another one inside it."""
    if not folder:
        return False
    try:
        path = Path(folder).resolve()
        if path == root:
            return True
        if not path.is_relative_to(root) or (path / ".git").exists():
            return False
    except (OSError, ValueError, RuntimeError):
        return False
    return Project.at(path).root in (root, path)


def may_belong_to(transcript: Path, root: Path, folder_of: Callable[[Path], str | None]) -> bool:
    """One that cannot be read is kept, so that the audit names it and says why."""
    try:
        return belongs_to(folder_of(transcript), root)
    except OSError:
        return True


@contextmanager
def _opened(path: Path) -> Generator[BufferedIOBase]:
    """Unpacked as it is read. Whatever is wrong with the file is an OSError."""
    with path.open("rb") as file:
        start = file.peek(len(_ZSTD))
        if start.startswith(_ZSTD):
            if sys.version_info >= (3, 14):
                from compression import zstd
            else:
                from backports import zstd
            unpacked, fault = zstd.ZstdFile(file), zstd.ZstdError
        elif start.startswith(GZIP_START):
            import gzip
            import zlib

            unpacked, fault = gzip.GzipFile(fileobj=file), zlib.error
        else:
            yield file
            return
        try:
            with unpacked:
                yield unpacked
        except EOFError:
            raise OSError("its compressed data is cut short") from None
        except fault as error:
            raise OSError(f"its compressed data is damaged ({error})") from None
