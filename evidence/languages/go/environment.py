"""Go's toolchain and its caches."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ..environments import (
    NATIVE_CODE,
    Build,
    Copying,
    Download,
    Environment,
    Redirection,
    Toolchain,
)

if TYPE_CHECKING:
    from ..installing import Installer


class GoToolchain(Toolchain):
    locations = ("GOROOT",)
    caches = (("GOCACHE", "go-build"),)
    markers = ("pkg/tool",)

    def downloads(self) -> list[Download]:
        first_workspace = os.environ.get("GOPATH", "").split(":")[0]
        workspace = Path(first_workspace or Path.home() / "go")
        return [Download("GOMODCACHE", workspace / "pkg/mod")]


class GoCopying(Copying):
    package_folders = ("vendor",)
    builds = (Build((".go",), NATIVE_CODE),)


class GoRedirection(Redirection):
    recipes = ("go.mod", "go.work")


class GoEnvironment(Environment):
    lock_files = (r"go(?:\.work)?\.sum",)
    switches = (r"\bGOTOOLCHAIN=",)
    pointers = ("go.mod", "go.work")
    import_variables = ("GOWORK",)
    read_upward = ("go.work",)

    toolchain = GoToolchain()
    copying = GoCopying()
    redirection = GoRedirection()

    def installer(self) -> "Installer":
        from .installing import GoInstaller

        return GoInstaller()

    def versions(self, program: Path, module: str, folder: Path) -> Iterator[tuple[str, str]]:
        if program.name != "go":
            return
        if os.environ.get("GOTOOLCHAIN", "auto") not in ("auto", "local"):
            return
        installed = (program.resolve().parents[1] / "VERSION").read_text().partition("\n")[0]
        manifest = (folder / "go.mod").read_text()
        wanted = re.findall(r"^(?:go|toolchain) (\S+)", manifest, re.MULTILINE)
        # Where go.mod asks for a newer toolchain than the installed one, go fetches and runs that.
        if all(_numbers(version) <= _numbers(installed) for version in wanted):
            yield "go", installed.removeprefix("go")


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]
