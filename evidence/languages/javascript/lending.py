"""Lending the main checkout's `node_modules` to a worktree."""

import os
from contextlib import suppress
from pathlib import Path

from ....core.tables import as_table, json_table
from ..lending import Lending

DEPENDENCY_GROUPS = (
    ("dependencies",),
    ("devDependencies",),
    ("optionalDependencies",),
    ("peerDependencies",),
    ("overrides",),
    ("resolutions",),
    ("pnpm", "overrides"),
)


class NodeLending(Lending):
    names = ("node_modules",)
    program_folder = ".bin"
    ecosystem = "node"
    programs = r"node|np[mx]|pnp[mx]|yarn|bunx?|corepack"
    manifests = r"package\.json"
    installers = {  # noqa: RUF012
        "pnpm-lock.yaml": "pnpm install",
        "yarn.lock": "yarn install",
        "bun.lock": "bun install",
        "bun.lockb": "bun install",
        "package-lock.json": "npm ci",
        "npm-shrinkwrap.json": "npm ci",
    }

    def installed_in(self, folder: Path) -> Path | None:
        """Tools make the folder for their caches alone, such as `.vite`."""
        packages = folder / "node_modules"
        with suppress(OSError):
            names = (entry.name for entry in packages.iterdir())
            if any(not name.startswith(".") or name in (".bin", ".pnpm") for name in names):
                return packages
        return None

    def declared(self, name: str, text: str) -> set[str]:
        return {f"{package} {version}" for package, version in _dependencies(text)}

    def installer_without_lock(self, folder: Path) -> str:
        return "pnpm install" if (folder / "pnpm-workspace.yaml").exists() else "npm install"

    def copied_package(self, environment: Path, folder: Path, checkout: Path) -> str | None:
        """pnpm and Yarn copy what `file:` names, where npm links it."""
        for copied in environment.glob(".pnpm/*@file+*"):
            if not (".tgz" in copied.name or ".tar" in copied.name or "@file+..+" in copied.name):
                return copied.name.partition("@file+")[0].replace("+", "/")
        manifest = folder / "package.json"
        text = manifest.read_bytes() if os.access(manifest, os.R_OK) else ""
        for package, version in _dependencies(text):
            origin = (folder / version.removeprefix("file:")).resolve()
            is_ours = (
                version.startswith("file:") and origin.is_dir() and origin.is_relative_to(checkout)
            )
            installed = environment / package
            if is_ours and installed.exists() and installed.resolve() != origin:
                return package
        return None


def _dependencies(text: str | bytes) -> list[tuple[str, str]]:
    manifest = json_table(text)
    groups = (as_table(manifest, *keys) for keys in DEPENDENCY_GROUPS)
    return [(package, str(version)) for group in groups for package, version in group.items()]
