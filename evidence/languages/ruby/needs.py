"""The project's files that a Ruby file requires."""

import posixpath
from collections.abc import Iterator

from ...source import inside
from ..needs import Need, numbered

_REQUIRED = r"""(?m)^require(_relative)?[ (]["']([\w./-]+?)(?:\.rb)?["']\)?\s*?$"""


def needs_of(path: str, text: str) -> Iterator[Need]:
    for line, found in numbered(_REQUIRED, text):
        tops = (posixpath.dirname(path),) if found[1] else ("lib", "spec", "test", "")
        yield Need(line, tuple(inside(top, f"{found[2]}.rb") for top in tops))
