"""GNAT, GPRbuild and Alire, and what they leave behind."""

import os
import posixpath
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ..calls import Call
from ..environments import NATIVE_CODE, Build, Copying, Environment, Redirection, Toolchain
from . import Ada
from .versions import versions_in

if TYPE_CHECKING:
    from ..installing import Installer


class AdaToolchain(Toolchain):
    locations = ("GPR_PROJECT_PATH", "ADA_PROJECT_PATH")

    def versions(self, call: Call) -> Iterable[tuple[str, str]]:
        return versions_in(call)


class AdaCopying(Copying):
    builds = (Build(Ada.suffixes, NATIVE_CODE),)
    record_suffixes = (".ali", ".bexch", ".lexch")

    def misleading(self, copy: Path, records: list[str], files: Collection[str]) -> Iterator[str]:
        """GNAT takes two times within two seconds for the same, and so misses a quick edit."""
        names = (posixpath.basename(path) for path in files if path.endswith(Ada.suffixes))
        units = {posixpath.splitext(name)[0] for name in names}
        for path in records:
            stem, suffix = posixpath.splitext(path)
            if suffix == ".lexch":
                yield path
            # Those of other code may be all that there is of an installed library.
            elif posixpath.basename(stem) in units:
                yield from (path, f"{stem}.o")
        # Ignored programs are made to look old. Any other looks as new as its objects will.
        mains = [Path(path).stem for path in records if path.endswith(".bexch") and path in files]
        if mains:
            programs = (path for path in files if "." not in posixpath.basename(path))
            yield from (path for path in programs if _is_linked_from(copy / path, mains))


def _is_linked_from(program: Path, mains: list[str]) -> bool:
    """The binder writes the name of the main procedure into it."""
    if program.is_symlink() or not program.is_file() or not os.access(program, os.R_OK | os.X_OK):
        return False
    content = program.read_bytes()
    return any(f"_ada_{main.replace('-', '__')}\0".encode() in content for main in mains)


class AdaRedirection(Redirection):
    recipes = (".gpr", "alire.toml")


class AdaEnvironment(Environment):
    pointers = ("*.gpr", "alire.toml")
    import_variables = ("GPR_PROJECT_PATH", "ADA_PROJECT_PATH", "ADA_INCLUDE_PATH")

    toolchain = AdaToolchain()
    copying = AdaCopying()
    redirection = AdaRedirection()

    def installer(self) -> "Installer":
        from ..installing import NoSafeFetch

        reasons = {r"alire\.toml": "Alire can run a crate's actions as it fetches"}
        return NoSafeFetch((), "alr", reasons, having=r"\bdepends-on\b")
