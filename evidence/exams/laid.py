"""An exam's files over a source. They never enter the store, which other runs draw on."""

from collections.abc import Mapping
from pathlib import Path

from ...core.text import decode
from ..snapshots.checkout import remove
from ..source import Source


class Laid(Source):
    def __init__(self, under: Source, files: Mapping[str, bytes]) -> None:
        super().__init__(under.snapshots, under.digest)
        self.under = under
        self.files = files
        self.paths = under.paths.union(files)

    def text(self, path: str) -> str:
        if path not in self.files:
            return self.under.text(path)
        if path not in self._texts:
            self._texts[path] = decode(self.files[path])
        return self._texts[path]


def lay(copy: Path, path: str, content: bytes | None) -> None:
    """Write a file of the copy, or with None, remove it. No link leads it out of the copy."""
    folder = copy
    *steps, name = path.split("/")
    for step in steps:
        folder = folder / step
        if not (folder.is_dir() and folder.resolve().is_relative_to(copy)):
            remove(folder)
            folder.mkdir()
    remove(folder / name)
    if content is not None:
        (folder / name).write_bytes(content)
        if content.startswith(b"#!"):
            (folder / name).chmod(0o755)
