"""A commit as it would stand in this working tree, so that the two can be compared.

A commit's blobs are not always the bytes on disk: line ends, filters, sparse checkouts and
submodules come between. So this starts from the working tree, and has the user's own git
check out, into a draft folder, only the files that differ.
"""

import os
import shutil
from pathlib import Path

from .repository import ask, is_repository
from .store import SUBMODULE, Entry, GitError, Store, joined, parse_tree, split


class CommitReader:
    def __init__(self, store: Store, root: Path, live: str, draft: Path) -> None:
        self._store = store
        self._root = root
        self._draft = draft
        self._live = store.entries(live)
        self._kept: set[bytes] = set()
        self._written: list[bytes] = []

    def read(self, commit: str, live_index: Path) -> str:
        self._read_repository(b"", commit)
        index = Path(shutil.copy2(live_index, self._draft / "index"))
        self._store.assign(index, dict.fromkeys(self._live.keys() - self._kept))
        if self._written:
            self._store.add(index, self._draft / "tree", self._written)
        return self._store.write_tree(index)

    def _read_repository(self, prefix: bytes, commit: str) -> None:
        folder = self._root / os.fsdecode(prefix)
        differing: dict[bytes, Entry] = {}
        for path, entry in parse_tree(ask(folder, "ls-tree", "-rz", commit)).items():
            if entry == self._live.get(prefix + path):
                self._kept.add(prefix + path)
            elif entry[0] == SUBMODULE:
                self._read_submodule(prefix + path + b"/", entry[1].decode())
            else:
                differing[path] = entry
        if differing:
            faithful = self._faithful(folder, prefix, differing)
            self._kept.update(prefix + path for path in faithful)
            self._check_out(
                folder, prefix, {p: e for p, e in differing.items() if p not in faithful}
            )

    def _read_submodule(self, prefix: bytes, commit: str) -> None:
        folder = self._root / os.fsdecode(prefix)
        try:
            ask(folder, "cat-file", "-e", commit)
        except GitError:  # not initialised, or that commit was never fetched: take it as it stands
            self._kept.update(path for path in self._live if path.startswith(prefix))
        else:
            if is_repository(folder):
                self._read_repository(prefix, commit)

    def _faithful(self, folder: Path, prefix: bytes, entries: dict[bytes, Entry]) -> set[bytes]:
        """The paths that git itself holds to be checked out properly, or rightly absent."""
        strict = ("-c", "core.trustctime=true", "-c", "core.checkStat=default")
        changed = ask(folder, *strict, "diff-files", "-z", "--name-only", "--ignore-submodules")
        suspects = entries.keys() - split(changed)
        if not suspects:
            return set()
        faithful: set[bytes] = set()
        absent: set[bytes] = set()
        for row in split(ask(folder, "ls-files", "-zv", "--stage")):
            head, _, path = row.partition(b"\t")
            if path in suspects:
                flag, mode, object_id, _ = head.split()
                # Any flag but H means that git was told not to look at the file.
                if flag == b"H" and (mode, object_id) == entries[path]:
                    faithful.add(path)
                elif flag == b"S" and prefix + path not in self._live:
                    absent.add(path)
        sparse = ("config", "--type=bool", "--default=false", "core.sparseCheckout")
        return faithful | absent if absent and ask(folder, *sparse) == b"true\n" else faithful

    def _check_out(self, folder: Path, prefix: bytes, entries: dict[bytes, Entry]) -> None:
        if not entries:
            return
        index = self._draft / f"{len(self._written)}.index"
        rows = joined(b"%s %s\t%s" % (*entry, path) for path, entry in entries.items())
        whole = ("-c", "core.sparseCheckout=false")
        ask(folder, *whole, "update-index", "-z", "--index-info", index=index, stdin=rows)
        target = f"--prefix={self._draft}/tree/{os.fsdecode(prefix)}"
        ask(folder, *whole, "checkout-index", "--all", "--force", target, index=index)
        self._written += (prefix + path for path in entries)
