"""The workspaces of npm, pnpm, Yarn, Bun and Lerna, and packages that are linked by path."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from ....core.records import Json
from ....core.tables import as_list, as_strings, as_table
from ...globs import is_listed
from ...source import Source, folders_above, inside
from ..packaging import Packaging, below

GROUPS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
_ENTRIES = ("main", "module", "exports", "bin")
_LOCK_FILES = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
_PATH = re.compile(r"(?:file|link|portal):(.*)|(?:workspace:)?(\.\.?(?:/.*)?)")
_ALIAS = re.compile(r"(?:workspace|npm):(@?[^@]+)@.*")
_SPECIFIER = re.compile(r"""\b(?:from|import|require|mock|extends)\W{0,3}["']([^"']+)["']""")


class NodePackaging(Packaging):
    manifests = r"package\.json"
    shared_files = (
        r"package(?:-lock)?\.json|npm-shrinkwrap\.json|pnpm-\w+\.yaml|yarn\.lock|bun\.lockb?"
        r"|[jt]sconfig.*\.json|(?:turbo|nx|lerna)\.json|bunfig\.toml|\.(?:npm|yarn|babel|nvm)rc.*"
        r"|(?:.*\.(?:config|setup|preset|shared|workspace)(?:\..+)?|\.pnp)\.[cm]?[jt]s"
    )
    has_builds = True

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._manifests: dict[str, Json] = {}
        self._members: dict[str, list[str]] = {}

    def manifest(self, folder: str) -> Json:
        if folder not in self._manifests:
            self._manifests[folder] = self.source.table(inside(folder, "package.json"))
        return self._manifests[folder]

    def name(self, folder: str) -> str:
        return str(self.manifest(folder).get("name", ""))

    def lists(self, top: str, folder: str) -> bool:
        if top not in self._members:
            self._members[top] = self._member_globs(top)
        globs = self._members[top]
        return bool(globs) and (top == folder or is_listed(below(top, folder), globs))

    def _member_globs(self, top: str) -> list[str]:
        listed = self.manifest(top).get("workspaces")
        return (
            as_strings(self.source.table(inside(top, "pnpm-workspace.yaml")).get("packages"))
            or as_strings(listed)
            or as_strings(as_table(listed).get("packages"))
            or as_strings(self.source.table(inside(top, "lerna.json")).get("packages"))
        )

    def needs(self, folder: str) -> Iterator[str]:
        for name, wanted in self._dependencies(folder):
            if path := _PATH.fullmatch(wanted):
                yield inside(folder, path[1] or path[2] or ".")
                continue
            alias = _ALIAS.fullmatch(wanted)
            # Outside its own workspace, a version is fetched from the registry.
            for other in self._by_name.get(alias[1] if alias else name, ()):
                if wanted.startswith("workspace:") or self._are_together(folder, other):
                    yield other

    def manager(self, folder: str) -> str:
        declared = str(self.manifest(folder).get("packageManager", "")).partition("@")[0]
        if declared in _LOCK_FILES.values():
            return declared
        around = list(folders_above(inside(folder, "package.json")))
        for file, manager in _LOCK_FILES.items():
            if any(inside(each or ".", file) in self.source for each in around):
                return manager
        return "npm"

    def build_command(self, folder: str) -> str | None:
        has_script = "build" in as_table(self.manifest(folder), "scripts")
        return f"{self.manager(folder)} run build" if has_script else None

    def built_paths(self, folder: str) -> set[str]:
        found: set[str] = set()
        for entry in _strings_in({key: self.manifest(folder).get(key) for key in _ENTRIES}):
            top = posixpath.normpath(entry).partition("/")[0]
            if top.strip(".") and inside(folder, entry) not in self.source:
                found.add(inside(folder, top))
        return found

    def import_words(self, folder: str) -> list[str]:
        return [word for word in (self.name(folder), posixpath.basename(folder)) if word.strip(".")]

    def imports(self, path: str, line: str, folder: str) -> bool:
        """Hoisting, a relative path and an alias all work without a declaration."""
        name = self.name(folder)
        for specifier in _SPECIFIER.findall(line):
            if specifier.startswith("."):
                target = inside(posixpath.dirname(path), specifier)
                if self.owner(f"{target}/") == folder:
                    return True
            elif name and f"{specifier}/".startswith(f"{name}/"):
                return name not in dict(self._dependencies(self.owner(path) or "."))
        return False

    def _dependencies(self, folder: str) -> list[tuple[str, str]]:
        groups = (as_table(self.manifest(folder), group) for group in GROUPS)
        return [(name, str(wanted)) for group in groups for name, wanted in group.items()]

    def _are_together(self, one: str, other: str) -> bool:
        top = self.workspace_of(one)
        return top is not None and self.lists(top, other)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for folder in self.folders:
            found.setdefault(self.name(folder), []).append(folder)
        return found


def _strings_in(value: object) -> Iterator[str]:
    """`exports` nests tables and lists to any depth."""
    for each in as_list(value):
        if isinstance(each, str):
            yield each
        for inner in as_table(each).values():
            yield from _strings_in(inner)
