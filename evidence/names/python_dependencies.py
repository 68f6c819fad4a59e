"""The Python packages that a project declares."""

import posixpath
import re
from functools import cached_property

from ...core.tables import as_table
from ..bulk import read_texts
from ..source import Source

_LOCK = re.compile(r"(?:uv|poetry|pdm|Pipfile|pixi)\.lock|pylock.*\.toml")
_MANIFEST = re.compile(
    r"(?:^|/)(?:pyproject\.toml|setup\.(?:py|cfg)|Pipfile|tox\.ini|environment[^/]*\.ya?ml"
    r"|[^/]*requirements[^/]*(?:/[^/]+)?\.(?:txt|in))$"
)
# Where a module's name is no part of its package's.
_PACKAGES = {
    "attr": "attrs",
    "bs4": "beautifulsoup4",
    "cv2": "opencv",
    "crypto": "pycryptodome",
    "fitz": "pymupdf",
    "git": "gitpython",
    "mysqldb": "mysqlclient",
    "pil": "pillow",
    "pkg-resources": "setuptools",
    "rest-framework": "djangorestframework",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
}


class Dependencies:
    def __init__(self, source: Source) -> None:
        self._source = source

    def declare(self, module: str) -> bool:
        """Loosely: any word of a manifest that could be its package counts."""
        return bool(_spelling(module).search(self._manifests))

    def lock(self, module: str) -> bool:
        locks = [p for p in self._source.paths if _LOCK.fullmatch(posixpath.basename(p))]
        return any(map(_spelling(module).search, read_texts(self._source, locks).values()))

    def required(self, folder: str) -> list[str]:
        """Those that the package in this folder needs everywhere."""
        table = self._source.table(posixpath.join(folder, "pyproject.toml"))
        lines = [
            *map(str, as_table(table, "project").get("dependencies") or ()),
            *as_table(table, "tool", "poetry", "dependencies"),
            *self._source.text(posixpath.join(folder, "requirements.txt")).split("\n"),
        ]
        names = (re.match(r"[A-Za-z][\w.-]*(?![^#]*;)(?=[\s\[<>=!~]|$)", line) for line in lines)
        return [name[0] for name in names if name and name[0] != "python"]

    @cached_property
    def _manifests(self) -> str:
        paths = list(filter(_MANIFEST.search, self._source.paths))
        return "\n".join(read_texts(self._source, paths).values())


def _spelling(module: str) -> re.Pattern[str]:
    name = module.strip("_").lower().replace("_", "-")
    name = _PACKAGES.get(name, name).replace("-", "[-_.]?")
    return re.compile(rf"(?<![a-z0-9])(?:py)?{name}(?:py|io)?(?![a-z])", re.IGNORECASE)
