"""Python's files depend on each other by symbol."""

import posixpath
from collections.abc import Iterator

from ....core.case_ids import CaseId
from ....core.tables import as_table
from ...impact.imports import THROUGH_THE_CLASS, Imports
from ...impact.outline import ANY_MEMBER, WHOLE, Outline
from ...layout import belongs_to_tests, is_test_file
from ...source import Source
from .outline import fixture_key, read_outline
from .parsing import dotted


class PythonImports(Imports):
    has_symbols = True

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._module_names: dict[str, list[str]] = {}
        settings = source.table("pyproject.toml")
        self._package_folders = as_table(settings, "tool", "setuptools", "package-dir")

    @staticmethod
    def outline(path: str, text: str) -> Outline:
        return read_outline(path, text)

    def keys(self, path: str, symbol: str) -> Iterator[str]:
        if symbol == WHOLE:  # it is reached through the file's symbols
            return
        for module in self.module_names(path):
            yield f"{module}.{symbol}"
            yield module + ANY_MEMBER
        if belongs_to_tests(path):
            yield fixture_key(symbol)

    def steps_to_class(self, path: str, method: str) -> int | None:
        if method.startswith("test") and is_test_file(path):
            return None
        # Nobody names `__init__` or `__eq__`, yet every user of the class may run them.
        return 0 if method.startswith("__") else THROUGH_THE_CLASS

    def public_name(self, path: str, symbol: str) -> str:
        return f"{self.module_names(path)[-1]}.{symbol}"

    def test_at(self, path: str, symbol: str, outline: Outline) -> str | None:
        if "test" in symbol.lower() and outline.defines(symbol) and is_test_file(path):
            return CaseId.of_names(path, *symbol.split(".")).text
        return None

    def module_names(self, path: str) -> list[str]:
        """The names by which a file can be imported. The last is the likeliest."""
        if path not in self._module_names:
            names = [*self._names_by_folders(path), *self._names_by_settings(path)]
            self._module_names[path] = [name for name in names if name != "__init__"] or names
        return self._module_names[path]

    def _names_by_folders(self, path: str) -> Iterator[str]:
        """Any folder above the outermost package may be on the import path."""
        yield dotted(path)
        steps = path.split("/")
        for start in range(1, len(steps)):
            if "/".join([*steps[:start], "__init__.py"]) in self.source:
                return
            yield dotted("/".join(steps[start:]))

    def _names_by_settings(self, path: str) -> Iterator[str]:
        for package, folder in self._package_folders.items():
            prefix = f"{posixpath.normpath(str(folder))}/"
            if package and path.startswith(prefix):
                yield dotted(f"{package}/{path.removeprefix(prefix)}")
