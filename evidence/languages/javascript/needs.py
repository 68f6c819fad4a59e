"""The project's files that a JavaScript or TypeScript file imports."""

import posixpath
import re
from collections.abc import Iterator

from ...source import Source, inside
from ..needs import Need, numbered

# An indented `require`, and any `import()`, may stand under a condition.
_IMPORT = (
    r"""(?m)^(?:(?:import|export|\}) [^\n"']{0,500}?\bfrom ?|import ?"""
    r"""|(?:[\w}][^\n"'(]{0,500}?)?\brequire\()["']([^"'\n?]+)"""
)
# What an import may leave out, in the order in which they are tried.
IMPORTED_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts")
_ENDINGS = (*IMPORTED_SUFFIXES, ".json")


def needs_of(source: Source, path: str) -> Iterator[Need]:
    for line, found in numbered(_IMPORT, source.text(path)):
        places = _places_of(found[1], source, path)
        if paths := tuple(each for place in places for each in _files_at(place)):
            yield Need(line, paths)


def _places_of(specifier: str, source: Source, path: str) -> list[str]:
    if specifier.startswith("."):
        return [inside(posixpath.dirname(path), specifier)]
    if specifier.startswith(("@/", "~/")):  # the usual aliases of a package's own code
        package = posixpath.dirname(source.nearest("package.json", path) or "")
        return [inside(package, f"{top}/{specifier[2:]}") for top in ("src", ".", "app")]
    return []


def _files_at(place: str) -> list[str]:
    stem = re.sub(r"\.[cm]?jsx?$", "", place)  # TypeScript imports a.ts as a.js
    return [place, *(start + end for start in (stem, f"{place}/index") for end in _ENDINGS)]
