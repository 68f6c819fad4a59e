"""`--clean` with pnpm: `pnpm install` with no scripts, then `pnpm rebuild` with no network."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import yaml

from .....core.records import Json
from .....core.tables import as_strings, as_table, json_table
from ....source import inside, is_under
from ....workspaces.processes import Launch
from ...installing import CannotInstall, Machine, Place, Site, ToolFailed
from ...packaging import below
from . import fence
from .declared import ARCHIVES, PNPM_WORKSPACE, Declarations
from .installation import NO_COREPACK, PATIENCE, Packages, from_git, links_in, not_downloaded
from .manifests import harmless

_OWN_WAY = (
    "--config.manage-package-manager-versions=false",
    "--config.ignore-pnpmfile=true",
    "--config.update-notifier=false",
    "--config.enable-global-virtual-store=false",
    "--config.side-effects-cache=false",  # built files neither come from the store nor go there
    "--reporter=append-only",
)
_INSTALL = (
    *("install", "--ignore-scripts", "--prod=false", "--config.optional=true"),
    "--config.lockfile=true",
    "--package-import-method=clone-or-copy",  # through a hard link, a build could edit the store
)
_RECORD = "node_modules/.modules.yaml"
_COPIED_FOLDER = r"""resolution: \{directory: ['"]?([^,'"]+)"""
_ARCHIVE = r"""tarball: ['"]?file:([^,'"}]+)"""
_FROM_GIT = r"""(?m)^  ['"]?(@?[^@\s]+)@.*\n    resolution: \{.*\btype: git\b"""
_MISMATCH = r"ERR_PNPM_(?:OUTDATED_LOCKFILE|LOCKFILE_CONFIG_MISMATCH|LOCKFILE_MISSING_DEPENDENCY)"


class Pnpm(Packages):
    tool = "pnpm"

    def __init__(self, declared: Declarations, machine: Machine) -> None:
        super().__init__(declared, machine)
        self._lock_name = declared.lock or self.manifest
        self._locked = declared.source.text(declared.lock) if declared.lock else ""
        self._workspace = self._read_workspace()
        self._all_settings = as_table(declared.manifests, self.folder, "pnpm") | self._workspace
        self._copied = self._paths(_COPIED_FOLDER) if declared.lock else self._linked_by_file()
        patches = map(str, as_table(self._all_settings, "patchedDependencies").values())
        named = [declared.within(self.manifest, each, self.folder) for each in patches]
        named += self._paths(_ARCHIVE)
        named = [path for path in named if path.endswith((".patch", ".diff", *ARCHIVES))]
        if self._copied:
            named += filter(self._is_copied, declared.source.paths)
        self.files = sorted({path for path in (*self.files, *named) if path in declared.source})

    @cached_property
    def stand_ins(self) -> dict[str, str]:
        """pnpm copies some folders, so those need their own files."""
        files = super().stand_ins
        files = {path: text for path, text in files.items() if not self._is_copied(path)}
        # With no such file, pnpm would look for one above.
        members = [below(self.folder, each) for each in self.declared.members]
        settings = harmless(self._workspace) | {"packages": members or ["."]}
        return files | {self.declared.path(PNPM_WORKSPACE): json.dumps(settings, default=str)}

    def program(self) -> Path:
        """Corepack's copy of the project's version is used if it is here. None is downloaded."""
        on_path = self.machine.program("pnpm")
        if on_path and "corepack" not in on_path.resolve().parts:
            return on_path
        return self._kept_by_corepack or super().program()

    def enter(self, launch: Launch, place: Place) -> Launch:
        launch = super().enter(launch, place)
        if self.program() == self._kept_by_corepack:
            return fence.with_program(launch, place, "pnpm", self._command)
        return launch

    def fetch(self, site: Site, top: Path) -> None:
        self._require_a_safe_fetch()
        lock = top / "pnpm-lock.yaml"
        if self.declared.lock:
            # The lock file already holds what the hooks of a .pnpmfile.cjs decided.
            lock.write_text(re.sub(r"(?m)^pnpmfileChecksum:.*\n", "", self._locked), "utf-8")
        frozen = "--frozen-lockfile" if self.declared.lock else "--no-frozen-lockfile"
        try:
            argv = [*self._command, *_INSTALL, frozen, *_OWN_WAY, *PATIENCE]
            output = site.fetch(argv, top, NO_COREPACK)
        except ToolFailed as error:
            raise self._plainer(error) from None
        if found := re.search(r'git-hosted package fetched from "(.*?)" has to be built', output):
            raise from_git(self._lock_name, found[1])
        if missed := [*_missing_packages(site.tree, top), *self._never_locked(top)]:
            raise not_downloaded(missed)

    def build(self, site: Site, top: Path, env: dict[str, str]) -> None:
        """It opens a store for writing, and pnpm 9 wants the one that it has noted."""
        record = _record_of(top)
        if not as_strings(record.get("pendingBuilds")):
            return
        store = site.folder / "tmp/store"
        record["storeDir"] = str(store / Path(str(record.get("storeDir"))).name)
        (top / _RECORD).write_text(json.dumps(record, default=str), "utf-8")
        argv = [*self._command, "rebuild", "--recursive", "--pending", *_OWN_WAY]
        argv += [f"--config.store-dir={store}", "--config.include-workspace-root=true"]
        site.build(argv, top, NO_COREPACK | env)

    @property
    def _command(self) -> list[str]:
        program = self.program()
        return ["node", str(program)] if program == self._kept_by_corepack else [str(program)]

    @cached_property
    def _kept_by_corepack(self) -> Path | None:
        named = as_table(self.declared.manifests, self.folder).get("packageManager")
        version = re.match(r"pnpm@(\d+\.\d+\.\d+)", str(named))
        variables = self.machine.variables
        cache = Path(variables.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        home = Path(variables.get("COREPACK_HOME") or cache / "node/corepack")
        return next(home.glob(f"v1/pnpm/{version[1]}/bin/pnpm.?js"), None) if version else None

    def _read_workspace(self) -> Json:
        path = self.declared.path(PNPM_WORKSPACE)
        try:
            return as_table(yaml.safe_load(self.declared.source.text(path)))
        except (yaml.YAMLError, ValueError, RecursionError):
            raise CannotInstall(f"{path} is not valid YAML. Fix it") from None

    def _paths(self, pattern: str) -> list[str]:
        written = re.findall(pattern, self._locked)
        return [self.declared.within(self._lock_name, each, self.folder) for each in written]

    def _linked_by_file(self) -> list[str]:
        return [each for each in self.declared.manifests if each not in self.declared.members]

    def _is_copied(self, path: str) -> bool:
        """The top's manifest and any settings would steer the fetch, so they are never copied."""
        steers = path == self.manifest or path.endswith((".npmrc", PNPM_WORKSPACE))
        return not steers and any(is_under(path, folder) for folder in self._copied)

    def _require_a_safe_fetch(self) -> None:
        if self._all_settings.get("configDependencies"):
            raise CannotInstall(
                "--clean has no safe way to fetch `configDependencies`, since pnpm runs their "
                "code as it installs. Run without --clean"
            )
        is_shared = self._workspace.get("sharedWorkspaceLockfile", True)
        if not is_shared or self.settings.value("shared-workspace-lockfile") == "false":
            raise CannotInstall(
                "--clean needs one pnpm-lock.yaml for the whole workspace. Turn "
                "`sharedWorkspaceLockfile` on, or run without --clean"
            )
        if found := re.search(_FROM_GIT, self._locked):
            raise from_git(self._lock_name, found[1])

    def _plainer(self, error: ToolFailed) -> CannotInstall:
        lock = self._lock_name
        if re.search(_MISMATCH, error.output):
            file = re.search(r"not up to date with (?:<ROOT>/)?(\S*package\.json)", error.output)
            manifest = inside(self.folder, file[1]) if file else self.manifest
            if added := re.search(r"dependencies were added: (@?[^@\s]+)", error.output):
                return self.outdated(f"`{added[1]}` is in {manifest}, but not in {lock}")
            return self.outdated(f"{lock} does not match {manifest}")
        said = re.search(r"ERR_PNPM_\w+.*", error.output)
        if said and str(error).partition(" ")[2].startswith("failed: "):
            return ToolFailed(f"pnpm failed: {' '.join(said[0].split())[:300]}", error.output)
        return error

    def _never_locked(self, top: Path) -> Iterator[str]:
        """With no lock file, pnpm drops an optional package that the registry fails to describe."""
        if self.declared.lock:
            return
        lock = (top / "pnpm-lock.yaml").read_text("utf-8")
        patterns = ("package.json", "node_modules/.pnpm/*/node_modules/*/package.json")
        for file in (file for pattern in patterns for file in top.glob(pattern)):
            optional = as_table(json_table(file.read_bytes()), "optionalDependencies")
            yield from (name for name in optional if name not in lock)


def _record_of(top: Path) -> Json:
    """What pnpm notes about an install. Newer versions write it as JSON."""
    file = top / _RECORD
    text = file.read_text("utf-8") if file.is_file() else ""
    return json_table(text) or as_table(yaml.safe_load(text))


def _missing_packages(tree: Path, top: Path) -> Iterator[str]:
    """pnpm says nothing of an optional package that it could not download, but notes its place."""
    paths = [link.resolve() for link in links_in(tree)]
    paths = [path for path in paths if path.is_relative_to(top / "node_modules/.pnpm")]
    hoisted = as_table(_record_of(top), "hoistedLocations").values()
    paths += [top / place for places in hoisted for place in as_strings(places)]
    for path in paths:
        if not path.exists():
            yield str(path).rpartition("node_modules/")[2]
