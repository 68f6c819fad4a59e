"""The ignored things that tests need in a copy: environments, packages, .env, generated files."""

import fnmatch
import os
import re
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from ...core.project import state_home
from ..snapshots.checkout import Checkout, remove
from ..snapshots.listing import CACHES
from .mirror import Relocation, copy_file, mirror, rewrite_file, set_link

_COPY_BYTES = 64 << 20
_COPY_FILES = 5_000
_CACHE = re.compile("|".join(map(fnmatch.translate, (*CACHES, "*.pyc", ".git"))))
_PACKAGES = ("node_modules", "vendor", "bower_components", ".bundle", ".yarn", "Pods")
_BUILD = re.compile(r"[._]?(build|dist|out|target|obj|bin|lib|next)(dir|[-_].*)?|cmake-build-.*")


class Kind(Enum):
    ENVIRONMENT = auto()  # a Python virtual environment
    PACKAGES = auto()  # installed by a package manager
    OUTPUT = auto()  # build output and all small things: copied
    BULK = auto()  # too large to copy: shared
    CARGO = auto()  # never shared: each copy keeps its own from run to run


@dataclass(frozen=True)
class Provision:
    path: str
    kind: Kind
    source: Path


def survey(root: Path, ignored: list[str], checkout: Checkout) -> list[Provision]:
    """Sort the live tree's ignored things. Caches are left out, and the snapshot always wins."""
    found: list[Provision] = []
    pending, state = list(ignored), state_home().resolve()
    while pending:
        path = pending.pop()
        source = root / path
        below_a_file = any(os.fsencode(parent) in checkout.files for parent in Path(path).parents)
        if _CACHE.match(source.name) or below_a_file or source == state:
            continue
        if not (checkout.holds(path) or state.is_relative_to(source)):
            found.append(_classified(path, source))
        elif source.is_dir() and not source.is_symlink():
            pending += (f"{path}/{child.name}" for child in source.iterdir())
    crates = (os.fsdecode(path) for path in checkout.files if path.endswith(b"Cargo.toml"))
    targets = {str(Path(crate).with_name("target")) for crate in crates} - {p.path for p in found}
    return found + [Provision(p, Kind.CARGO, root / p) for p in targets if not checkout.holds(p)]


def _classified(path: str, source: Path) -> Provision:
    def has(name: str) -> bool:
        return os.path.exists(source / name)  # noqa: PTH110 (also false where it is not allowed)

    if has("pyvenv.cfg"):
        return Provision(path, Kind.ENVIRONMENT, source.resolve())
    if source.name in _PACKAGES and has(".") and source.resolve().name == source.name:
        return Provision(path, Kind.PACKAGES, source.resolve())
    if has(".rustc_info.json") or (source.name == "target" and has("../Cargo.toml")):
        return Provision(path, Kind.CARGO, source)
    copied = not has("conda-meta") and (_BUILD.fullmatch(source.name) or _is_small(source))
    return Provision(path, Kind.OUTPUT if copied else Kind.BULK, source)


def _is_small(source: Path) -> bool:
    files = size = 0
    pending = [source]
    while pending and files + len(pending) <= _COPY_FILES and size <= _COPY_BYTES:
        path = pending.pop()
        try:
            if path.is_dir() and not path.is_symlink():
                pending += path.iterdir()
            else:
                files, size = files + 1, size + path.lstat().st_size
        except OSError:
            continue
    return not pending and size <= _COPY_BYTES


def copy_in(provision: Provision, folder: Path, relocation: Relocation) -> list[Path]:
    """Give the copy its own twin of a thing. Returns the files that may be build output."""
    source, twin = provision.source, folder / provision.path
    output = provision.kind is Kind.OUTPUT
    placed: list[Path] = []

    def place(origin: str, target: str, old: os.DirEntry[str] | None) -> None:
        names_paths = relocation.moves and (output or "/.bin/" in origin)
        if not (names_paths and rewrite_file(origin, target, relocation.text)):
            copy_file(origin, target, old, aged=output)
        if output:
            placed.append(Path(target))

    twin.parent.mkdir(parents=True, exist_ok=True)
    if source.is_symlink():
        set_link(twin, relocation.link(str(source), str(source)))
    elif source.is_dir():
        mirror(source, twin, relocation, place)
    else:
        remove(twin)
        if source.is_file() and os.access(source, os.R_OK):
            place(str(source), str(twin), None)
    return placed


def make_mount_point(provision: Provision, folder: Path) -> None:
    point = folder / provision.path
    remove(point)
    point.parent.mkdir(parents=True, exist_ok=True)
    if provision.source.is_dir():
        point.mkdir()
    else:
        point.touch()
