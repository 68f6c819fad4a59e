"""Runs in a check's Python as `sitecustomize`, where it could load a live checkout.

It turns editable installs that no rewritten environment covers towards the copy, reports any
file that is still opened in such a one, and refuses to change the live project. It must run on
Python 3.8 and import nothing of ours.
"""

from __future__ import annotations

import errno
import os
import sys

TYPE_CHECKING = False  # importing `typing` would slow the start too
if TYPE_CHECKING:
    from typing import Any

# ruff: noqa: PTH100, PTH120, PTH123 (pathlib would slow the start of every Python in a check)

_readlink = os.readlink
_real_folders: dict[str, str] = {}
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# By event, which of its arguments are paths that it changes.
_CHANGES = {
    "open": (0,), "os.remove": (0,), "os.rename": (0, 1), "os.link": (0, 1), "os.symlink": (1,),
    "os.mkdir": (0,), "os.rmdir": (0,), "os.truncate": (0,), "os.chmod": (0,), "os.utime": (0,),
    "shutil.rmtree": (0,), "sqlite3.connect": (0,),
}  # fmt: skip
_WATCHED = {"import", *_CHANGES}


def install(
    roots: tuple[str, ...],
    copy: str,
    shared: tuple[str, ...],
    report: str,
    guarded: tuple[str, tuple[str, ...], str] | None = None,
) -> None:
    """`guarded` is the folder to leave alone, its parts that are ours, and where to report."""
    prefixes = (os.path.realpath(prefix) + "/" for prefix in (sys.prefix, sys.base_prefix))
    exempt = (*shared, *(prefix for prefix in prefixes if prefix.startswith(roots)))

    def is_live(path: str) -> bool:
        path += "/"
        return path.startswith(roots) and not path.startswith(exempt)

    def moved(path: str) -> str:
        real = os.path.realpath(path)
        if not is_live(real):
            return path
        root = next(root for root in roots if (real + "/").startswith(root))
        return copy + real[len(root) - 1 :]

    def notice(event: str, args: tuple[object, ...]) -> None:
        if event not in _WATCHED:
            return
        if guarded:
            for path in _changed_by(event, args):
                _refuse_within(path, *guarded)
        if event == "open" or event == "import":  # the second loads compiled modules
            path = args[1] if event == "import" else args[0]
            if not isinstance(path, (str, bytes)):
                return
            folder, slash, name = os.fsdecode(path).rpartition("/")
            if folder.startswith("/") and not (folder + "/").startswith((*roots, *shared)):
                folder = _real_folder(folder)
            if is_live(folder + slash + name):
                with open(report, "ab") as file:
                    file.write(os.fsencode(folder + slash + name) + b"\0")

    sys.path[:] = map(moved, sys.path)
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):  # setuptools' finder
            mapping: dict[str, str] = getattr(module, "MAPPING", {})
            mapping.update({package: moved(path) for package, path in mapping.items()})
            namespaces: dict[str, list[str]] = getattr(module, "NAMESPACES", {})
            for paths in namespaces.values():
                paths[:] = map(moved, paths)
    for finder in sys.meta_path:  # hatchling's and pdm's finder
        redirections: dict[str, str] = getattr(finder, "_redirections", {})
        redirections.update({package: moved(path) for package, path in redirections.items()})
    sys.addaudithook(notice)
    _chain()


def _changed_by(event: str, args: tuple[object, ...]) -> list[str]:
    """Only absolute paths, since a relative one starts in the copy."""
    if event == "open" and not (isinstance(args[2], int) and args[2] & _WRITING):
        return []
    given = [args[at] for at in _CHANGES.get(event, ())]
    named: list[Any] = [each for each in given if isinstance(each, (str, bytes, os.PathLike))]
    paths = map(os.fsdecode, named)
    return [path for path in paths if path.startswith("/")]


def _refuse_within(path: str, root: str, ours: tuple[str, ...], report: str) -> None:
    folder, _, name = path.rstrip("/").rpartition("/")
    real = f"{_real_folder(folder)}/{name}"
    if not (real + "/").startswith(root) or (real + "/").startswith(ours):
        return
    if "/__pycache__" not in real:  # an import goes on without it
        with open(report, "ab") as file:
            file.write(os.fsencode(real) + b"\0")
    raise PermissionError(errno.EACCES, "holdsup lets no check write to your project folder", path)


def _real_folder(folder: str, links_left: int = 40) -> str:
    """As `realpath`, which would call functions that a test may have replaced."""
    if folder in _real_folders:
        return _real_folders[folder]
    real = ""
    for name in folder.split("/"):
        if name == "..":
            real = real.rpartition("/")[0]
        elif name and name != ".":
            try:
                target = _readlink(f"{real}/{name}")
            except (OSError, ValueError):
                real = f"{real}/{name}"
                continue
            if not links_left:
                return folder
            target = target if target.startswith("/") else f"{real}/{target}"
            real = _real_folder(target, links_left - 1)
    _real_folders[folder] = real
    return real


def _chain() -> None:
    """Run the `sitecustomize` that this one hides."""
    from importlib.machinery import PathFinder

    here = os.path.dirname(os.path.abspath(__file__))
    later = sys.path[sys.path.index(here) + 1 :] if here in sys.path else []
    sys.path[:] = (entry for entry in sys.path if entry != here)
    spec = PathFinder.find_spec("sitecustomize", [entry for entry in later if entry != here])
    if spec and spec.loader:
        from importlib.util import module_from_spec

        module = module_from_spec(spec)
        sys.modules["sitecustomize"] = module
        spec.loader.exec_module(module)
