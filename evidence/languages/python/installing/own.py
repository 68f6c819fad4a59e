"""Installing the project's own packages in a copy. A build is slow, so its result is kept."""

import os
import re
import shutil
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

from .....core.tables import as_strings, as_table
from ....snapshots.checkout import remove
from ....snapshots.repository import ask, is_repository
from ....snapshots.store import GitError
from ....source import Source, inside, is_under
from ...installing import CannotInstall, Place, ToolFailed
from .building import short_digest, wheel_in
from .manifests import MANIFESTS, Package
from .venv import Venv

# Files that a backend may read the version from, or write it to.
_VERSION_FILE = r"(?i)(?:.*/)?_*(?:version|about|meta|metadata)_*(?:\.\w+)?"
# All that a wheel holds if it only points at the source.
_POINTER = r"[^/]+\.dist-info/.*|[^/]+\.pth|_+editable[^/]*\.py|.*/"
_LITTER = r"__pycache__|.*\.egg-info|\.git|build"
_MOST_KEPT = 4  # builds of one package

Build = Callable[[Package, Path], None]


def requirements_to_build(package: Package) -> list[str]:
    """With those that a backend would ask for only once it runs."""
    requirements = list(package.build_requires)
    if package.backend == "hatchling.build":
        build = as_table(package.settings, "tool", "hatch", "build")
        for part in (build, as_table(build, "targets", "wheel")):
            for table in (part, *as_table(part, "hooks").values()):
                requirements += as_strings(as_table(table).get("dependencies"))
        requirements.append("editables")
    return requirements


def install_own(package: Package, venv: Venv, source: Source, place: Place, build: Build) -> bool:
    """False for an optional package that does not build."""
    if package.backend is None:
        _point_at(package, venv, source, place)
        return True
    builds = place.cache / "builds" / short_digest(package.folder, place.project)
    lasting = builds / short_digest(*_inputs(package, source))
    passing = builds / short_digest(lasting.name, source.digest)
    kept = next(filter(Path.is_dir, (lasting, passing)), None)
    if kept is None:
        result = builds / "unfinished"
        is_lasting = _build(package, result, place, build)
        kept = result.rename(lasting if is_lasting else passing)
    kept.touch()
    for old in sorted(builds.iterdir(), key=lambda each: each.stat().st_mtime)[:-_MOST_KEPT]:
        remove(old)
    shutil.copytree(kept / "made", place.on_disk, dirs_exist_ok=True, copy_function=_copy_new)
    wheel = next(kept.glob("*.whl"), None)
    if wheel:
        venv.add(wheel)
    return wheel is not None


def _build(package: Package, result: Path, place: Place, build: Build) -> bool:
    """Says whether the result stays true when the code is edited."""
    remove(result)
    (result / "made").mkdir(parents=True)
    before = set(_files(place.on_disk, package.folder))
    try:
        build(package, result)
    except ToolFailed as error:
        if package.is_optional:
            return False
        raise CannotInstall(
            f"the package in {package.manifest} could not be installed without the network: {error}"
        ) from None
    made = set(_files(place.on_disk, package.folder)) - before
    for path in made:
        (result / "made" / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(place.on_disk / path, result / "made" / path, follow_symlinks=False)
    with zipfile.ZipFile(wheel_in(result, package.name)) as wheel:
        only_points = all(re.fullmatch(_POINTER, name) for name in wheel.namelist())
    return only_points and all(_is_a_version_file(path, package) for path in made)


def _is_a_version_file(path: str, package: Package) -> bool:
    """One that a script of the project writes may hold anything."""
    return bool(re.fullmatch(_VERSION_FILE, path)) and "hooks.custom" not in _hooks(package)


def _hooks(package: Package) -> str:
    build = as_table(package.settings, "tool", "hatch", "build")
    hooks = [*as_table(build, "hooks"), *as_table(build, "targets", "wheel", "hooks")]
    return " ".join(f"hooks.{name}" for name in hooks)


def _inputs(package: Package, source: Source) -> Iterator[object]:
    """What decides a wheel that only points at the source: its metadata, and the top modules."""
    manifests = "\n".join(source.text(inside(package.folder, name)) for name in MANIFESTS)
    yield manifests
    has_version = "version" in as_table(package.settings, "project")
    has_version = has_version or "version" in as_table(package.settings, "tool", "poetry")
    is_scripted = inside(package.folder, "setup.py") in source
    start = 0 if package.folder == "." else len(package.folder) + 1
    for path in sorted(each for each in source.paths if is_under(each, package.folder)):
        inner = path[start:].removeprefix("src/")
        if inner.endswith("/__init__.py") or ("/" not in inner and inner.endswith(".py")):
            yield path
        is_top = inner.endswith("__init__.py") and inner.count("/") <= 1
        is_named = path[start:] in manifests and not path.endswith((".md", ".rst"))
        may_hold_version = is_top or is_named or re.fullmatch(_VERSION_FILE, path)
        is_the_module = inner == f"{package.name.replace('-', '_')}.py"
        if ((may_hold_version or is_the_module) and (is_scripted or not has_version)) or (
            is_named and path.endswith(".py")
        ):
            yield source.text(path)
    if not has_version and re.search(r"(?i)scm|vcs|git|versioneer|versioning", _tools(package)):
        yield _state_of_git(source.snapshots.project.root)


def _tools(package: Package) -> str:
    return " ".join([*package.build_requires, *as_table(package.settings, "tool")])


def _state_of_git(root: Path) -> bytes:
    try:
        return ask(root, "show-ref", "--head", "--tags") if is_repository(root) else b""
    except GitError:
        return b""


def _point_at(package: Package, venv: Venv, source: Source, place: Place) -> None:
    """A project that names no backend gets what setuptools would give it, with no fetch."""
    project = as_table(package.settings, "project")
    code = inside(package.folder, "src")
    folder = place.project / (code if source.has_folder(code) else package.folder)
    name, version = re.sub(r"\W+", "_", package.name), str(project.get("version", "0"))
    info = f"{name}-{version.replace('/', '')}.dist-info"
    groups = {
        "console_scripts": project.get("scripts"),
        "gui_scripts": project.get("gui-scripts"),
        **as_table(project, "entry-points"),
    }
    entry_points = "".join(
        f"[{group}]\n" + "".join(f"{key} = {value}\n" for key, value in as_table(entries).items())
        for group, entries in groups.items()
    )
    wheel = venv.folder / "own.whl"
    with zipfile.ZipFile(wheel, "w") as files:
        files.writestr(f"{name}.pth", os.fsencode(folder) + b"\n")
        metadata = f"Metadata-Version: 2.1\nName: {package.name}\nVersion: {version}\n"
        files.writestr(f"{info}/METADATA", metadata)
        files.writestr(f"{info}/entry_points.txt", entry_points)
    venv.add(wheel)
    wheel.unlink()


def _files(top: Path, folder: str) -> Iterator[str]:
    for parent, inner, names in os.walk(top / folder):
        inner[:] = (name for name in inner if not re.fullmatch(_LITTER, name))
        yield from (os.path.relpath(f"{parent}/{name}", top) for name in names)


def _copy_new(source: str, target: str) -> None:
    if not os.path.lexists(target):
        shutil.copy(source, target)
