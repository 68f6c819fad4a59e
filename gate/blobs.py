"""Many files into or out of the snapshot store, with one git process."""

import hashlib
import io
from collections.abc import Iterable

from ..evidence.snapshots.store import Store


def blob_id(content: bytes) -> bytes:
    return hashlib.sha1(b"blob %d\0%s" % (len(content), content)).hexdigest().encode()


def load_blobs(store: Store, ids: Iterable[bytes]) -> dict[bytes, bytes]:
    wanted = b"".join(each + b"\n" for each in set(ids))
    output = io.BytesIO(store.git("cat-file", "--batch", stdin=wanted) if wanted else b"")
    blobs: dict[bytes, bytes] = {}
    while header := output.readline().split():
        # For a pruned blob, asking again raises git's own error.
        blobs[header[0]] = (
            output.read(int(header[2]) + 1)[:-1] if header[2:] else store.load(header[0])
        )
    return blobs


def save_blobs(store: Store, contents: Iterable[bytes]) -> None:
    with store.draft() as draft:
        names: list[str] = []
        for number, content in enumerate(contents):
            (draft / str(number)).write_bytes(content)
            names.append(f"{number}\n")
        options = ("-w", "--no-filters", "--stdin-paths")
        store.git("hash-object", *options, tree=draft, stdin="".join(names).encode())
