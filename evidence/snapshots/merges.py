"""Carrying the edits between two snapshots over to a third."""

from .differences import entry_pairs
from .store import LINK, Entry, GitError, Store


def carry(store: Store, digest: str, old: str, new: str) -> str:
    if digest == old:
        return new
    diverged = entry_pairs(store, old, digest)
    entries: dict[bytes, Entry | None] = {}
    for path, (before, after) in entry_pairs(store, old, new).items():
        ours = diverged[path][1] if path in diverged else None
        entries[path] = _merged(store, ours, before, after) if ours and before and after else after
    return store.edited(digest, entries)


def _merged(store: Store, ours: Entry, before: Entry, after: Entry) -> Entry:
    if LINK in (ours[0], before[0], after[0]):
        return after
    mode = ours[0] if before[0] == after[0] else after[0]
    with store.draft() as draft:
        sides = {draft / "ours": ours, draft / "before": before, draft / "after": after}
        for file, (_, object_id) in sides.items():
            file.write_bytes(store.load(object_id))
        try:
            return mode, store.save(store.git("merge-file", "-p", "--theirs", *map(str, sides)))
        except GitError:  # binary
            return after
