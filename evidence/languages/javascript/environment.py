"""Node, and the packages in `node_modules`."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ....core.tables import as_table
from ..environments import Build, Copying, Download, Environment, Imports, Redirection, Toolchain
from ..lending import folders_with_tools
from . import plug_n_play
from .lending import NodeLending

if TYPE_CHECKING:
    from ..installing import Installer

_SOURCES = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs")
_READS_ALL_SCRIPTS = re.compile(r"lint|prettier|biome|\btsc\b")
# The programs that are not named as their package is.
_PACKAGES = {"tsc": "typescript", "playwright": "@playwright/test", "biome": "@biomejs/biome"}


class NodeToolchain(Toolchain):
    caches = (("npm_config_cache", "npm"),)

    def downloads(self) -> list[Download]:
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        data = os.environ.get("XDG_DATA_HOME")
        yarn = Path(data, "yarn") if data else Path.home() / ".yarn"
        return [
            Download("YARN_GLOBAL_FOLDER", yarn / "berry", readable=("cache",)),
            Download("DENO_DIR", cache / "deno", readable=("remote", "deps", "npm")),
            Download("PLAYWRIGHT_BROWSERS_PATH", cache / "ms-playwright"),
        ]


class NodeCopying(Copying):
    package_folders = ("node_modules", "bower_components", ".yarn")
    build_folders = (r"[._]?next(dir|[-_].*)?",)
    builds = (Build(_SOURCES, (".js", ".mjs", ".cjs")),)

    def reads_all_output(self, root: Path, command: str) -> bool:
        [home] = folders_with_tools(NodeLending(), root, ".")
        return (home / "node_modules/jest").exists() or bool(_READS_ALL_SCRIPTS.search(command))


class NodeRedirection(Redirection):
    recipes = ("package.json",)
    settings = (
        *("tsconfig.json", "deno.json", "jest.config.json"),
        *(f".config.{ending}" for ending in ("js", "cjs", "mjs", "ts", "mts")),
    )
    imports = Imports(
        suffixes=(".js", ".mjs", ".cjs", ".ts", ".tsx"),
        before_path=r"\b(?:require|import|from)\W{1,3}(?:file://)?",
    )
    package_scripts = ("/.bin/",)
    relative_maps = (plug_n_play.SCRIPT_MAP, plug_n_play.DATA_MAP)

    def turned_map(self, text: str, live: Path, twin: Path, root: Path) -> str:
        return plug_n_play.turned_map(text, live, twin, root)


class NodeEnvironment(Environment):
    lock_files = (r".*\.lockb", r"npm-shrinkwrap\.json")
    launchers = ("pnpm exec", "npm exec", "npx")
    switches = (r"\s--prefix\b",)
    litter = (".vite", ".vite-temp", ".vitest", ".turbo")
    import_variables = ("NODE_PATH", "NODE_OPTIONS")
    read_upward = ("node_modules", "package.json")

    toolchain = NodeToolchain()
    copying = NodeCopying()
    redirection = NodeRedirection()
    lending = NodeLending()

    def installer(self) -> "Installer":
        from .installing import NodeInstaller

        return NodeInstaller()

    def program_folders(self, folders: Sequence[Path]) -> list[Path]:
        return [folder / "node_modules" / ".bin" for folder in folders]

    def install_folders(self, folders: Sequence[Path], path: str) -> list[Path]:
        return [folder / "node_modules" for folder in folders]

    def versions(self, program: Path, module: str, folder: Path) -> Iterator[tuple[str, str]]:
        if program.parent.name == ".bin":
            package = _PACKAGES.get(program.name, program.name)
            manifest = json.loads((program.parents[1] / package / "package.json").read_bytes())
            if version := as_table(manifest).get("version"):
                yield package, str(version)
        elif program.name == "node":
            yield "node", node_version(program)


def node_version(program: Path) -> str:
    """Raises OSError where it has no headers."""
    header = (program.resolve().parent.parent / "include/node/node_version.h").read_text()
    return ".".join(re.findall(r"#define NODE_(?:MAJOR|MINOR|PATCH)_VERSION (\d+)", header))
