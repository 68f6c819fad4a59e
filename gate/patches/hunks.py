"""Fit hunks to a file: exactly, with no fuzz, and only where there is one place for them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..refusal import Refusal

_OPPOSITE = {b"+": b"-", b"-": b"+", b" ": b" "}


@dataclass(frozen=True)
class Hunk:
    name: str
    old_start: int
    new_start: int
    lines: tuple[bytes, ...]  # each with its mark and, unless the file ends without one, newline
    is_undoing: bool = False

    def without(self, mark: bytes) -> list[bytes]:
        return [line[1:] for line in self.lines if not line.startswith(mark)]

    def has(self, mark: bytes) -> bool:
        return any(line.startswith(mark) for line in self.lines)

    def reversed(self) -> "Hunk":
        lines = tuple(_OPPOSITE[line[:1]] + line[1:] for line in self.lines)
        return Hunk(self.name, self.new_start, self.old_start, lines, is_undoing=True)


class Stale(Refusal):
    def __init__(self, fault: str) -> None:
        super().__init__(f"The patch is stale: {fault}. Make it again from the files as they are.")


def apply_hunks(content: bytes, hunks: Sequence[Hunk]) -> tuple[bytes, bool]:
    """The new content, and whether any hunk was found away from its line number."""
    *ended, last = content.split(b"\n")
    lines = [line + b"\n" for line in ended] + ([last] if last else [])
    if ended and all(line.endswith(b"\r") for line in ended):
        hunks = _with_crlf(hunks)
    result: list[bytes] = []
    done = offset = 0
    shifted = False
    for hunk in hunks:
        old, new = hunk.without(b"+"), hunk.without(b"-")
        stated = hunk.old_start - 1 if old else hunk.old_start
        start = _place(hunk, lines, stated + offset, done)
        added = [*lines[done:start], *new]
        done, offset = start + len(old), start - stated
        if not all(line.endswith(b"\n") for line in [*result[-1:], *added, *lines[done:][:1]][:-1]):
            raise Stale(f"{hunk.name} would join two lines")
        result += added
        shifted |= offset != 0
    return b"".join([*result, *lines[done:]]), shifted


def _with_crlf(hunks: Sequence[Hunk]) -> Sequence[Hunk]:
    """Git writes diffs with LF where it checks files out with CRLF."""
    if any(line.endswith(b"\r\n") for hunk in hunks for line in hunk.without(b"+")):
        return hunks

    def ended(line: bytes) -> bytes:
        return line if line.endswith(b"\r\n") else line.replace(b"\n", b"\r\n")

    return [replace(hunk, lines=tuple(map(ended, hunk.lines))) for hunk in hunks]


def _place(hunk: Hunk, lines: list[bytes], expected: int, earliest: int) -> int:
    old = hunk.without(b"+")
    latest = len(lines) - len(old)
    starts = range(earliest, latest + 1)
    if not old:
        starts = [expected] if expected in starts else []
    elif not (hunk.has(b"-") or hunk.is_undoing):
        # With context on one side only, an addition was made at the file's end or start.
        starts = [latest] if hunk.lines[-1][:1] == b"+" and latest in starts else starts
        starts = [0] if hunk.lines[0][:1] == b"+" and 0 in starts else starts
    if expected in starts and lines[expected : expected + len(old)] == old:
        return expected
    found = [at for at in starts if lines[at] == old[0] and lines[at : at + len(old)] == old]
    if not found:
        raise Stale(f"{hunk.name} does not match the file")
    if found[1:]:
        raise Stale(f"{hunk.name} is not at its line, and fits in {len(found)} other places")
    return found[0]
