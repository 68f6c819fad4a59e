"""Cargo's workspaces. A crate uses another's source only where a manifest gives its path."""

from collections.abc import Iterator
from functools import cached_property

from ....core.records import Json
from ....core.tables import as_strings, as_table
from ...globs import is_listed
from ...source import Source, folders_above, inside, is_under
from ..packaging import Packaging, below

DEPENDENCY_GROUPS = [
    "dependencies",
    *(f"{kind}{dash}dependencies" for kind in ("dev", "build") for dash in "-_"),
]


class RustPackaging(Packaging):
    manifests = r"Cargo\.toml"
    shared_files = r"Cargo\.(?:toml|lock)|rust-toolchain(?:\.toml)?"

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._members: dict[str, list[str]] = {}

    @cached_property
    def _manifests(self) -> dict[str, Json]:
        return {folder: self.source.table(inside(folder, "Cargo.toml")) for folder in self.folders}

    def table(self, folder: str, *keys: str) -> Json:
        return as_table(self._manifests, folder, *keys)

    def lists(self, top: str, folder: str) -> bool:
        if top not in self._members:
            self._members[top] = self._members_of(top) if "workspace" in self.table(top) else []
        return folder in self._members[top]

    def is_stray(self, folder: str) -> bool:
        """Cargo refuses a crate inside a workspace that neither lists nor excludes it."""
        if "workspace" in self.table(folder) or "workspace" in self.table(folder, "package"):
            return False
        for top in (each or "." for each in folders_above(folder)):
            excluded = as_strings(self.table(top, "workspace").get("exclude"))
            is_excluded = any(is_under(folder, inside(top, each)) for each in excluded)
            if "workspace" in self.table(top) and not is_excluded:
                return not self.lists(top, folder)
        return False

    def _members_of(self, top: str) -> list[str]:
        """Those that it lists, and what they need by a path inside its folder."""
        settings = self.table(top, "workspace")
        listed = as_strings(settings.get("members"))
        excluded = [inside(top, each) for each in as_strings(settings.get("exclude"))]

        def may_belong(folder: str) -> bool:
            is_excluded = any(is_under(folder, each) for each in excluded)
            return below(top, folder) in listed or not is_excluded

        named = (each for each in sorted(self.folders) if is_listed(below(top, each), listed))
        members = [top, *filter(may_belong, named)]
        for member in members:  # it grows as it is walked
            needed = {each for each in self.needs(member) if is_under(each, top)}
            members += filter(may_belong, needed.difference(members))
        return members

    def needs(self, folder: str) -> Iterator[str]:
        around = (folder, *(each or "." for each in folders_above(folder)))
        top = next((each for each in around if "workspace" in self.table(each)), folder)
        manifest = self.table(folder)
        for section in (manifest, *as_table(manifest, "target").values()):
            for group in DEPENDENCY_GROUPS:
                for name, wanted in as_table(section, group).items():
                    yield from self._paths_for(name, as_table(wanted), folder, top)

    def _paths_for(self, name: str, wanted: Json, folder: str, top: str) -> Iterator[str]:
        if wanted.get("workspace"):
            wanted, folder = self.table(top, "workspace", "dependencies", name), top
        if "path" in wanted:
            yield inside(folder, str(wanted["path"]))
        for patches in self.table(top, "patch").values():
            patch = as_table(patches, str(wanted.get("package", name)))
            if "path" in patch:
                yield inside(top, str(patch["path"]))
