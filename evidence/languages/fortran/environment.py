"""gfortran and fpm, and what they leave behind."""

import gzip
import posixpath
import re
import zlib
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ..calls import Call
from ..environments import NATIVE_CODE, Build, Copying, Environment, Redirection, Toolchain
from . import Fortran
from .versions import versions_in

if TYPE_CHECKING:
    from ..installing import Installer

# fpm names an object after the path of its source, and fetches into `build/dependencies`.
_OF_A_DEPENDENCY = "build_dependencies_"


class FortranToolchain(Toolchain):
    settings = ("FPM_FC", "FPM_CC", "FPM_CXX", "FPM_FFLAGS", "FPM_CFLAGS", "FPM_LDFLAGS")

    def versions(self, call: Call) -> Iterable[tuple[str, str]]:
        return versions_in(call)


class FortranCopying(Copying):
    builds = (Build(Fortran.suffixes, NATIVE_CODE),)
    record_suffixes = (".o.digest", ".mod", ".smod")

    def misleading(self, copy: Path, records: list[str], files: Collection[str]) -> Iterator[str]:
        """fpm's digests leave out included files, and a module's file outlives the module."""
        digests = [path for path in records if path.endswith(".digest")]
        yield from (path for path in digests if _OF_A_DEPENDENCY not in path)
        fetched = "\n".join(path for path in digests if _OF_A_DEPENDENCY in path)
        names = set(map(posixpath.basename, files))
        sources = {path: _source_of(copy / path) for path in set(records).difference(digests)}
        own_folders = {posixpath.dirname(path) for path in sources if sources[path] in names}
        for path, source in sources.items():
            folder = posixpath.dirname(path)
            # Any other folder may hold a library that was installed without its source.
            if source is None or folder not in own_folders or f"_{source}.o.digest" in fetched:
                continue
            beside = posixpath.join(folder, f"{posixpath.splitext(source)[0]}.o")
            if source in names or (copy / beside).exists():
                yield from (path, beside)


def _source_of(module: Path) -> str | None:
    """The name of the file that gfortran made a module from."""
    try:
        with gzip.open(module) as file:
            header = file.readline(1000).decode(errors="replace")
    except (OSError, EOFError, zlib.error):
        return None
    found = re.match(r"GFORTRAN module version \S+ created from (.+)", header)
    return posixpath.basename(found[1]) if found else None


class FortranRedirection(Redirection):
    recipes = ("fpm.toml",)


class FortranEnvironment(Environment):
    pointers = ("fpm.toml",)

    toolchain = FortranToolchain()
    copying = FortranCopying()
    redirection = FortranRedirection()

    def installer(self) -> "Installer":
        from ..installing import NoSafeFetch

        reasons = {r"fpm\.toml": "holdsup cannot drive fpm's fetch"}
        return NoSafeFetch(("fpm",), "fpm", reasons, having=r"\b(?:git|namespace)\s*=")
