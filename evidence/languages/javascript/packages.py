"""The npm packages that a project declares."""

import posixpath

from ....core.tables import as_table
from ...source import Source

_GROUPS = ("dependencies", "devDependencies")


def declares(source: Source, package: str) -> bool:
    paths = (path for path in source.paths if posixpath.basename(path) == "package.json")
    manifests = map(source.table, paths)
    return any(package in as_table(manifest, group) for manifest in manifests for group in _GROUPS)
