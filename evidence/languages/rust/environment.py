"""Cargo's downloads, and its `target`, which runs the wrong binary when two trees share it."""

import os
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..calls import Call
from ..environments import (
    NATIVE_CODE,
    Build,
    Copying,
    Download,
    Environment,
    Ignored,
    Kind,
    Redirection,
    Toolchain,
    Variables,
    holds,
)
from .versions import versions_in

if TYPE_CHECKING:
    from ..installing import Installer

_TARGET_VARIABLES = ("CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR")


class RustToolchain(Toolchain):
    settings = ("RUSTUP_TOOLCHAIN",)

    def downloads(self) -> list[Download]:
        return [
            # The rest of cargo's home holds the user's token.
            Download("CARGO_HOME", Path.home() / ".cargo", readable=("bin", "registry", "git")),
            Download("RUSTUP_HOME", Path.home() / ".rustup"),
        ]

    def versions(self, call: Call) -> Iterable[tuple[str, str]]:
        return versions_in(call)


class RustCopying(Copying):
    builds = (Build((".rs",), NATIVE_CODE),)

    def kind_of(self, path: Path) -> Kind | None:
        if holds(path, ".rustc_info.json"):
            return Kind.BUILD_CACHE
        if path.name == "target" and holds(path, "../Cargo.toml"):
            return Kind.BUILD_CACHE
        return None

    def build_caches(self, files: Collection[bytes]) -> list[str]:
        manifests = (os.fsdecode(path) for path in files if path.endswith(b"Cargo.toml"))
        return [str(Path(manifest).with_name("target")) for manifest in manifests]

    def variables(self, root: Path, ignored: Sequence[Ignored], variables: Variables) -> Variables:
        targets = [each.path for each in ignored if each.kind is Kind.BUILD_CACHE]
        if not targets or not _builds_elsewhere(root, variables):
            return {}
        target = str(root / min(targets, key=len))
        return {"CARGO_TARGET_DIR": target, "CARGO_BUILD_BUILD_DIR": target}


class RustRedirection(Redirection):
    recipes = ("Cargo.toml",)


class RustEnvironment(Environment):
    pointers = ("Cargo.toml",)
    read_upward = ("Cargo.toml", ".cargo/config.toml")

    toolchain = RustToolchain()
    copying = RustCopying()
    redirection = RustRedirection()

    def installer(self) -> "Installer":
        from .installing import CargoInstaller

        return CargoInstaller()


def _builds_elsewhere(root: Path, variables: Variables) -> bool:
    if any(name in variables for name in _TARGET_VARIABLES):
        return True
    home = Path(variables.get("CARGO_HOME") or Path.home() / ".cargo")
    folders = [home, *(folder / ".cargo" for folder in (root, *root.parents))]
    configs = (folder / name for folder in folders for name in ("config.toml", "config"))
    texts = (config.read_bytes() for config in configs if os.access(config, os.R_OK))
    return any(b"target-dir" in text or b"build-dir" in text for text in texts)
