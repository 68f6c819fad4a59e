"""Writing a project's first snapshot as one uncompressed git pack.

Git spends about 0.1 ms on each object that it stores, however small, which would be most of a
first verdict's overhead. The format is that of gitformat-pack(5), version 2.
"""

import hashlib
import os
import stat
import struct
import zlib
from bisect import bisect_right
from collections import defaultdict
from pathlib import Path
from typing import BinaryIO

from .store import EXECUTABLE, FILE, LINK

_KINDS = {b"tree": 2, b"blob": 3}
_FILE_BYTES = 8 << 20  # larger files are left to git, which streams them
_PACK_BYTES = 1 << 30  # keeps every offset within 31 bits


class _Pack:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._places: dict[bytes, tuple[int, int]] = {}  # id -> checksum, offset
        self.size = file.write(bytes(12))  # the header, once the count is known

    def add(self, kind: bytes, content: bytes) -> bytes:
        size = len(content)
        object_id = hashlib.sha1(b"%s %d\0%s" % (kind, size, content)).digest()
        if object_id not in self._places:
            head, size = bytearray([_KINDS[kind] << 4 | size & 15]), size >> 4
            while size:
                head[-1] |= 0x80
                head.append(size & 0x7F)
                size >>= 7
            record = head + zlib.compress(content, 0)
            self._places[object_id] = (zlib.crc32(record), self.size)
            self.size += self._file.write(record)
        return object_id

    def finish(self) -> tuple[str, bytes]:
        """Complete the pack, and return its name and its index."""
        self._file.seek(0)
        self._file.write(struct.pack(">4sII", b"PACK", 2, len(self._places)))
        self._file.seek(0)
        checksum = hashlib.sha1()
        while block := self._file.read(1 << 20):
            checksum.update(block)
        self._file.write(checksum.digest())
        ids = sorted(self._places)
        numbers = [bisect_right(ids, bytes([first]) + b"\xff" * 19) for first in range(256)]
        places = [self._places[object_id][part] for part in (0, 1) for object_id in ids]
        index = struct.pack(">4sI256I", b"\xfftOc", 2, *numbers) + b"".join(ids)
        index += struct.pack(f">{len(places)}I", *places) + checksum.digest()
        return f"pack-{checksum.hexdigest()}", index + hashlib.sha1(index).digest()


def write_pack(objects: Path, draft: Path, root: Path, paths: list[bytes]) -> set[bytes]:
    """Store these files and their folders. Returns the ids, in hex, of the files that it stored."""
    top = os.fsencode(root) + b"/"
    stored: set[bytes] = set()
    folders: dict[bytes, dict[bytes, bytes]] = defaultdict(dict)  # rows by git's sort key
    with (draft / "pack").open("w+b", buffering=1 << 20) as file:
        pack = _Pack(file)
        for path in paths:
            if pack.size < _PACK_BYTES and (found := _read(top + path)):
                object_id = pack.add(b"blob", found[1])
                stored.add(object_id.hex().encode())
                folder, _, name = path.rpartition(b"/")
                folders[folder][name] = b"%s %s\0%s" % (found[0], name, object_id)
        _add_trees(pack, folders)
        name, index = pack.finish()
    (draft / "idx").write_bytes(index)
    (objects / "pack").mkdir(mode=0o700, exist_ok=True)
    for suffix in ("pack", "idx"):  # git sees a pack once its index is there
        (draft / suffix).chmod(0o600)
        (draft / suffix).replace(objects / "pack" / f"{name}.{suffix}")
    return stored


def _add_trees(pack: _Pack, folders: dict[bytes, dict[bytes, bytes]]) -> None:
    for folder in list(folders):
        while folder:
            folders.setdefault(folder := folder.rpartition(b"/")[0], {})
    for folder in sorted(folders, reverse=True):  # each comes before its parent
        rows = folders[folder]
        tree = pack.add(b"tree", b"".join(rows[key] for key in sorted(rows)))
        if folder:
            parent, _, name = folder.rpartition(b"/")
            folders[parent][name + b"/"] = b"40000 %s\0%s" % (name, tree)


def _read(path: bytes) -> tuple[bytes, bytes] | None:
    """A file's mode and content."""
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    except OSError:
        try:
            return LINK, os.readlink(path)  # noqa: PTH115
        except OSError:
            return None
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode) or status.st_size > _FILE_BYTES:
            return None
        mode = EXECUTABLE if status.st_mode & stat.S_IXUSR else FILE
        return mode, os.read(descriptor, status.st_size)
    finally:
        os.close(descriptor)
