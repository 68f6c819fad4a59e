"""Check an attestation offline: its signature, and whether the tree at hand is its source."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, combinations
from pathlib import Path

from ...core.errors import HoldsupError
from ...core.project import Project
from ...core.records import EXIT_CODES, Status
from ...core.tables import json_table
from ...evidence.snapshots import Snapshots
from ...evidence.snapshots.store import EMPTY_TREE
from .envelope import unseal
from .keys import read_public_key
from .predicate import PREDICATE_TYPE, Predicate
from .statement import predicate_in

SUFFIX = ".intoto.jsonl"


@dataclass(frozen=True)
class Checked:
    predicate: Predicate | None = None  # None unless the signature holds
    tree: str | None = None  # the digest of the tree at hand, where there is a source to match

    @property
    def same_source(self) -> bool | None:
        return self.tree == self.predicate.source_digest if self.predicate and self.tree else None

    @property
    def exit_code(self) -> int:
        """0 only for a green verdict on this very tree: a sound signature on red is still red."""
        if self.predicate is None or self.same_source is False:
            return EXIT_CODES[Status.BLOCKED]
        unbound = self.same_source is None and self.predicate.status is Status.VERIFIED
        return EXIT_CODES[Status.REVIEW if unbound else self.predicate.status]


def check_attestation(
    project: Project, text: str, public_key: str, files: Iterable[Path] = ()
) -> Checked:
    """`files` are where the attestation and the key were read from."""
    key = read_public_key(public_key)
    envelope = json_table(text)
    if not envelope.keys() & {"payload", "signatures"}:
        raise HoldsupError("that file is no DSSE envelope. Give what `holdsup attest` prints.")
    if (payload := unseal(envelope, key)) is None:
        return Checked()
    statement = json_table(payload)
    if (predicate := predicate_in(statement)) is None:
        raise HoldsupError(
            "the signature is valid, "
            f"but the statement's type is {statement.get('predicateType')}; "
            f"this holdsup reads {PREDICATE_TYPE}. If it is from a newer one, upgrade holdsup."
        )
    source = predicate.source_digest
    return Checked(predicate, _tree_at_hand(project, source, files) if source else None)


def _tree_at_hand(project: Project, source: str, files: Iterable[Path]) -> str:
    """An attestation cannot be part of what it attests, so it is no change, wherever it lies."""
    snapshots = Snapshots(project)
    if (tree := snapshots.take()) == source:
        return tree
    groups = _attestation_files(project.root, set(snapshots.paths(tree)), files)
    # Any of them, most often the key, may have been in the source already.
    for count in range(len(groups), 0, -1):
        for chosen in combinations(groups, count):
            if snapshots.overlay(tree, EMPTY_TREE, chain(*chosen)) == source:
                return source
    return tree


def _attestation_files(root: Path, paths: set[str], files: Iterable[Path]) -> list[set[str]]:
    """Among `paths`: all that `attest --output` wrote as one group, and each of `files` as one."""
    signed = {path for path in paths if path.endswith(SUFFIX)}
    reports = {path.removesuffix(SUFFIX) + ".md" for path in signed}
    groups = [signed | reports]
    for file in map(Path.resolve, files):
        if file.is_relative_to(root):
            groups.append({file.relative_to(root).as_posix()})
    return [group & paths for group in groups if group & paths]
