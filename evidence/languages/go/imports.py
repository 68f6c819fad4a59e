"""Go's files depend on each other by package."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from ...globs import fits
from ...impact.imports import Imports
from ...impact.outline import Outline
from ...layout import is_test_file
from ...source import inside

_IMPORTS = re.compile(r"(?m)^import\s*(\([^)]*\)|.*)")
MODULE = re.compile(r'(?m)^module\s+"?([^\s"]+)')


class GoImports(Imports):
    @staticmethod
    def outline(path: str, text: str) -> Outline:
        found = Outline()
        found.use(f"folder:{posixpath.dirname(path)}")
        for name in re.findall(r'"([^"]+)"', " ".join(_IMPORTS.findall(text))):
            found.use(f"go:{name}")
        return found

    @staticmethod
    def embedding_words(files: Sequence[str]) -> list[str]:
        return ["//go:embed"]

    @staticmethod
    def embeds(folder: str, line: str, files: Sequence[str]) -> bool:
        """A pattern that names a folder takes in all that is below it."""
        words = re.findall(r'"[^"]+"|`[^`]+`|\S+', line.partition("//go:embed")[2])
        globs = [inside(folder, word.strip('"`').removeprefix("all:")) for word in words]
        return any(fits(file, f"{glob}/**") for glob in globs for file in files)

    def keys(self, path: str, symbol: str) -> Iterator[str]:
        if is_test_file(path):
            return
        folder = posixpath.dirname(path)
        yield f"folder:{folder}"
        if manifest := self.source.nearest("go.mod", path):
            module = MODULE.search(self.source.text(manifest))
            below = posixpath.relpath(f"/{folder}", f"/{posixpath.dirname(manifest)}")
            yield f"go:{inside(module[1] if module else '', below)}"
