"""Alire's manifests and settings, and what it would download before it builds."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from ....core.records import Json
from ....core.tables import as_list, as_table
from ...source import Source, inside, toml_at

MANIFEST = "alire.toml"
TOOLS = ("gnat", "gprbuild")  # the two that a user selects


class Settings:
    """The user's own, and over them a crate's."""

    def __init__(self, crate: Path, variables: Mapping[str, str]) -> None:
        home = Path(variables.get("HOME") or Path.home())
        usual = Path(variables.get("XDG_CONFIG_HOME") or home / ".config") / "alire"
        chosen = variables.get("ALIRE_SETTINGS_DIR") or variables.get("ALR_CONFIG")
        self.folder = Path(chosen or usual)
        self._data = Path(variables.get("XDG_DATA_HOME") or home / ".local/share") / "alire"
        # Alire 2 renamed the file.
        self._tables = [
            toml_at(folder / "settings.toml") or toml_at(folder / "config.toml")
            for folder in (crate / "alire", self.folder)
        ]

    def get(self, key: str) -> object:
        *above, name = key.split(".")
        values = (as_table(table, *above).get(name) for table in self._tables)
        return next((value for value in values if value is not None), None)

    def selected(self, tool: str) -> tuple[str, str] | None:
        """The crate and version of a tool that Alire provides. None for the one on PATH."""
        crate, _, version = str(self.get(f"toolchain.use.{tool}") or "").partition("=")
        is_external = str(self.get(f"toolchain.external.{tool}")).lower() == "true"
        return None if is_external or crate.endswith("_external") or not crate else (crate, version)

    def has_downloaded(self, crate: str, version: str) -> bool:
        cache = Path(str(self.get("cache.dir") or self._data))
        places = (
            Path(str(self.get("toolchain.dir") or cache / "toolchains")),
            self.folder / "cache/toolchains",
            self.folder / "cache/dependencies",
        )
        return any(any(place.glob(f"{crate}_{version}_*")) for place in places)


def first_download(crate: Path) -> str | None:
    """What `alr` would fetch in this folder. Told not to ask, it answers yes by itself."""
    settings = Settings(crate, os.environ)
    if settings.get("toolchain.assistant") is not False:
        return "a toolchain"
    for selected in filter(None, map(settings.selected, TOOLS)):
        if not settings.has_downloaded(*selected):
            return selected[0]
    if not any(settings.folder.glob("indexes/*")):
        return "its index"
    return next(_unfetched(crate), None)


def _unfetched(crate: Path) -> Iterator[str]:
    """A dependency may be a compiler, or a system package that it installs with sudo."""
    crates = [crate.resolve()]
    known = set(TOOLS)
    wanted: list[str] = []
    for each in crates:  # it grows as it is walked
        manifest = toml_at(each / MANIFEST)
        known |= locked(each).keys()
        wanted += dependencies(manifest)
        for name, path in _pins(manifest).items():
            known.add(name)
            crates += {(each / path).resolve()}.difference(crates)
    return (name for name in wanted if name not in known)


def locked(crate: Path) -> dict[str, str]:
    """The version of each dependency that Alire has fetched for a crate."""
    states = as_list(as_table(toml_at(crate / "alire/alire.lock"), "solution").get("state"))
    return {
        str(state.get("crate")): str(as_table(state, "release").get("version", ""))
        for state in map(as_table, states)
        if state.get("fulfilment") in ("solved", "linked")
    }


def dependencies(manifest: Json) -> list[str]:
    """Those that it has on every system."""
    tables = map(as_table, as_list(manifest.get("depends-on")))
    return [name for table in tables for name in table if re.fullmatch(r"\w+", name)]


def pinned_folders(source: Source, folder: str) -> dict[str, str]:
    pins = _pins(source.table(inside(folder, MANIFEST)))
    return {name: inside(folder, path) for name, path in pins.items()}


def _pins(manifest: Json) -> dict[str, str]:
    pins = (pin for table in as_list(manifest.get("pins")) for pin in as_table(table).items())
    return {name: str(as_table(pin)["path"]) for name, pin in pins if "path" in as_table(pin)}
