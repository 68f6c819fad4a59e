"""Go's files depend on each other by package."""

import posixpath
import re
from collections.abc import Iterator

from ...impact.imports import Imports
from ...impact.outline import Outline
from ...layout import is_test_file
from ...source import inside

_IMPORTS = re.compile(r"(?m)^import\s*(\([^)]*\)|.*)")
_MODULE = re.compile(r'(?m)^module\s+"?([^\s"]+)')


class GoImports(Imports):
    @staticmethod
    def outline(path: str, text: str) -> Outline:
        found = Outline()
        found.use(f"folder:{posixpath.dirname(path)}")
        for name in re.findall(r'"([^"]+)"', " ".join(_IMPORTS.findall(text))):
            found.use(f"go:{name}")
        return found

    def keys(self, path: str, symbol: str) -> Iterator[str]:
        if is_test_file(path):
            return
        folder = posixpath.dirname(path)
        yield f"folder:{folder}"
        if manifest := self.source.nearest("go.mod", path):
            module = _MODULE.search(self.source.text(manifest))
            below = posixpath.relpath(f"/{folder}", f"/{posixpath.dirname(manifest)}")
            yield f"go:{inside(module[1] if module else '', below)}"
