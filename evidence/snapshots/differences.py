"""What differs between two snapshots."""

import os
import re
from collections.abc import Iterable

from ...core.records import FileChange
from .store import NO_OBJECT, Entry, Store, split

_STATUS = {b"A": "added", b"D": "deleted", b"R": "renamed"}
_HUNK = re.compile(rb"^@@ -\S+ \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
_PATHSPEC_BYTES = 60_000  # stays under every system's limit on arguments


def changes(store: Store, old: str, new: str) -> list[FileChange]:
    fields = iter(split(store.git("diff-tree", "-r", "-z", "-M", "--raw", "--numstat", old, new)))
    statuses: dict[bytes, str] = {}
    found: list[FileChange] = []
    for head in fields:
        if head.startswith(b":"):
            letter = head.rpartition(b" ")[2][:1]
            if letter == b"R":
                next(fields)
            statuses[next(fields)] = _STATUS.get(letter, "modified")
            continue
        added, removed, path = head.split(b"\t", 2)
        old_path = None
        if not path:
            old_path, path = os.fsdecode(next(fields)), next(fields)
        lines = (0, 0) if added == b"-" else (int(added), int(removed))  # "-" marks a binary file
        found.append(FileChange(os.fsdecode(path), statuses[path], *lines, old_path))
    return found


def unified(store: Store, old: str, new: str, paths: Iterable[str]) -> str:
    batches: list[list[str]] = [[]]
    size = 0
    for path in paths:
        size += len(path) + 10
        if size > _PATHSPEC_BYTES:
            batches.append([])
            size = 0
        batches[-1].append(path)
    patches = (
        store.git("diff-tree", "-r", "-p", "-M", old, new, "--", *batch) for batch in batches
    )
    return b"".join(patches).decode(errors="replace")


def added_lines(store: Store, old: str, new: str) -> dict[str, set[int]]:
    # Names come from the raw listing, where nothing is quoted. The patches follow in its order.
    output = store.git("diff-tree", "-r", "-z", "-M", "--raw", "-U0", old, new)
    listing, _, patches = output.partition(b"\0\0")
    fields = iter(listing.split(b"\0") if listing else ())
    sections = iter(re.split(rb"(?:^|\n)diff --git ", patches)[1:])
    found: dict[str, set[int]] = {}
    for head in fields:
        letter = head.rpartition(b" ")[2][:1]
        if letter == b"R":
            next(fields)
        if letter == b"T":  # a file that became a link is shown as removed, then added
            next(sections)
        path, hunks = os.fsdecode(next(fields)), _HUNK.findall(next(sections))
        spans = (range(int(start), int(start) + int(count or 1)) for start, count in hunks)
        if lines := {line for span in spans for line in span}:
            found[path] = lines
    return found


def entry_pairs(store: Store, old: str, new: str) -> dict[bytes, tuple[Entry | None, Entry | None]]:
    """Each differing path's entry before and after, None where it is absent."""
    fields = split(store.git("diff-tree", "-r", "-z", old, new))
    pairs: dict[bytes, tuple[Entry | None, Entry | None]] = {}
    for head, path in zip(fields[::2], fields[1::2], strict=True):
        old_mode, new_mode, old_id, new_id, _ = head[1:].split()
        pairs[path] = (
            None if old_id == NO_OBJECT else (old_mode, old_id),
            None if new_id == NO_OBJECT else (new_mode, new_id),
        )
    return pairs
