"""The folders outside the project that a confined check needs in order to run at all."""

import os
from collections.abc import Iterator
from pathlib import Path

from ...core.project import state_home
from ..languages.environments import Download, environments
from .processes import Launch

_MARKERS = ("lib", "libexec")


def cache_variables(folder: Path) -> dict[str, str]:
    """Move the toolchains' caches into a folder that a sandboxed check may write."""
    caches = (cache for environment in environments() for cache in environment.toolchain.caches)
    return {variable: f"{folder}/{name}" for variable, name in caches}


def download_variables() -> dict[str, str]:
    """Where toolchains keep their downloads, which they cannot work out from an empty home."""
    return {download.variable: str(folder) for download, folder in _downloads()}


def folders(root: Path, launch: Launch, project_environments: list[Path]) -> list[Path]:
    """Programs, interpreters and downloaded packages: never all of a home, nor our state."""
    found: set[Path] = set()
    for programs in _program_folders(launch, project_environments):
        found.update(_installation(programs))
    for download, folder in _downloads():
        found.update(folder / part for part in download.readable)
    normal = (Path(os.path.normpath(folder)) for folder in found)
    allowed = {folder for folder in normal if _may_be_shown(folder, root)}
    return sorted(folder for folder in allowed if allowed.isdisjoint(folder.parents))


def _downloads() -> Iterator[tuple[Download, Path]]:
    for environment in environments():
        for download in environment.toolchain.downloads():
            folder = Path(os.environ.get(download.variable) or download.usual_place)
            if folder.is_dir():
                yield download, folder


def _program_folders(launch: Launch, project_environments: list[Path]) -> Iterator[Path]:
    """Those that a check takes programs from, and those that its programs are links into."""
    entries = [Path(entry) for entry in launch.env.get("PATH", "").split(":")]
    entries += [environment / "bin" for environment in project_environments]
    entries += [program.parent for program in launch.programs()]
    names = _program_names(launch)
    for entry in entries:
        if entry.is_absolute() and os.access(entry, os.R_OK):
            yield entry
            for name in names:
                yield from _linked_folders(entry / name)


def _program_names(launch: Launch) -> set[str]:
    names = {Path(launch.argv[0]).name}
    names.update(program.name for program in launch.programs())
    for environment in environments():
        names.update(environment.toolchain.interpreters)
    return names


def _linked_folders(program: Path) -> list[Path]:
    if not os.path.islink(program):  # noqa: PTH114
        return []
    targets = (program.parent / program.readlink(), Path(os.path.realpath(program)))
    return [target.parent for target in targets if target.parent.name == "bin"]


def _installation(programs: Path) -> Iterator[Path]:
    """A folder of programs, with the installation that it is part of."""
    yield programs
    prefix = programs.parent
    toolchains = [environment.toolchain for environment in environments()]
    markers = [*_MARKERS, *(marker for each in toolchains for marker in each.markers)]
    if prefix == Path.home() / ".local":  # shared with much private data
        yield prefix / "lib"
    elif any(os.access(prefix / marker, os.R_OK) for marker in markers):
        yield prefix
        for toolchain in toolchains:
            yield from toolchain.imported_folders(prefix)


def _may_be_shown(folder: Path, root: Path) -> bool:
    state = state_home().resolve()
    real = folder.resolve()
    if any(private.is_relative_to(real) for private in (Path.home().resolve(), state, root)):
        return False
    if any(folder.is_relative_to(top) for top in (root, state, "/proc", "/dev")):
        return False
    return folder != Path("/tmp")
