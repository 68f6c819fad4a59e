"""GNAT, GPRbuild and Alire, and what they leave behind."""

import posixpath
from collections.abc import Collection, Iterator
from pathlib import Path

from ..environments import NATIVE_CODE, Build, Copying, Environment, Redirection, Toolchain
from . import Ada


class AdaToolchain(Toolchain):
    locations = ("GPR_PROJECT_PATH", "ADA_PROJECT_PATH")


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


class AdaRedirection(Redirection):
    recipes = (".gpr", "alire.toml")


class AdaEnvironment(Environment):
    pointers = ("*.gpr", "alire.toml")
    import_variables = ("GPR_PROJECT_PATH", "ADA_PROJECT_PATH", "ADA_INCLUDE_PATH")

    toolchain = AdaToolchain()
    copying = AdaCopying()
    redirection = AdaRedirection()
