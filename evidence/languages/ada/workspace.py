"""Folders of GPR projects and Alire crates, which use each other by path or by file name."""

from collections.abc import Iterator

from ...source import folder_of, inside
from ..packaging import Packaging
from .alire import pinned_folders
from .projects import ProjectFile


class AdaPackaging(Packaging):
    manifests = r"alire\.toml|[^/]+\.gpr"
    shared_files = r"[^/]+\.(?:gpr|adc)"

    def lists(self, top: str, folder: str) -> bool:
        return False

    def needs(self, folder: str) -> Iterator[str]:
        yield from pinned_folders(self.source, folder).values()
        for path in self.files_of(folder):
            if not path.endswith(".gpr"):
                continue
            project = ProjectFile(self.source, path)
            for name in project.imports:
                beside = inside(project.folder, name)
                found = [beside] if beside in self.source else self.source.by_name.get(name, [])
                yield from (folder_of(each) for each in found)
            yield from (self.owner(f"{each}/") or "." for each in project.source_folders)
