"""Where a result is: SARIF's URIs as paths."""

import posixpath
import re
from urllib.parse import unquote

from .....core.records import Json
from .values import InvalidError, first, integer, item_at, string, table, tables

_DEEPEST_BASE = 20
_SCHEME = re.compile(r"[A-Za-z][\w+.-]*:")
_FILE = re.compile(r"(?i)^file:(?://(?:localhost)?(?=/))?(?:/(?=[a-z]:/))?")


class Locations:
    """Those of one run."""

    def __init__(self, run: Json) -> None:
        self._bases = table(run, "originalUriBaseIds")
        self._artifacts = tables(run, "artifacts")

    def of(self, result: Json) -> tuple[str, int]:
        """Its first path and line. Where it has no file, the name of its function or the like."""
        location = first(result, "locations")
        physical = table(location, "physicalLocation")
        path = self.path(table(physical, "artifactLocation") or table(result, "analysisTarget"))
        logical = first(location, "logicalLocations")
        name = string(logical, "fullyQualifiedName") or string(logical, "name")
        return path or name, max(integer(table(physical, "region"), "startLine"), 1)

    def path(self, location: Json) -> str:
        """3.4.4. A base that the report does not define is taken for the project's root."""
        index = integer(location, "index")
        if not string(location, "uri") and index != -1:
            location = table(item_at(self._artifacts, index, "the artifact"), "location")
        uri = string(location, "uri")
        for _ in range(_DEEPEST_BASE):
            base = string(location, "uriBaseId")
            if not base or _SCHEME.match(uri) or uri.startswith("/"):
                return _as_path(uri)
            location = table(self._bases, base)
            uri = posixpath.join(string(location, "uri"), uri)
        raise InvalidError("its `originalUriBaseIds` refer to each other in a circle")


def _as_path(uri: str) -> str:
    path = unquote(_FILE.sub("", uri))
    return path if not path or "://" in path else posixpath.normpath(path)
