"""Look for a name in a source or on disk. What cannot be read counts as empty."""

import os
import posixpath
import re
from pathlib import Path

from ..bulk import files_with, read_texts
from ..source import Source


def is_written(source: Source, word: str, pattern: str, files: str) -> bool:
    """Whether the pattern, which holds this word, is in a file whose name matches `files`."""
    holders = [p for p in files_with(source, [word]) if re.search(files, posixpath.basename(p))]
    return any(re.search(pattern, text, re.M) for text in read_texts(source, holders).values())


def entries(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208 (several times faster)
    except (OSError, ValueError):
        return []


def read(file: Path) -> str:
    try:
        return file.read_text(errors="replace") if file.is_file() else ""
    except OSError:
        return ""
