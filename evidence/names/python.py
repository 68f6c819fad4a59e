"""Gaps in Python: pyflakes for names, and the project's files and environment for the rest."""

import posixpath
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from ..bulk import FileEdit
from ..source import Source
from . import python_file
from .python_dependencies import Dependencies
from .python_environment import (
    STANDARD,
    Environment,
    environment_of,
    missing_in_our_library,
)
from .python_file import Reference, Uses
from .python_modules import DISK, Module, SnapshotShelf, package_at
from .world import Gap, World, entries, folders_above, is_written, lost_lines

# Newer than our Python, or put there by gettext, notebooks, type checkers and profilers.
_PROVIDED = re.compile(
    r"_|__\w+__|N_|n?gettext|get_ipython|display|dbutils|spark|reveal_(?:type|locals)|profile"
    r"|PythonFinalizationError|ImportCycleError|frozendict|sentinel"
)
_RUN_WITH_GLOBALS = re.compile(r"(?:^|/|[_.])(?:conf|config|settings)(?:\.py$|/)")
_MAY_DEFINE = re.compile(r"(?m)^(?:\w|\s+(?:(?:def|class|import|from) |[A-Z_]+ *[:=]|[\w ,]+,$))")
_GENERATED = re.compile(r"\w+_pb2\w*|_*version_*|\w*local_settings|settings_local")
_BUILD_FILES = r"\.(?:toml|cfg|gitignore|build)$|^(?:setup\.py|Makefile|CMakeLists\.txt)$"
_MANIFESTS = ("pyproject.toml", "setup.py", "requirements.txt")


class PythonWorld(World):
    def __init__(self, source: Source, base: Source, root: Path) -> None:
        super().__init__(source, base, root)
        self._shelf, self._base_shelf = SnapshotShelf(source), SnapshotShelf(base)
        self._declared, self._declared_before = Dependencies(source), Dependencies(base)
        self._environments: dict[str, Environment | None] = {}

    def removed_names(self, edit: FileEdit) -> set[str]:
        if edit.old_path not in self.source:
            return {edit.old_path.removesuffix(".py").removesuffix("/__init__").rpartition("/")[2]}
        if not _MAY_DEFINE.search(lost_lines(edit)):
            return set()
        before, now = map(python_file.namespace_of, (edit.old_text, edit.text))
        return set() if now.is_open else before.names - now.names

    def gaps(self, edit: FileEdit, removed: Collection[str]) -> Iterator[Gap]:
        tree = python_file.parse(edit.text)
        if tree is None:
            return
        if edit.path == edit.old_path and not any(name in edit.text for name in removed):
            python_file.drop_unchanged_bodies(tree, edit.lines, edit.old_text)
        uses = Uses(tree)
        if edit.text != edit.old_text and not python_file.makes_names(edit.text):
            yield from self._undefined(edit, uses)
        known: dict[str, Gap | None] = {}
        for each in uses.references():
            is_affected = any(part in removed for part in (*each.module, *each.attributes))
            if is_affected or each.line in edit.added or edit.path != edit.old_path:
                if each.name not in known:
                    known[each.name] = self._unresolved(edit, each)
                if gap := known[each.name]:
                    yield replace(gap, line=each.line)

    def _undefined(self, edit: FileEdit, uses: Uses) -> Iterator[Gap]:
        excused: dict[str, bool] = {}
        for name, line in uses.undefined_names(edit.path):
            if name not in excused:
                injection = rf"builtins.*\b{name}\b|^builtins *= *\[[^\]]*\b{name}\b"
                excused[name] = bool(_PROVIDED.fullmatch(name)) or is_written(
                    self.source, name, injection, r"\.(?:py|toml|cfg|ini|flake8)$"
                )
            is_meant = re.search(
                r"# *(?:noqa|type: *ignore|py(?:lint|right):)", edit.lines[line - 1]
            )
            if not excused[name] and not (is_meant and _RUN_WITH_GLOBALS.search(edit.path)):
                is_certain = not is_meant and not _RUN_WITH_GLOBALS.search(edit.path)
                yield Gap("name", name, line, "is not defined", is_certain)

    def _unresolved(self, edit: FileEdit, reference: Reference) -> Gap | None:
        parts = (*reference.module, *reference.attributes)
        if reference.level:
            above = list(folders_above(edit.path))[reference.level - 1 :]
            packages = [package_at(self._shelf, folder) for folder in above[:1]]
            return self._missing_below(packages, reference, 0)
        own = self._own_modules(edit.path, parts[0])
        if parts[0] in STANDARD:
            return None if own else self._missing_in_library(edit.path, reference)
        # Only a folder of Python files surely is the module, and not a namesake of its package.
        if (
            own
            and all(module.file for module in own)
            and not self._missing_below(own, reference, 1)
        ):
            return None
        environment = self._environment(edit.path)
        sites = environment.sites if environment else ()
        installed = [found for site in sites if (found := DISK.find(str(site), parts[0]))]
        if own or installed:
            return self._missing_below([*own, *installed], reference, 1)
        return self._missing_package(edit, reference, environment)

    def _own_modules(self, importer: str, name: str) -> list[Module]:
        """Any folder that is no package may be on the path, and so may a script's own."""
        beside = posixpath.dirname(importer) if name not in STANDARD else ""
        holders = [
            folder
            for folder in self._shelf.holders(name)
            if folder in ("", "src", beside) or "__init__.py" not in self._shelf.listing(folder)
        ]
        return [found for folder in holders if (found := self._shelf.find(folder, name))]

    def _missing_below(self, modules: list[Module], reference: Reference, start: int) -> Gap | None:
        parts = (*reference.module, *reference.attributes)
        missing = [
            module.first_missing(parts[start:]) or self._lost(module, parts[start:])
            for module in modules
        ]
        if not missing or None in missing:
            return None
        index, holder = max(filter(None, missing), key=lambda pair: pair[0])
        name, is_ours = parts[start + index], holder.shelf is self._shelf
        owner = parts[start + index - 1] if start + index else ""
        if is_ours and holder.folder is not None and self._may_be_built(holder.folder, name):
            return None
        planted = rf"""\b{owner}\.{name} *=[^=]|(?:setattr\(|sys\.modules).*["'.]{name}["']"""
        if is_written(self.source, name, planted, r"\.py$"):
            return None
        return _gap(
            reference, start + index, "does not exist", is_ours, "" if is_ours else " as installed"
        )

    def _lost(self, module: Module, parts: tuple[str, ...]) -> tuple[int, Module] | None:
        """A folder without `__init__.py` may go on elsewhere, but not for a file that it had."""
        if module.shelf is not self._shelf or module.file or module.folder is None or not parts:
            return None
        had, has = (
            shelf.find(module.folder, parts[0]) for shelf in (self._base_shelf, self._shelf)
        )
        return (0, module) if had and not has else None

    def _may_be_built(self, folder: str, name: str) -> bool:
        if self._base_shelf.find(folder, name):
            on_disk = self.root / folder / f"{name}.py"
            return bool(_GENERATED.fullmatch(name)) and on_disk.exists()
        if DISK.find(str(self.root / folder), name) or _GENERATED.fullmatch(name):
            return True
        mention = rf"""[./"']{name}(?:\.py|["']|$)|^{name}\b"""
        is_plain = package_at(self._base_shelf, folder).may_have(name, frozenset())
        return not is_plain and is_written(self.source, name, mention, _BUILD_FILES)

    def _missing_in_library(self, importer: str, reference: Reference) -> Gap | None:
        parts = (*reference.module, *reference.attributes)
        index = missing_in_our_library(parts)
        if index is None or not (environment := self._environment(importer)):
            return None
        if not environment.is_our_version:
            module = DISK.find(str(environment.library), parts[0])
            if not (module and module.first_missing(parts[1:])):
                return None
        if is_written(
            self.source, parts[index], rf"\.{parts[index]} *=[^=]|hasattr.*{parts[index]}", r"\.py$"
        ):
            return None
        return _gap(reference, index, "does not exist", False, f" in {environment.library.name}")

    def _missing_package(
        self, edit: FileEdit, reference: Reference, environment: Environment | None
    ) -> Gap | None:
        name = reference.module[0]
        if self._shelf.holders(name) or re.search(rf"""["']{name}["']|# /// script""", edit.text):
            return None  # perhaps by way of sys.path, importorskip or a script's own list
        if self._declared_before.declare(name) and not self._base_shelf.holders(name):
            return None
        if self._base_shelf.holders(name):
            is_replaced = self._declared.declare(name) and not self._declared_before.declare(name)
            return None if is_replaced else _gap(reference, 0, "does not exist", True)
        folders = [self.root / each for each in (*folders_above(edit.path), "src")]
        if (
            environment is None
            or any(each.partition(".")[0] == name for folder in folders for each in entries(folder))
            or not self._is_set_up(edit.path, environment)
            or environment.may_hook(name)
            or _GENERATED.fullmatch(name)
            or self._declared.lock(name)
            or is_written(self.base, name, rf"^\s*(?:import|from) {name}\b", r"\.py$")
        ):
            return None
        if self._declared.declare(name):
            problem = "is newly declared, and is neither installed nor locked: it may not exist"
            return Gap("dependency", name, reference.line, problem, False)
        return _gap(reference, 0, "is not in the project, installed or declared", False)

    def _is_set_up(self, importer: str, environment: Environment) -> bool:
        required = self._declared_before.required(self._package_folder(importer))
        return all(map(environment.has_distribution, required))

    def _package_folder(self, path: str) -> str:
        above = folders_above(path)
        return next((f for f in above if any(m in self._shelf.listing(f) for m in _MANIFESTS)), "")

    def _environment(self, importer: str) -> Environment | None:
        folder = self._package_folder(importer)
        if folder not in self._environments:
            self._environments[folder] = environment_of(self.root, folder)
        return self._environments[folder]


def _gap(reference: Reference, index: int, problem: str, is_certain: bool, where: str = "") -> Gap:
    parts = (*reference.module, *reference.attributes)
    kind = "import" if index < len(reference.module) else "attribute"
    name = "." * reference.level + ".".join(parts[: index + 1])
    return Gap(kind, name, reference.line, problem + where, is_certain)
