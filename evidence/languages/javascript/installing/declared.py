"""What a Node project declares: its lock file, its manifests, and the paths that they name."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from .....core.records import Json
from .....core.tables import as_table, json_table
from ....source import Source, folders_above, inside, is_outside
from ...installing import CannotInstall, outside_the_project
from ...packaging import view_of
from ..workspace import GROUPS, NodePackaging

LOCK_FILES = {
    "pnpm": ("pnpm-lock.yaml",),
    "npm": ("npm-shrinkwrap.json", "package-lock.json"),
    "yarn": ("yarn.lock",),
    "bun": ("bun.lock", "bun.lockb"),
}
PNPM_WORKSPACE = "pnpm-workspace.yaml"
ARCHIVES = (".tgz", ".tar", ".tar.gz")
_PATH = re.compile(r"(?:file|link):(.*)|(?:workspace:)?(\.\.?(?:/.*)?|~?/.*)")


class Declarations:
    def __init__(self, source: Source, folder: str) -> None:
        self.source = source
        self.folder = folder  # of the lock file, or of the workspace
        self.manager = self._manager()
        locks = map(self.path, LOCK_FILES[self.manager])
        self.lock = next((path for path in locks if path in source), None)
        self.archives: list[str] = []  # packages that are files of the source
        packaging = view_of(NodePackaging, source)
        self.members = sorted(
            each for each in packaging.folders if each == folder or packaging.lists(folder, each)
        )
        self.manifests = self._manifests()  # by folder; those of linked packages too

    def path(self, name: str) -> str:
        return inside(self.folder, name)

    @cached_property
    def has_packages(self) -> bool:
        """The members of a workspace need links, even if nothing is fetched."""
        return len(self.manifests) > 1 or any(map(wanted_by, self.manifests.values()))

    def within(self, file: str, written: str, folder: str) -> str:
        """The project's own path for one that a file names."""
        path = inside(folder, written)
        if is_outside(path) or written.startswith("~"):
            raise outside_the_project(file, written)
        return path

    def _manager(self) -> str:
        manifest = self.source.table(self.path("package.json"))
        named = str(manifest.get("packageManager", "")).partition("@")[0]
        if named in LOCK_FILES:
            return named
        if locked := _managers_with_a_lock(self.source, self.folder):
            return locked[0]
        return "pnpm" if self.path(PNPM_WORKSPACE) in self.source else "npm"

    def _manifests(self) -> dict[str, Json]:
        found: dict[str, Json] = {}
        folders = list(self.members)
        for folder in folders:  # it grows
            file = inside(folder, "package.json")
            if folder in found or file not in self.source:
                continue
            found[folder] = self._manifest(file)
            for written in self._paths_in(folder, found[folder]):
                path = self.within(file, written, folder)
                if path in self.source and path.endswith(ARCHIVES):
                    self.archives.append(path)
                elif self.source.has_folder(path):
                    folders.append(path)
                elif not any(map(path.startswith, (f"{each}/" for each in self.members))):
                    raise CannotInstall(
                        f"{file} needs {written}, which is missing or ignored by git. Commit it, "
                        "or name a published version"
                    )
        return found

    def _manifest(self, file: str) -> Json:
        text = self.source.text(file)
        manifest = json_table(text)
        if not manifest and not re.fullmatch(r"\s*\{\s*\}\s*", text):
            raise CannotInstall(f"{file} is not valid JSON. Fix it")
        return manifest

    def _paths_in(self, folder: str, manifest: Json) -> Iterator[str]:
        tables = [wanted_by(manifest)]
        if folder == self.folder:
            tables += [as_table(manifest, "overrides"), as_table(manifest, "resolutions")]
            tables.append(as_table(manifest, "pnpm", "overrides"))
            tables.append(as_table(self.source.table(self.path(PNPM_WORKSPACE)), "overrides"))
        for wanted in (wanted for table in tables for wanted in table.values()):
            if path := _PATH.fullmatch(str(wanted)):
                yield path[1] or path[2] or "."


def declarations_for(source: Source, folder: str) -> Declarations:
    """A manifest that declares nothing, such as one that sets `type`, goes by the one above."""
    packaging = view_of(NodePackaging, source)
    above = [each or "." for each in folders_above(posixpath.join(folder, "file"))]
    packages = [
        each
        for each in dict.fromkeys(above)
        if each in packaging.folders or inside(each, PNPM_WORKSPACE) in source
    ]
    for each in packages:
        top = packaging.workspace_of(each)
        if top and _managers_with_a_lock(source, top):
            return Declarations(source, top)
        if _managers_with_a_lock(source, each):
            return Declarations(source, each)
        if top or wanted_by(packaging.manifest(each)):
            return Declarations(source, top or each)
    return Declarations(source, packages[0] if packages else ".")


def wanted_by(manifest: Json) -> Json:
    return {name: each for group in GROUPS for name, each in as_table(manifest, group).items()}


def _managers_with_a_lock(source: Source, folder: str) -> list[str]:
    return [
        manager
        for manager, names in LOCK_FILES.items()
        if any(inside(folder, name) in source for name in names)
    ]
