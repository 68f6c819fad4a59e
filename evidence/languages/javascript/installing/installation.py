"""What npm and pnpm have in common under `--clean`."""

import json
import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from .....core.records import Tool
from .....core.tables import json_table
from .....core.text import listing
from ....source import inside
from ....workspaces.processes import Launch
from ...installing import (
    CannotInstall,
    Installation,
    Machine,
    Place,
    Site,
    ToolFailed,
    outside_the_project,
)
from ..environment import node_version
from . import causes, fence, own_scripts
from .declared import Declarations
from .manifests import programs_of, stand_ins, write_files
from .settings import Settings

# Corepack stands in for both tools, and would download the version that the project names.
NO_COREPACK = {
    "COREPACK_ENABLE_NETWORK": "0",
    "COREPACK_ENABLE_PROJECT_SPEC": "0",
    "COREPACK_ENABLE_AUTO_PIN": "0",
    "COREPACK_ENV_FILE": "0",
}
PATIENCE = ("--fetch-retries=1", "--fetch-retry-mintimeout=300", "--fetch-retry-maxtimeout=300")
_REFUSED = ("E401", "E403", "E404", "FETCH_401", "FETCH_403", "FETCH_404")


class NoPackages(Installation):
    """Nothing is installed, and nothing of the live environment gets in."""

    tool = "node"

    def __init__(self, declared: Declarations, machine: Machine) -> None:
        self.folder = declared.folder
        self.declared = declared
        self.machine = machine
        self.settings = Settings(declared, machine)

    def toolchain(self) -> Sequence[Tool]:
        node = self.machine.program("node")
        if node is None:
            return []
        with suppress(OSError):
            return [Tool("node", node_version(node))]
        return [Tool("node", self.machine.ask(["node", "--version"]).removeprefix("v"))]

    def enter(self, launch: Launch, place: Place) -> Launch:
        uses_pnpm = self.declared.manager == "pnpm"
        variables = {**NO_COREPACK, **fence.offline(place, for_pnpm=uses_pnpm)}
        return fence.fenced(launch, place, self.machine.root, variables)

    def hidden(self, place: Place) -> Collection[Path]:
        return fence.other_packages(place, self.machine, self.declared.manifests)

    def set_up(self, place: Place) -> None:
        if self.settings.value("ignore-scripts") != "true":
            own_scripts.run_all(self.declared, place)

    def cause(self, output: str, kept: Path) -> str | None:
        return causes.cause_of(output, self.declared, self.machine.root, kept / "tree")


class Packages(NoPackages):
    """`files` leaves out the manifests, so that an edit to a script installs nothing anew."""

    def __init__(self, declared: Declarations, machine: Machine) -> None:
        super().__init__(declared, machine)
        self.manifest = declared.path("package.json")
        self.files = [declared.lock or self.manifest, *declared.archives]
        self.given = [inside(each, "node_modules") for each in {self.folder, *declared.manifests}]
        if not declared.lock:
            self.notes = [
                f"{self.manifest} has no lock file, so versions are not pinned: --clean keeps "
                "those that were newest at its first install"
            ]

    @cached_property
    def stand_ins(self) -> dict[str, str]:
        return stand_ins(self.declared)

    def toolchain(self) -> Sequence[Tool]:
        tools = super().toolchain()
        if not tools:
            raise not_on_path("node")
        return [*tools, Tool(self.tool, self.version())]

    def key(self) -> str:
        return json.dumps([self.stand_ins, self.settings.shaping()], sort_keys=True)

    def version(self) -> str:
        """Its own manifest is read, since starting it takes much longer."""
        program = self.program()
        with suppress(OSError):
            manifest = json_table((program.resolve().parents[1] / "package.json").read_bytes())
            if manifest.get("name") == self.tool:
                return str(manifest.get("version"))
        return self.machine.ask([str(program), "--version"], NO_COREPACK).rpartition("\n")[2]

    def program(self) -> Path:
        if program := self.machine.program(self.tool):
            return program
        raise not_on_path(self.tool)

    def install(self, site: Site) -> None:
        top = site.tree / self.folder
        write_files(site.tree, self.stand_ins)
        (top / ".npmrc").write_text(self.settings.for_fetch(), "utf-8")
        try:
            self.fetch(site, top)
        except ToolFailed as error:
            raise self._explained(error) from None
        (top / ".npmrc").write_text(self.settings.for_build(), "utf-8")  # it held credentials
        self._require_links_inside(site.tree)
        self.build(site, top, self._local_headers())

    def fetch(self, site: Site, top: Path) -> None:
        raise NotImplementedError

    def build(self, site: Site, top: Path, env: dict[str, str]) -> None:
        raise NotImplementedError

    def set_up(self, place: Place) -> None:
        super().set_up(place)
        linked = (each for each in self.declared.manifests.items() if each[0] != self.folder)
        place.make_executable([path for each in linked for path in programs_of(*each)])

    def outdated(self, how: str) -> CannotInstall:
        return CannotInstall(f"{how}. Run `{self.tool} install`, and keep the lock file's change")

    def _explained(self, error: ToolFailed) -> CannotInstall:
        left_out = self.settings.left_out()
        if left_out and any(code in error.output for code in _REFUSED):
            return CannotInstall(
                f"{error}. --clean left out {listing(left_out)} of the project's .npmrc, which "
                "could give your credentials away. Put that in your own ~/.npmrc"
            )
        return error

    def _require_links_inside(self, tree: Path) -> None:
        """A lock file can name a folder that no manifest does."""
        for link in links_in(tree):
            if not Path(os.path.normpath(link.parent / link.readlink())).is_relative_to(tree):
                raise outside_the_project(self.declared.lock or self.manifest, str(link.resolve()))

    def _local_headers(self) -> dict[str, str]:
        """node-gyp would download them."""
        node = self.machine.program("node")
        prefix = node.resolve().parents[1] if node else Path("/usr")
        has_headers = (prefix / "include/node/node.h").is_file()
        return {"npm_config_nodedir": str(prefix)} if has_headers else {}


def links_in(tree: Path) -> list[Path]:
    links: list[Path] = []
    folders = [str(tree)]
    for folder in folders:  # it grows
        with os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_symlink():
                    links.append(Path(entry.path))
                elif entry.is_dir():
                    folders.append(entry.path)
    return links


def not_on_path(name: str) -> CannotInstall:
    return CannotInstall(f"--clean needs {name}, which is not on PATH. Install it")


def not_downloaded(names: Sequence[str]) -> CannotInstall:
    """Both tools go on without an optional package, and such an environment must not be kept."""
    return CannotInstall(
        f"{listing([f'`{name}`' for name in sorted(set(names))])} could not be downloaded from "
        "the package registry. Try again when it is up"
    )


def from_git(file: str, name: str) -> CannotInstall:
    return CannotInstall(
        f"{file} takes `{name}` from a git repository, and fetching that can run the package's "
        "code. Name a published version, or run without --clean"
    )
