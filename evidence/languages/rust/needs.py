"""The files that a Rust file declares as modules, or builds in."""

import posixpath
from collections.abc import Iterator

from ...source import inside
from ..needs import Need, numbered

_MODULE = r"(?m)^(#\[(?:cfg|path).*\n)?(?:pub(?:\([\w ]+\))? )?mod (\w+);"
_INCLUDED = r'(?m)^(?![ \t]*//).{0,200}?\binclude(?:_str|_bytes)?!\("([^"]+)"'


def needs_of(path: str, text: str) -> Iterator[Need]:
    folder = posixpath.dirname(path)
    for line, found in numbered(_MODULE, text):
        if found[1] and "cfg(test)" not in found[1]:
            continue
        # The root of a crate, which may have any name, has its modules beside it.
        stems = (inside(top, found[2]) for top in (folder, path.removesuffix(".rs")))
        yield Need(line, tuple(stem + end for stem in stems for end in (".rs", "/mod.rs")))
    for line, found in numbered(_INCLUDED, text):
        yield Need(line, (inside(folder, found[1]),))
