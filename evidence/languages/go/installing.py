"""`--clean` for Go: a module cache that holds only what go.mod asks for."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ....core.records import Tool
from ...source import Source, folder_of, folders_above, inside, is_outside
from ...workspaces.processes import Launch
from ..installing import Installation, Installer, Machine, Place, Site, outside_the_project

_NAMES = ("go.mod", "go.sum", "go.work", "go.work.sum")
_LOCAL_MODULE = r'(?m)(?:=>|^\s*(?:use\b)?)\s*"?((?:\.\.?(?=[/\s"]|$)|/(?!/))[^\s"]*)'
_CAUSES = {
    r"no required module provides package ([^\s;:]+)": "`{}` is installed, but not declared",
    r"missing go\.sum entry for module providing package (\S+)": "`{}` is not in go.sum",
}


class Modules(Installation):
    tool = "go"

    def __init__(self, source: Source, manifest: str, machine: Machine) -> None:
        self.folder = folder_of(manifest)
        self._manifest = manifest
        self._machine = machine
        self._is_vendored = inside(self.folder, "vendor/modules.txt") in source
        folders = _local_modules(source, manifest)
        paths = (inside(folder, name) for folder in folders for name in _NAMES)
        self.files = [path for path in paths if path in source]

    def toolchain(self) -> Sequence[Tool]:
        version = self._machine.ask(["go", "env", "GOVERSION"], {"GOWORK": "off"})
        return [Tool("go", version.removeprefix("go"))]

    def key(self) -> str:
        return "vendored" if self._is_vendored else ""

    def install(self, site: Site) -> None:
        (site.folder / "modules").mkdir()
        if not self._is_vendored:
            # Flags of the user's, such as `-mod=vendor`, speak of the live project.
            env = {**self._variables(site.tree, site.folder), "GOFLAGS": "-modcacherw=false"}
            site.fetch(["go", "mod", "download"], site.tree / self.folder, env)

    def enter(self, launch: Launch, place: Place) -> Launch:
        own = self._variables(place.project, place.kept) | {"GOPROXY": "off"}
        return replace(launch, env={**launch.env, **own})

    def cause(self, output: str, kept: Path) -> str | None:
        for pattern, words in _CAUSES.items():
            if found := re.search(pattern, output):
                return words.format(found[1])
        return None

    def _variables(self, project: Path, kept: Path) -> dict[str, str]:
        """Go would otherwise look for a go.work above the project."""
        workspace = str(project / self._manifest) if self._manifest.endswith(".work") else "off"
        return {"GOMODCACHE": str(kept / "modules"), "GOWORK": workspace}


class GoInstaller(Installer):
    ecosystems = ("go",)
    programs = r"go|gotestsum|golangci-lint|staticcheck"

    def installation(self, source: Source, folder: str, machine: Machine) -> Installation | None:
        folders = list(folders_above(inside(folder, "go.mod")))
        manifests = (inside(each, name) for name in ("go.work", "go.mod") for each in folders)
        manifest = next((path for path in manifests if path in source), None)
        return Modules(source, manifest, machine) if manifest else None


def _local_modules(source: Source, manifest: str) -> list[str]:
    """Its own folder, and those that `use` and `replace` lead to."""
    folders = [folder_of(manifest)]
    manifests = [manifest]
    for each in manifests:  # it grows
        for written in re.findall(_LOCAL_MODULE, source.text(each)):
            folder = inside(posixpath.dirname(each), written)
            if is_outside(folder) and (each == manifest or manifest.endswith(".work")):
                raise outside_the_project(each, written)
            if not is_outside(folder) and inside(folder, "go.mod") not in manifests:
                folders.append(folder)
                manifests.append(inside(folder, "go.mod"))
    return list(dict.fromkeys(folders))
