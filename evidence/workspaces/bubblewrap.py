"""A copy that is mounted over the project's own path, so that every absolute path leads into it."""

import json
import os
import shutil
import stat
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from ...core.project import make_private, state_home
from ..snapshots.checkout import remove
from . import limits, toolchains
from .confinement import AgentSandbox, bubblewrap_can
from .copy import Copy
from .processes import Finished, Launch, OnOutput, run_process
from .provisions import Kind, Provision, copy_in, make_mount_point
from .repositories import BORROWED

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/nix/store", "/sys")
_WALLS = ("--unshare-all", "--proc", "/proc", "--dev", "/dev")
_CACHE = "/tmp/.cache"


class BoundCopy(Copy):
    @cached_property
    def _mounts(self) -> list[str]:
        return ["--bind", str(self.folder), str(self.root)]

    def _provide(self, provision: Provision) -> None:
        source, point = str(provision.source), str(self.root / provision.path)
        layerable = provision.source.is_dir() and provision.path != BORROWED
        if layerable and bubblewrap_can("--overlay-src", source, "--tmp-overlay", source):
            self._mounts.extend(["--overlay-src", source, "--tmp-overlay", point])
        elif provision.kind is Kind.PACKAGES:  # tools keep their caches in node_modules
            copy_in(provision, self.folder, self.relocation)
            return
        else:
            self._mounts.extend(["--ro-bind", source, point])
        make_mount_point(provision, self.folder)

    def _start(self, launch: Launch, timeout: float, on_output: OnOutput) -> Finished:
        env, argv, over_limit = dict(launch.env), list(launch.argv), None
        if self.isolation == "isolated-bubblewrap":
            view = self._isolated_view(launch, env)
            argv = [*limits.backstop(self.confinement), *argv]
            over_limit = partial(limits.over_limit, self.confinement)
        elif self.isolation == "sandboxed" and self.confinement.sandbox:
            view = self._sandboxed_view(self.confinement.sandbox, env)
        else:
            view = ["--dev-bind", "/", "/", *self._mounts]
        view += ["--bind", str(self.scratch), str(self.scratch)]
        if self.isolation == "isolated-bubblewrap":
            view += ["--remount-ro", "/"]
        if not self._finds(launch):
            return Finished(None, error=f"cannot run {launch.argv[0]}: no such program")
        with tempfile.TemporaryFile() as status:
            program = [shutil.which("bwrap") or "bwrap", "--json-status-fd", str(status.fileno())]
            options = ["--cap-drop", "ALL", "--chdir", str(launch.cwd)]
            command = [*program, *view, *options, "--", *argv]
            wrapped = Launch(command, Path("/"), env, [status.fileno()], over_limit)
            finished = run_process(wrapped, timeout, on_output)
            status.seek(0)
            started = any("exit-code" in json.loads(line) for line in status)
        if finished.exit_code == 1 and not started:
            error = f"cannot run {launch.argv[0]} through bubblewrap"
            return replace(finished, exit_code=None, error=error)
        return finished

    def _finds(self, launch: Launch) -> bool:
        """Whether the program can be run in the view that the check will have."""
        name = launch.argv[0]
        for entry in [""] if "/" in name else launch.env.get("PATH", os.defpath).split(":"):
            path = launch.cwd / entry / name
            if path.is_relative_to(self.root):
                twin = self.folder / path.relative_to(self.root)
                if os.path.lexists(twin):
                    path = twin
            if os.path.islink(path) or os.access(path, os.X_OK):  # noqa: PTH114
                return True
        return False

    def _sandboxed_view(self, sandbox: AgentSandbox, env: dict[str, str]) -> list[str]:
        """As for the agent: read anything, but write only the copy, temp and its own folders."""
        view = ["--ro-bind", "/", "/", *_WALLS, *(["--share-net"] if sandbox.network else [])]
        granted = (self.root / Path(path).expanduser() for path in sandbox.writable)
        for folder in (Path("/tmp"), Path(tempfile.gettempdir()), *granted):
            if not folder.resolve().is_relative_to(self.root):
                view += ["--bind-try", str(folder.resolve()), str(folder.resolve())]
        state = state_home().resolve()
        if not sandbox.network:
            view += _masked(s for s in _sockets() if not s.is_relative_to(self.root))
        if not state.is_relative_to(self.root):
            view += ["--tmpfs", str(state)]
        cache = make_private(self.home / "cache")
        env.update({"GOCACHE": f"{cache}/go-build", "UV_CACHE_DIR": f"{cache}/uv"})
        env["npm_config_cache"] = f"{cache}/npm"
        return [*view, *self._mounts, "--bind", str(cache), str(cache)]

    def _isolated_view(self, launch: Launch, env: dict[str, str]) -> list[str]:
        """Nothing is there but the system, the toolchains, the copy and an empty home."""
        remove(temp := self.home / "tmp")
        view = [*_WALLS, "--bind", str(make_private(temp)), "/tmp"]
        view += ["--bind", str(make_private(self.home / "cache")), _CACHE]
        for folder in map(Path, _SYSTEM):
            if folder.is_symlink():
                view += ["--symlink", str(folder.readlink()), str(folder)]
            else:
                view += ["--ro-bind-try", str(folder), str(folder)]
        # Root can read these without any capability.
        view += _masked(path for path in Path("/etc").glob("*shadow*") if path.is_file())
        environments = [p.source for p in self.provisions if p.kind is Kind.ENVIRONMENT]
        for folder in toolchains.folders(self.root, launch, environments):
            if not any(folder.is_relative_to(system) for system in _SYSTEM):
                view += ["--ro-bind-try", str(folder), str(folder)]
        for private in {Path.home().resolve(), state_home().resolve()}:
            if private.is_dir() and any(private.is_relative_to(system) for system in _SYSTEM):
                view += ["--tmpfs", str(private)]
        env.update(toolchains.variables(), HOME="/tmp/.home", XDG_CACHE_HOME=_CACHE)
        return [*view, "--dir", "/tmp/.home", *self._mounts]


def _masked(files: Iterable[Path]) -> list[str]:
    return [word for file in files for word in ("--ro-bind", os.devnull, str(file))]


def _sockets() -> set[Path]:
    """A read-only mount still lets a check reach docker, systemd or tmux through their sockets."""
    found: set[Path] = set()
    with suppress(OSError):
        for row in os.fsdecode(Path("/proc/net/unix").read_bytes()).splitlines():
            if " /" in row:
                found.add(Path(row[row.index(" /") + 1 :]))
    found |= {Path("/run/docker.sock"), Path("/run/podman/podman.sock")}  # mounted from a host
    return {path.resolve() for path in found if _is_socket(path) and path.parts[1] != "dev"}


def _is_socket(path: Path) -> bool:
    try:
        return stat.S_ISSOCK(path.stat().st_mode)
    except OSError:
        return False
