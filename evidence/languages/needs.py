"""What a file of code cannot be loaded or built without."""

import re
from collections.abc import Iterator
from typing import NamedTuple


class Need(NamedTuple):
    line: int
    paths: tuple[str, ...]  # from the project's root; any one of them will do


def numbered(pattern: str, text: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Each match, with its line."""
    line, at = 1, 0
    for match in re.finditer(pattern, text):
        line += text.count("\n", at, match.start())
        at = match.start()
        yield line, match
