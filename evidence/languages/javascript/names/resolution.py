"""Where a JavaScript or TypeScript import leads."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from .....core.tables import as_table
from ....bulk import read_texts
from ....source import Source, inside
from ..modules import exports_of
from ..needs import IMPORTED_SUFFIXES
from ..workspace import GROUPS

SCRIPT_FILES = r"\.(?:[cm]?[jt]sx?|vue|svelte|html)$"

_UNREAD = ("package.json", ".vue", ".svelte")
_TEST = re.compile(r"\.(?:test|spec)\.")
_COMPILED = re.compile(r"\.[cm]?jsx?$")
_SETTINGS = re.compile(r"config|import_?map|eslintrc|babelrc|^(?:package|deno)\.jsonc?$")


class Modules:
    def __init__(self, source: Source) -> None:
        self.source = source

    def files(self, importer: str, module: str) -> list[str]:
        """Every file that a relative import could mean, under any tool's rules."""
        path = target(importer, module)
        stem = _COMPILED.sub("", path)
        named = [path, inside(path, "package.json")]
        for start in (stem, path, inside(path, "index")):
            named += self._by_stem.get(start, ())
        found = [each for each in dict.fromkeys(named) if each in self.source]
        return [path] if path in found and not _COMPILED.search(path) else found

    def may_export(
        self, importer: str, module: str, name: str, seen: frozenset[str] = frozenset()
    ) -> bool:
        files = self.files(importer, module) if module.startswith(".") else []
        # Beside a script, `button.css` or `button.test.ts` is not what `./button` means.
        scripts = [
            file for file in files if file.endswith(IMPORTED_SUFFIXES) and not _TEST.search(file)
        ]
        if not scripts or any(file.endswith(_UNREAD) for file in files):
            return True
        unseen = (file for file in scripts if file not in seen)
        return any(self._may_hold(file, name, seen | {file}) for file in unseen)

    def _may_hold(self, file: str, name: str, seen: frozenset[str]) -> bool:
        exports = exports_of(file, self.source.text(file))
        if exports is None or name in exports.names:
            return True
        return any(self.may_export(file, other, name, seen) for other in exports.passed_on)

    @cached_property
    def manifests(self) -> list[str]:
        return [path for path in self.source.paths if posixpath.basename(path) == "package.json"]

    @cached_property
    def packages(self) -> set[str]:
        """Those that any package.json declares, or is."""
        return {name for path in self.manifests for name in self._named_in(path)}

    def is_own_package(self, name: str) -> bool:
        return any(self.source.table(path).get("name") == name for path in self.manifests)

    def required(self, manifest: str) -> list[str]:
        return list(as_table(self.source.table(manifest), "dependencies"))

    @cached_property
    def settings(self) -> str:
        """The files in which an alias, a global or an automatic import can be set up."""
        paths = [path for path in self.source.paths if _SETTINGS.search(posixpath.basename(path))]
        return "\n".join(read_texts(self.source, paths).values())

    def _named_in(self, manifest: str) -> Iterator[str]:
        table = self.source.table(manifest)
        yield str(table.get("name"))
        for group in GROUPS:
            yield from (name.removeprefix("@types/") for name in as_table(table, group))

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        """`a/b.ios.tsx` under `a/b` and `a/b.ios`."""
        stems: dict[str, list[str]] = {}
        for path in self.source.paths:
            stem, suffix = posixpath.splitext(path)
            while suffix:
                stems.setdefault(stem, []).append(path)
                stem, suffix = posixpath.splitext(stem)
        return stems


def target(importer: str, module: str) -> str:
    return inside(posixpath.dirname(importer), re.split(r"[?#]", module)[0])
