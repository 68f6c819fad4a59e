"""A manifest whose dependencies changed, while its lock file did not."""

import posixpath
import re
from collections.abc import Iterator

from ...core.records import Finding, Severity
from ...core.text import listing
from ...evidence.change import Change
from ...evidence.languages import LANGUAGES
from ...evidence.languages.locking import Lock, Locking
from .catalogue import finding
from .rule import Context


def find(context: Context) -> Iterator[Finding]:
    # There the package manager itself refuses a lock file that is behind.
    if context.request.confinement.clean:
        return
    change = context.change
    behind: dict[Lock, list[str]] = {}
    for language in LANGUAGES:
        if not language.locked_manifests:
            continue
        named = re.compile(language.locked_manifests)
        for manifest in change.paths:
            if named.fullmatch(posixpath.basename(manifest)) and (locking := language.locking()):
                for lock in _outdated_by(manifest, locking, change):
                    behind.setdefault(lock, []).append(manifest)
    for lock, manifests in behind.items():
        yield _note(lock, manifests)


def _outdated_by(manifest: str, locking: Locking, change: Change) -> Iterator[Lock]:
    is_a_table = manifest.endswith((".json", ".toml", ".yaml"))
    if (
        is_a_table
        and re.search(r"\w", change.new.text(manifest))
        and not change.new.table(manifest)
    ):
        return  # it is malformed, which the checks will say
    source = change.new if manifest in change.new else change.base
    for lock in locking.locks_of(source, manifest):
        is_left = lock.path in change.new and lock.path not in change.path_set
        if is_left and locking.outdates(change, manifest, lock.path):
            yield lock


def _note(lock: Lock, manifests: list[str]) -> Finding:
    folder = posixpath.dirname(lock.path)
    where = f" in {folder}" if folder else ""
    message = (
        f"{listing(manifests)} changed, but the lock file {lock.path} did not. "
        f"To update it, run `{lock.command}`{where}."
    )
    subject = f"outdated {lock.path}"
    return finding("lock-outdated", Severity.NOTE, message, manifests[0], subject=subject)
