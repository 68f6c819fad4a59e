"""The ignored things that tests need in a copy: environments, packages, .env, generated files."""

import fnmatch
import os
import re
import stat
from contextlib import suppress
from functools import cache
from pathlib import Path

from ...core.project import state_home
from ..languages.environments import Ignored, Kind, environments
from ..snapshots.checkout import Checkout, remove
from ..snapshots.listing import CACHES
from .mirror import entries_of

_COPY_BYTES = 64 << 20
_COPY_FILES = 5_000
_BUILD_FOLDER = r"[._]?(build|dist|out|target|obj|bin|lib)(dir|[-_].*)?"


def sort_ignored(root: Path, paths: list[str], checkout: Checkout) -> list[Ignored]:
    """Say what each ignored thing is. Caches are left out, and the snapshot always wins."""
    found: list[Ignored] = []
    state = state_home().resolve()
    pending = list(paths)
    while pending:
        path = pending.pop()
        source = root / path
        if _left_out().match(source.name) or source == state or _is_below_a_file(path, checkout):
            continue
        if not checkout.holds(path) and not state.is_relative_to(source):
            found.append(classified(path, source))
        elif source.is_dir() and not source.is_symlink():
            pending += [f"{path}/{child.name}" for child in source.iterdir()]
    return found + _missing_build_caches(root, checkout, found)


def kind_by_content(path: Path) -> Kind | None:
    kinds = (environment.copying.kind_of(path) for environment in environments())
    return min((kind for kind in kinds if kind is not None), default=None)


@cache
def _left_out() -> re.Pattern[str]:
    globs = [*CACHES, ".git", *(glob for each in environments() for glob in each.copying.left_out)]
    return re.compile("|".join(map(fnmatch.translate, globs)))


def _is_below_a_file(path: str, checkout: Checkout) -> bool:
    return any(os.fsencode(parent) in checkout.files for parent in Path(path).parents)


def _missing_build_caches(root: Path, checkout: Checkout, found: list[Ignored]) -> list[Ignored]:
    """A copy keeps its own, also where the live tree has never been built."""
    paths: set[str] = set()
    for environment in environments():
        paths.update(environment.copying.build_caches(checkout.files))
    paths -= {each.path for each in found}
    missing = (path for path in sorted(paths) if not checkout.holds(path))
    return [Ignored(path, Kind.BUILD_CACHE, root / path) for path in missing]


def classified(path: str, source: Path) -> Ignored:
    kind = kind_by_content(source)
    if kind is Kind.ENVIRONMENT:
        return Ignored(path, kind, source.resolve())
    if is_package_folder(source):
        return Ignored(path, Kind.PACKAGES, source.resolve())
    if kind is not None:
        return Ignored(path, kind, source)
    if is_build_folder(source.name) or _is_small(source):
        return Ignored(path, Kind.OUTPUT, source)
    return Ignored(path, Kind.BULK, source)


def is_package_folder(source: Path) -> bool:
    if not any(source.name in each.copying.package_folders for each in environments()):
        return False
    return os.path.exists(source) and source.resolve().name == source.name  # noqa: PTH110


def is_build_folder(name: str) -> bool:
    patterns = [_BUILD_FOLDER]
    for environment in environments():
        patterns += environment.copying.build_folders
    return any(re.fullmatch(pattern, name) for pattern in patterns)


def is_worth_keeping(ignored: Ignored) -> bool:
    """Whether its twin stays for the next run. None does of what may be the user's own data."""
    source = ignored.source
    if ignored.kind is Kind.OUTPUT:
        return is_build_folder(source.name) and source.is_dir() and not _is_small(source)
    return ignored.kind is not Kind.BULK or _holds_only_environments(source)


def _holds_only_environments(folder: Path) -> bool:
    """As a tool's folder does that keeps one for each version of an interpreter."""
    if kind_by_content(folder) is not None:
        return True
    inner = [Path(each.path) for each in entries_of(str(folder)) if each.is_dir()]
    visible = [each for each in inner if not each.name.startswith(".")]
    return folder.name.startswith(".") and bool(visible) and all(map(kind_by_content, visible))


def _is_small(source: Path) -> bool:
    files = 0
    size = 0
    pending = [str(source)]
    while pending and files + len(pending) <= _COPY_FILES and size <= _COPY_BYTES:
        path = pending.pop()
        with suppress(OSError):
            status = os.lstat(path)
            if stat.S_ISDIR(status.st_mode):
                pending += (entry.path for entry in entries_of(path))
            else:
                size += status.st_size
                files += 1
    return not pending and size <= _COPY_BYTES


def make_mount_point(ignored: Ignored, folder: Path) -> None:
    point = folder / ignored.path
    remove(point)
    point.mkdir(parents=True)
