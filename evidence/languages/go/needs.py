"""The files that a Go file needs: of its module's packages, of its own, and those it embeds."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from ....core.text import decode
from ...source import Source, inside
from ..needs import Need, numbered
from .imports import MODULE

_IMPORTED = r'(?m)^(?:import)?[ \t]*(?:[\w.]+ +)?"([^"\n]+)"\s*?(?://.*)?$'
_EMBEDDED = r"(?m)^//go:embed +([\w./-]+)\s*?$"
_DECLARED = r"(?m)^(?:func|type|var|const) +([A-Za-z]\w*)"


def needs_of(source: Source, path: str, root: Path) -> Iterator[Need]:
    text, folder = source.text(path), posixpath.dirname(path)
    manifest = source.nearest("go.mod", path)
    module = MODULE.search(source.text(manifest or ""))
    for line, found in numbered(_IMPORTED, text):
        if manifest and module and found[1].startswith(f"{module[1]}/"):
            package = inside(posixpath.dirname(manifest), found[1].removeprefix(f"{module[1]}/"))
            if package in source.by_folder:
                yield from _declaring(source, path, package, root)
            else:
                yield Need(line, tuple(_files_on_disk(root, package)))
    yield from _declaring(source, path, folder, root)
    for line, found in numbered(_EMBEDDED, text):
        yield Need(line, (inside(folder, found[1]),))


def _files_on_disk(root: Path, folder: str) -> list[str]:
    names = sorted(file.name for file in (root / folder).glob("*.go") if file.is_file())
    return [inside(folder, name) for name in names if not name.endswith("_test.go")]


def _declaring(source: Source, path: str, package: str, root: Path) -> Iterator[Need]:
    """The package's files outside the source that alone declare a name which this one uses."""
    others = [each for each in _files_on_disk(root, package) if each not in source]
    if not others:
        return
    own = "\n".join(source.text(each) for each in source.by_folder[package] if each.endswith(".go"))
    known = set(re.findall(_DECLARED, own))
    is_imported = package != posixpath.dirname(path)
    prefix = rf"\b{re.escape(posixpath.basename(package))}\." if is_imported else r"(?<![\w.])"
    code = re.sub(r'//.*|"(?>\\.|[^"\\\n])*+"', "", source.text(path))
    for other in others:
        text = decode((root / other).read_bytes())
        names = set(re.findall(_DECLARED, text)) - known - {"main", "init"}
        if not names or "//go:build" in text:
            continue
        # A name that the file binds itself is not the other file's.
        uses = numbered(rf"{prefix}({'|'.join(sorted(names))})\b", code)
        free = (n for n, use in uses if not re.search(rf"\b{use[1]}(?:, \w+)* :?= ", code))
        if line := next(free, None):
            yield Need(line, (other,))
