"""A cited line or name that does not exist. It is only ever a note."""

import os
import posixpath
from collections.abc import Iterator, Sequence
from functools import cached_property

from ....claims.paths import matching_paths
from ....claims.symbols.citations import Citation
from ....core.records import Finding, Severity
from ....core.text import counted
from ....evidence.bulk import preload
from ....evidence.mentions import files_naming, mentions_in, pattern_of
from ....evidence.source import Source
from ...rules.catalogue import finding
from .search import last_part

_MOST_CITATIONS = 60
_MOST_NAMESAKES = 20


def missing_citations(
    cited: Sequence[Citation], source: Source, base: Source | None = None
) -> Iterator[Finding]:
    """A message may cite the code as it was before the change."""
    cited = cited[:_MOST_CITATIONS]
    now = _Tree(source, cited)
    before = _Tree(base, cited) if base and base.digest != source.digest else now
    for each in cited:
        fault = now.fault_of(each)
        if fault and before.fault_of(each):
            message = f"The message cites {fault}."
            path = next(iter(now.files.get(each.path or "", ())), each.path)
            yield finding(
                "citation-missing", Severity.NOTE, message, path, subject=f"cited {fault}"
            )


class _Tree:
    def __init__(self, source: Source, cited: Sequence[Citation]) -> None:
        self.source = source
        self._cited = cited

    @cached_property
    def files(self) -> dict[str, list[str]]:
        """Those that each cited path may mean."""
        by_name = self.source.by_name
        paths = {each.path for each in self._cited if each.path}
        files = {p: matching_paths(p, by_name.get(posixpath.basename(p), ())) for p in paths}
        preload(self.source, {path for each in files.values() for path in each[:_MOST_NAMESAKES]})
        return files

    @cached_property
    def _naming(self) -> list[str]:
        return files_naming(
            self.source, {last_part(each.name) for each in self._cited if each.name}
        )

    def fault_of(self, cited: Citation) -> str | None:
        path, line, name = cited
        files = self.files[path] if path else []
        if path and (len(files) > _MOST_NAMESAKES or not self._is_of_this_project(path, files)):
            return None
        if path and not files:
            return f"{path}, but there is no such file"
        if line:
            length = max(len(self.source.text(each).splitlines()) for each in files)
            has = f"that file has {counted(length, 'line')}"
            return f"{path}:{line}, but {has}" if line > length + 1 else None
        pattern = pattern_of(last_part(name or ""), any_spelling=True)
        if any(mentions_in(self.source, files, pattern)):
            return None
        # Prose ties a name to a file loosely, so it is enough that the name exists.
        if any(mentions_in(self.source, self._naming, pattern)):
            return None
        return f"{name}, but no file has that name in it"

    def _is_of_this_project(self, path: str, files: list[str]) -> bool:
        root = self.source.snapshots.project.root
        if path.startswith(("/", "~", "../")):
            return path.startswith(f"{root}/") and (bool(files) or not os.path.lexists(path))
        if files:
            # "requests/models.py" is not the project's own "models.py".
            return any(f"/{each}".endswith(f"/{path.removeprefix('./')}") for each in files)
        if os.path.lexists(root / path) or "..." in path:
            return False
        folder, slash, _ = path.removeprefix("./").partition("/")
        if slash:
            return self.source.has_folder(folder)
        suffix = posixpath.splitext(path)[1]
        return any(name.endswith(suffix) for name in self.source.by_name)
