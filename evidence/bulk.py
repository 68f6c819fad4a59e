"""Questions about many files of a source, answered with no git call for each."""

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..core.groups import grouped
from ..core.records import FileChange
from ..core.text import decode
from .layout import is_code
from .snapshots import Snapshots
from .snapshots.differences import entry_pairs
from .snapshots.store import LINK, SUBMODULE, Entry, GitError, Store, split
from .source import Source

_MOST_PATTERNS = 200
_WORD = re.compile(r"\w+", re.ASCII)
_BATCH = 500  # files that are in memory at once, as bytes
_SAMPLE = 8000  # bytes in which a NUL makes a file binary, as in git


@dataclass
class FileEdit:
    """One file of a change. A text is empty where the file is absent, binary or a link."""

    path: str
    old_path: str
    text: str
    old_text: str
    added: Collection[int]  # line numbers
    is_link: bool = False

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @property
    def is_renamed(self) -> bool:
        return self.path != self.old_path

    @property
    def lost_text(self) -> str:
        """The old lines that are nowhere in the new text."""
        kept = set(self.lines)
        return "\n".join(line for line in self.old_text.split("\n") if line not in kept)

    def added_lines(self) -> Iterator[tuple[int, str]]:
        return ((number, self.lines[number - 1]) for number in sorted(self.added))


def read_edits(
    base: Source, source: Source, changed: Sequence[FileChange], added_lines: Mapping[str, set[int]]
) -> list[FileEdit]:
    store = source.snapshots.store
    pairs = entry_pairs(store, base.digest, source.digest)
    edits: list[FileEdit] = []
    for start in range(0, len(changed), _BATCH):
        files = changed[start : start + _BATCH]
        olds = [pairs[os.fsencode(file.old_path or file.path)][0] for file in files]
        news = [pairs[os.fsencode(file.path)][1] for file in files]
        contents = _contents(store, [*olds, *news])
        for file, old, new in zip(files, olds, news, strict=True):
            edit = _edit(file, contents[old], contents[new], added_lines.get(file.path, ()))
            edit.is_link = new is not None and new[0] == LINK
            edits.append(edit)
    return edits


def _edit(file: FileChange, before: bytes, after: bytes, added: Collection[int]) -> FileEdit:
    text = _text(file.path, after)
    old_text = _text(file.path, before)
    if not text:
        added = ()
    elif b"\0" in after + before or after.count(b"\n") != text.count("\n"):
        # Git counts no lines in UTF-16 or after a NUL, and does not end one at a lone CR.
        known = set(old_text.split("\n"))
        added = {number for number, line in enumerate(text.split("\n"), 1) if line not in known}
    return FileEdit(file.path, file.old_path or file.path, text, old_text, added)


def read_texts(source: Source, paths: Collection[str]) -> dict[str, str]:
    names = {
        path: os.fsencode(f"{source.digest}:{path}")
        for path in paths
        if path in source and path.isprintable()
    }
    blobs = _blobs(source.snapshots.store, names.values())
    return {path: _text(path, blobs[name]) for path, name in names.items()}


def preload(source: Source, paths: Collection[str]) -> None:
    """So that `source.text` needs no git call for each of them."""
    source.remember(read_texts(source, source.unread(paths)))


def read_bytes(snapshots: Snapshots, digest: str, paths: Collection[str]) -> dict[str, bytes]:
    """Empty for a file that is absent."""
    names = {path: os.fsencode(f"{digest}:{path}") for path in paths if "\n" not in path}
    blobs = _blobs(snapshots.store, names.values())
    return {path: blobs[name] for path, name in names.items()}


def read_links(source: Source) -> dict[str, str]:
    """Every symbolic link, and its target as written."""
    store = source.snapshots.store
    links = {
        path: blob for path, (mode, blob) in store.entries(source.digest).items() if mode == LINK
    }
    targets = _blobs(store, links.values())
    return {os.fsdecode(path): os.fsdecode(targets[blob]) for path, blob in links.items()}


def files_with(source: Source, words: Collection[str]) -> list[str]:
    """The text files that hold one of these as a whole word."""
    if not words:
        return []
    if len(words) > _MOST_PATTERNS:
        return list(_files_with_many(source, words))
    return files_grepped(source, "-wI", "\n".join(words).encode(errors="replace"))


def files_grepped(source: Source, flags: str, patterns: bytes) -> list[str]:
    """The files that hold one of these lines, as `git grep` reads them with these flags."""
    found = _grep(source, f"{flags}l", patterns)
    return [os.fsdecode(name.partition(b":")[2]) for name in split(found)]


def _grep(source: Source, flags: str, patterns: bytes, files: Sequence[str] = ()) -> bytes:
    search = ("--no-literal-pathspecs", "grep", flags, "-zF", "-f", "-", source.digest, "--")
    try:
        return source.snapshots.store.git(*search, *files, stdin=patterns)
    except GitError:  # which is also how git says that it found nothing
        source.snapshots.require(source.digest)
        return b""


def _files_with_many(source: Source, words: Collection[str]) -> Iterator[str]:
    """git tries each word on each line."""
    by_start = grouped(words, lambda word: next(iter(_WORD.findall(word)), ""))
    paths = sorted(source.paths)
    for start in range(0, len(paths), _BATCH):
        for path, text in read_texts(source, paths[start : start + _BATCH]).items():
            starts = by_start.keys() & {"", *_WORD.findall(text)}
            likely = (word for each in starts for word in by_start[each])
            if any(word in starts or _has_word(text, word) for word in likely):
                yield path


def _has_word(text: str, word: str) -> bool:
    return word in text and bool(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text, re.ASCII))


def lines_with(
    source: Source, words: Collection[str], suffixes: Collection[str]
) -> list[tuple[str, str]]:
    """Each line that holds one of these words, with its file, in the files that end so."""
    if not words:
        return []
    files = [f"*{suffix}" for suffix in suffixes]
    found = _grep(source, "-I", "\n".join(words).encode(errors="replace"), files)
    rows = (row.partition(b":")[2].partition(b"\0") for row in found.split(b"\n") if row)
    return [(os.fsdecode(path), decode(line)) for path, _, line in rows]


def _contents(store: Store, entries: Sequence[Entry | None]) -> dict[Entry | None, bytes]:
    """Empty for what is absent, or is not a file."""
    files = [entry for entry in entries if entry and entry[0] not in (LINK, SUBMODULE)]
    blobs = _blobs(store, [blob for _, blob in files])
    contents = dict.fromkeys(entries, b"")
    for mode, blob in files:
        contents[mode, blob] = blobs[blob]
    return contents


def _text(path: str, content: bytes) -> str:
    is_binary = "\0" in decode(content[:_SAMPLE]) and not is_code(path)
    return "" if is_binary else decode(content)


def _blobs(store: Store, names: Collection[bytes]) -> dict[bytes, bytes]:
    if not names:
        return {}
    output = store.git("cat-file", "--batch", stdin=b"".join(name + b"\n" for name in names))
    blobs: dict[bytes, bytes] = {}
    position = 0
    for name in names:
        start = output.index(b"\n", position) + 1
        size = output[position:start].split()[-1]
        if size.isdigit():
            end = start + int(size)
            blobs[name] = output[start:end]
            position = end + 1
        else:  # "missing"
            blobs[name] = b""
            position = start
    return blobs
