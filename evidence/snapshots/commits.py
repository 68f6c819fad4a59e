"""A commit as it would stand in this working tree, so that the two can be compared.

A commit's blobs are not always the bytes on disk: line ends, filters, sparse checkouts and
submodules come between. So this starts from the working tree, and has the user's own git
check out, into a draft folder, only the files that differ.
"""

import os
import shutil
from pathlib import Path

from ...core.errors import HoldsupError
from .repository import ask, is_repository
from .store import SUBMODULE, Entry, GitError, Store, joined, parse_tree, split

_ATTRIBUTES = b".gitattributes"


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
        tree = parse_tree(ask(folder, "ls-tree", "-rz", commit))
        differing: set[bytes] = set()
        for path, entry in tree.items():
            if entry == self._live.get(prefix + path):
                self._kept.add(prefix + path)
            elif entry[0] == SUBMODULE:
                self._read_submodule(prefix + path + b"/", entry[1].decode())
            else:
                differing.add(path)
        if differing:
            faithful = self._faithful(folder, prefix, {path: tree[path] for path in differing})
            self._kept.update(prefix + path for path in faithful)
            if differing - faithful:
                self._check_out(folder, prefix, tree, differing - faithful)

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

    def _check_out(
        self, folder: Path, prefix: bytes, tree: dict[bytes, Entry], paths: set[bytes]
    ) -> None:
        rules = {path for path in tree if path.endswith(_ATTRIBUTES)}
        live_rules = {p for p in self._live if p.endswith(_ATTRIBUTES) and p.startswith(prefix)}
        target = self._draft / "tree" / os.fsdecode(prefix)
        target.mkdir(parents=True, exist_ok=True)
        # Filters expect to run in the project, but git then obeys the attributes that lie there.
        same_rules = rules.isdisjoint(paths) and live_rules <= self._kept
        options = ["-c", "core.sparseCheckout=false"]
        options += [] if same_rules else [f"--work-tree={target}"]
        index = self._draft / f"{len(self._written)}.index"
        rows = joined(b"%s %s\t%s" % (*tree[path], path) for path in paths | rules)
        ask(folder, *options, "update-index", "-z", "--index-info", index=index, stdin=rows)
        try:
            ask(folder, *options, "checkout-index", "-af", f"--prefix={target}/", index=index)
        except GitError as error:
            raise HoldsupError(
                f"{error} In a partial clone, `git diff BASE` fetches the base's files."
            ) from None
        self._written += (prefix + path for path in paths)
