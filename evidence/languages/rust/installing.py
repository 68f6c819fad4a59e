"""`--clean` for cargo: a home of its own, which holds only the crates of Cargo.lock."""

import json
import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ....core.records import Json, Tool
from ....core.tables import as_table
from ...source import Source, folder_of, folders_above, inside, is_under, toml_at
from ...workspaces.processes import Launch
from ..installing import (
    CannotInstall,
    Installation,
    Installer,
    Machine,
    Place,
    Site,
    ToolFailed,
    outside_the_project,
)

_MANIFEST, _LOCK = "Cargo.toml", "Cargo.lock"
_CONFIGS = ("config", "config.toml")
_OF_THE_NETWORK = ("source", "registries", "registry", "credential-alias", "net", "http")
# These say only where crates come from. Other keys can name a program, or hold a token.
_OF_SOURCES = {
    "source": ("registry", "replace-with", "git", "branch", "tag", "rev"),
    "registries": ("index",),
}
_STALE_LOCK = r"(?:lock file|Cargo\.lock).* because --locked|--locked was passed"
_UNDECLARED = r"(?:unlinked crate|undeclared crate or module|can't find crate for) `(\w+)`"

Setting = tuple[tuple[str, ...], object]


class Crates(Installation):
    tool = "cargo"

    def __init__(self, source: Source, folder: str, machine: Machine) -> None:
        self.folder = folder
        self._source = source
        self._machine = machine
        self._lock = inside(folder, _LOCK)
        self.files = [*source.by_name[_MANIFEST], *filter(source.__contains__, [self._lock])]
        self._configs = [
            path
            for above in reversed(list(folders_above(self._lock)))
            for name in _CONFIGS
            if (path := inside(above, f".cargo/{name}"))
        ]

    def toolchain(self) -> Sequence[Tool]:
        said = (self._machine.ask([name, "-V"], self._rustup) for name in ("cargo", "rustc"))
        return [Tool(*line.split()[:2]) for line in said]

    def key(self) -> str:
        return json.dumps([self._source.text(path) for path in self._configs])

    def install(self, site: Site) -> None:
        home = site.folder / "home"
        home.mkdir()
        if self._is_vendored:
            return
        self._lay_empty_targets(site.tree)
        users_home = Path(self._machine.variables.get("CARGO_HOME") or Path.home() / ".cargo")
        settings = self._settings(users_home)
        _write(home / "config.toml", settings)
        tokens = home / "credentials.toml"
        tokens.symlink_to(users_home / tokens.name)
        locked = ["--locked"] if self._lock in self._source else []
        env = {**self._rustup, "CARGO_HOME": str(home)}
        try:
            site.fetch(["cargo", "fetch", *locked], site.tree / self.folder, env)
        except ToolFailed as error:
            raise self._explained(error, site.tree) from None
        tokens.unlink()
        _write(home / "config.toml", _of_sources(settings))

    def set_up(self, place: Place) -> None:
        """With no lock file of its own, a copy would ask the registry which versions there are."""
        chosen = place.kept / "tree" / self._lock
        if self._lock not in self._source and chosen.is_file():
            shutil.copyfile(chosen, place.on_disk / self._lock)

    def enter(self, launch: Launch, place: Place) -> Launch:
        own = {"CARGO_HOME": str(place.kept / "home"), "CARGO_NET_OFFLINE": "true"}
        return replace(launch, env={**launch.env, **own})

    def cause(self, output: str, kept: Path) -> str | None:
        found = re.search(_UNDECLARED, output)
        return f"`{found[1]}` is installed, but not declared" if found else None

    @property
    def _rustup(self) -> dict[str, str]:
        """The toolchain file stays out of a fetch, since it can name a folder of programs."""
        variables = {"RUSTUP_AUTO_INSTALL": "0"}
        names = ("rust-toolchain.toml", "rust-toolchain")
        for path in filter(None, (self._source.nearest(name, self._lock) for name in names)):
            channel = as_table(self._source.table(path), "toolchain").get("channel")
            channel = str(channel or self._source.text(path).strip())
            if re.fullmatch(r"\w[\w.-]*", channel):
                variables["RUSTUP_TOOLCHAIN"] = channel
        chosen = self._machine.variables.get("RUSTUP_TOOLCHAIN")
        return variables | {"RUSTUP_TOOLCHAIN": chosen} if chosen else variables

    @property
    def _is_vendored(self) -> bool:
        tables = (as_table(self._source.table(path), "source") for path in self._configs)
        return any("directory" in as_table(each) for table in tables for each in table.values())

    def _lay_empty_targets(self, tree: Path) -> None:
        """Cargo refuses a package whose files are not there."""
        for path in self._source.paths:
            if path.endswith(".rs"):
                (tree / path).parent.mkdir(parents=True, exist_ok=True)
                (tree / path).touch()

    def _settings(self, users_home: Path) -> list[Setting]:
        """The user's settings for the network, and where the project takes its crates from."""
        settings = [each for name in _CONFIGS for each in _flat(toml_at(users_home / name))]
        settings = [(key, value) for key, value in settings if key[0] in _OF_THE_NETWORK]
        for path in self._configs:
            is_held = path in self._source
            table = self._source.table(path) if is_held else toml_at(self._machine.root / path)
            settings += _of_sources(list(_flat(table)))
        return list(dict(settings).items())

    def _explained(self, error: ToolFailed, tree: Path) -> CannotInstall:
        if re.search(_STALE_LOCK, error.output):
            return CannotInstall(f"{self._lock} does not match {_MANIFEST}. Run `cargo fetch`")
        for missing in re.findall(rf"failed to read `([^`]+)/{_MANIFEST}`", error.output):
            if not Path(missing).is_relative_to(tree):
                return outside_the_project(_MANIFEST, Path(missing).name)
        return error


class CargoInstaller(Installer):
    ecosystems = ("cargo",)
    programs = r"rustc|cargo(?:-\w+)?"

    def installation(self, source: Source, folder: str, machine: Machine) -> Installation | None:
        manifest = source.nearest(_MANIFEST, inside(folder, _MANIFEST))
        return Crates(source, _workspace_of(manifest, source), machine) if manifest else None


def _workspace_of(manifest: str, source: Source) -> str:
    for folder in folders_above(manifest):
        table = source.table(inside(folder, _MANIFEST))
        if "workspace" in table:
            left_out: list[str] = as_table(table, "workspace").get("exclude", [])
            if not any(is_under(manifest, inside(folder, str(each))) for each in left_out):
                return folder or "."
    return folder_of(manifest)


def _flat(table: Json, above: tuple[str, ...] = ()) -> Iterator[Setting]:
    for name, value in table.items():
        if inner := as_table(value):
            yield from _flat(inner, (*above, name))
        else:
            yield (*above, name), value


def _of_sources(settings: Sequence[Setting]) -> list[Setting]:
    return [(key, value) for key, value in settings if key[-1] in _OF_SOURCES.get(key[0], ())]


def _write(config: Path, settings: Sequence[Setting]) -> None:
    """JSON's strings, numbers and lists are TOML's too."""
    lines = (f"{'.'.join(map(json.dumps, key))} = {json.dumps(value)}\n" for key, value in settings)
    config.write_text("".join(lines))
