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
from typing import NamedTuple

from ...core.project import make_private, state_home
from ..languages.environments import Ignored, Kind
from ..snapshots.checkout import remove
from . import limits, toolchains
from .confinement import OWN_NAMESPACES, AgentSandbox, bubblewrap_can
from .copy import MountedCopy
from .ignored import make_mount_point
from .main_checkout import hiding_mounts, names_moved_paths
from .processes import Finished, Launch, OnOutput, run_process
from .repositories import BORROWED
from .sandboxes.rights import Access

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/nix/store", "/sys")
_CACHE = "/tmp/.cache"
_HOME = "/tmp/.home"


class _View(NamedTuple):
    """What a check sees of the machine."""

    options: list[str]  # bubblewrap's
    variables: dict[str, str]


class BoundCopy(MountedCopy):
    @cached_property
    def _mounts(self) -> list[str]:
        return ["--bind", str(self.folder), str(self.root)]

    def _share(self, ignored: Ignored) -> None:
        source = str(ignored.source)
        point = str(self.root / ignored.path)
        if ignored.path == BORROWED:
            self._mounts.extend(["--ro-bind", source, point])
        elif self._can_be_overlaid(ignored):
            self._mounts.extend(["--overlay-src", source, "--tmp-overlay", point])
        else:
            self._give_twin(ignored)
            return
        make_mount_point(ignored, self.folder)

    def _can_be_overlaid(self, ignored: Ignored) -> bool:
        source = ignored.source
        if not source.is_dir():
            return False
        if ignored in self.borrowed and (
            ignored.kind is Kind.ENVIRONMENT or names_moved_paths(source, self.relocation)
        ):
            return False
        return bubblewrap_can("--overlay-src", str(source), "--tmp-overlay", str(source))

    def _scratch_mounts(self) -> list[str]:
        hidden = (each for each in sorted(self.hidden) if not self.root.is_relative_to(each))
        options = [word for folder in hidden for word in ("--tmpfs", str(folder))]
        options += _writable(self.scratch)
        for folder, access in self.outside.items():
            options += ["--bind" if access is Access.WRITE else "--ro-bind", *[str(folder)] * 2]
        for source, point in self._shown.items():
            options += ["--ro-bind", str(source), str(point)]
        return options

    def _start(self, launch: Launch, timeout: float, on_output: OnOutput) -> Finished:
        if not self._finds(launch):
            return Finished(None, error=f"cannot run {launch.argv[0]}: no such program")
        view = self._view(launch)
        with tempfile.TemporaryFile() as status:
            command = [shutil.which("bwrap") or "bwrap", "--json-status-fd", str(status.fileno())]
            command += [*view.options, "--cap-drop", "ALL", "--chdir", str(launch.cwd), "--"]
            over_limit = None
            if self.isolation == "isolated-bubblewrap":
                command += limits.limiting_prefix(self.confinement)
                over_limit = partial(limits.over_limit, self.confinement)
            command += launch.argv
            env = {**launch.env, **view.variables}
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
        entries = [""] if "/" in name else launch.env.get("PATH", os.defpath).split(":")
        for entry in entries:
            path = launch.cwd / entry / name
            if path.is_relative_to(self.root):
                twin = self.folder / path.relative_to(self.root)
                if os.path.lexists(twin):
                    path = twin
            if os.path.islink(path) or os.access(path, os.X_OK):  # noqa: PTH114
                return True
        return False

    def _view(self, launch: Launch) -> _View:
        if self.isolation == "isolated-bubblewrap":
            return self._isolated_view(launch)
        if self.isolation == "sandboxed" and self.confinement.sandbox:
            return self._sandboxed_view(self.confinement.sandbox)
        options = ["--dev-bind", "/", "/", *self._around("--bind-try"), *self._mounts]
        if self.confinement.clean and bubblewrap_can("--unshare-net"):
            options.append("--unshare-net")
        return _View([*options, *self._scratch_mounts()], {})

    def _around(self, bind: str) -> list[str]:
        if self.main and self.root.is_relative_to(self.main):
            return hiding_mounts(self.main, self.ignored, bind)
        return []

    def _sandboxed_view(self, sandbox: AgentSandbox) -> _View:
        """As for the agent: read anything, but write only the copy, temp and its own folders."""
        options = ["--ro-bind", "/", "/", *OWN_NAMESPACES]
        if sandbox.network:
            options.append("--share-net")
        granted = (self.root / Path(path).expanduser() for path in sandbox.writable)
        for folder in map(Path.resolve, (Path("/tmp"), Path(tempfile.gettempdir()), *granted)):
            if not folder.is_relative_to(self.root):
                options += ["--bind-try", str(folder), str(folder)]
        options += self._around("--ro-bind-try")
        if not sandbox.network:
            options += socket_masks(self.root)
        state = state_home().resolve()
        if not state.is_relative_to(self.root):
            options += ["--tmpfs", str(state)]
        cache = make_private(self.home / "cache")
        options += [*self._mounts, *_writable(cache), *self._scratch_mounts()]
        return _View(options, toolchains.cache_variables(cache))

    def _isolated_view(self, launch: Launch) -> _View:
        """Nothing is there but the system, the toolchains, the copy and an empty home."""
        temp = self.home / "tmp"
        remove(temp)
        options = [*OWN_NAMESPACES, "--bind", str(make_private(temp)), "/tmp"]
        options += ["--bind", str(make_private(self.home / "cache")), _CACHE]
        options += _system_mounts()
        own = [each.source for each in self.ignored if each.kind is Kind.ENVIRONMENT]
        for folder in toolchains.folders(self.root, launch, own):
            if not _is_in_system(folder):
                options += ["--ro-bind-try", str(folder), str(folder)]
        for private in {Path.home().resolve(), state_home().resolve()}:
            if private.is_dir() and _is_in_system(private):
                options += ["--tmpfs", str(private)]
        options += ["--dir", _HOME, *self._mounts, *self._scratch_mounts(), "--remount-ro", "/"]
        variables = {**toolchains.download_variables(), "HOME": _HOME, "XDG_CACHE_HOME": _CACHE}
        for name in variables.keys() & launch.env.keys():
            if any(map(Path(launch.env[name]).is_relative_to, self.outside)):
                del variables[name]  # it leads to a clean environment's own downloads
        return _View(options, variables)


def _writable(folder: Path) -> list[str]:
    return ["--bind", str(folder), str(folder)]


def _system_mounts() -> list[str]:
    options: list[str] = []
    for folder in map(Path, _SYSTEM):
        if folder.is_symlink():
            options += ["--symlink", str(folder.readlink()), str(folder)]
        else:
            options += ["--ro-bind-try", str(folder), str(folder)]
    # Root can read these without any capability.
    return options + _masked(path for path in Path("/etc").glob("*shadow*") if path.is_file())


def _is_in_system(folder: Path) -> bool:
    return any(folder.is_relative_to(system) for system in _SYSTEM)


def _masked(files: Iterable[Path]) -> list[str]:
    return [word for file in files for word in ("--ro-bind", os.devnull, str(file))]


def socket_masks(root: Path) -> list[str]:
    outside = (path for path in _sockets() if not path.is_relative_to(root))
    return _masked(path for path in outside if not any(map(_is_closed, path.parents)))


def _is_closed(folder: Path) -> bool:
    """Another user's private folder. In a sandbox not even root can enter it, or mount in it."""
    try:
        status = folder.stat()
    except OSError:
        return False
    is_foreign = os.geteuid() == 0 and status.st_uid != 0
    return is_foreign and not status.st_mode & (stat.S_IXGRP | stat.S_IXOTH)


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
