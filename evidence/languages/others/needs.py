"""The files that a shell script sources."""

import posixpath
from collections.abc import Iterator

from ...source import inside
from ..needs import Need, numbered

# Only at the top level, with nothing after it. What stands before the path is the script's folder.
_SOURCED = (
    r"""(?m)^(?:\.|source) +["']?(?:\$.{1,80}?[)}A-Za-z_]"?/)??([\w./-]+\.(?:ba)?sh)["']?\s*?$"""
)


def needs_of(path: str, text: str) -> Iterator[Need]:
    if path.endswith((".sh", ".bash", ".bats")):
        for line, found in numbered(_SOURCED, text):
            yield Need(line, tuple(inside(top, found[1]) for top in (posixpath.dirname(path), "")))
