"""fpm's packages. One uses another's source only where its manifest gives the path."""

from collections.abc import Iterator

from ....core.tables import as_list, as_table
from ...source import inside
from ..packaging import Packaging


class FortranPackaging(Packaging):
    manifests = r"fpm\.toml"
    shared_files = r"fpm\.rsp"

    def lists(self, top: str, folder: str) -> bool:
        return False

    def needs(self, folder: str) -> Iterator[str]:
        manifest = self.source.table(inside(folder, "fpm.toml"))
        targets = (each for key in ("executable", "test") for each in as_list(manifest.get(key)))
        groups = [as_table(each, "dependencies") for each in (manifest, *targets)]
        for group in (*groups, as_table(manifest, "dev-dependencies")):
            for wanted in map(as_table, group.values()):
                if "path" in wanted:
                    yield inside(folder, str(wanted["path"]))
