"""The lock files of uv, Poetry, PDM and Pipenv, `pylock.toml`, and compiled requirements."""

import posixpath
import re
import shlex
from collections.abc import Iterator

from packaging.utils import canonicalize_name

from ....core.tables import as_table
from ...change import Change
from ...source import Source, inside
from ..locking import Lock, Locking, entries_under, folder_of_lock, records_version
from .environment.lending import PythonLending
from .requirements import is_pinned, normal, specified
from .workspace import PythonPackaging

_PROJECT = "pyproject.toml"
_STANDARD = (
    *("project.dependencies", "project.optional-dependencies", "project.requires-python"),
    "dependency-groups",
)
_OF_UV = (
    "sources dev-dependencies constraint-dependencies override-dependencies workspace index"
    " environments required-environments conflicts exclude-newer resolution prerelease"
)
_OF_THE_TOOL = {
    "uv.lock": [f"tool.uv.{key}" for key in _OF_UV.split()],
    "poetry.lock": [
        f"tool.poetry.{key}" for key in "dependencies dev-dependencies group extras source".split()
    ],
    "pdm.lock": [f"tool.pdm.{key}" for key in ("dev-dependencies", "source", "resolution")],
}
_MADE_BY = r"(?m)^#\s+(uv pip compile|pip-compile|uv export|pdm export|poetry export)\b(.*)"


class PythonLocking(Locking):
    def locks_of(self, source: Source, manifest: str) -> Iterator[Lock]:
        folder, name = posixpath.split(manifest)
        if name == "Pipfile":
            yield Lock(f"{manifest}.lock", "pipenv lock")
        elif name == _PROJECT:
            top = folder_of_lock(PythonPackaging, source, manifest)
            for lock in _OF_THE_TOOL:
                tool = PythonLending.installers[lock].split()[0]
                yield Lock(inside(top if tool == "uv" else folder, lock), f"{tool} lock")
            for path in source.by_folder.get(folder, ()):
                if re.fullmatch(r"pylock(?:\.[^.]+)?\.toml", posixpath.basename(path)):
                    yield Lock(path, _command_for(source, name, path))
            compiled = inside(folder, "requirements.txt")
            made = re.search(_MADE_BY, source.text(compiled))
            if made and _PROJECT in made[2]:
                yield Lock(compiled, _command_for(source, name, compiled))
        else:
            compiled = f"{manifest.removesuffix('.in')}.txt"
            if "requirements" in manifest or re.search(_MADE_BY, source.text(compiled)):
                yield Lock(compiled, _command_for(source, name, compiled))

    def outdates(self, change: Change, manifest: str, lock: str) -> bool:
        if manifest.endswith(".in"):
            return _outdates_pins(change, manifest, lock)
        name = posixpath.basename(lock)
        if _wanted(change.base, manifest, name) != _wanted(change.new, manifest, name):
            return True
        if name != "uv.lock":
            return False
        # uv locks the project's own version too.
        old, new = (_release(source, manifest) for source in (change.base, change.new))
        return old != new and records_version(change.new.table(lock), *old)


def _wanted(source: Source, manifest: str, lock: str) -> set[tuple[str, ...]]:
    table = source.table(manifest)
    keys = (*_STANDARD, *_OF_THE_TOOL.get(lock, ()))
    if manifest.endswith("Pipfile"):  # any other table is a group of packages
        keys = [key for key in table if key not in ("scripts", "pipenv")]
    return {(*way, normal(value).replace(" ", "")) for *way, value in entries_under(table, *keys)}


def _release(source: Source, manifest: str) -> tuple[str, object]:
    project = as_table(source.table(manifest), "project")
    return canonicalize_name(str(project.get("name"))), project.get("version")


def _outdates_pins(change: Change, manifest: str, lock: str) -> bool:
    """A requirement that the pins meet already, added or reworded, leaves them as they are."""
    old, new = (specified(lock, source.text(manifest)) for source in (change.base, change.new))
    pins = change.new.text(lock)
    if not all(is_pinned(entry, pins) for entry in new - old):
        return True
    return bool(set(map(_name_in, old)) - set(map(_name_in, new)))


def _name_in(entry: str) -> str:
    return re.split(r"(?<=\w)[\[<>=!~; @]", entry)[0]


def _command_for(source: Source, manifest: str, lock: str) -> str:
    """By the tool that wrote it. Its header is not quoted, since anyone may edit that."""
    made = re.search(_MADE_BY, source.text(lock))
    writer = str(source.table(lock).get("created-by")) if lock.endswith(".toml") else ""
    output = f"-o {shlex.quote(posixpath.basename(lock))}"
    if made and made[1] == "uv export":
        return f"uv export {output}"
    if writer in ("pip", "pdm"):
        return f"pip lock . {output}" if writer == "pip" else "pdm lock"
    is_of_uv = writer or (made and made[1].startswith("uv"))
    return f"{'uv pip compile' if is_of_uv else 'pip-compile'} {shlex.quote(manifest)} {output}"
