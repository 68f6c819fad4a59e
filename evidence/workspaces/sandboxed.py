"""A sandboxed agent's checks, where no copy is mounted: in a portable copy, or in place."""

import shutil
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from ...core.project import Project, make_private, state_home
from ...core.worktrees import main_checkout, shared_git_folder
from ..snapshots.copies_folder import copies_folder
from . import toolchains
from .bubblewrap import socket_masks
from .confinement import OWN_NAMESPACES, AgentSandbox, Confinement, sandboxes_by_mounts
from .portable import PortableCopy
from .processes import Finished, Launch, OnOutput, run_process
from .sandboxes.rights import Access, Rights
from .workspace import Workspace

_LINUX_DEVICES = ("null", "zero", "full", "random", "urandom", "tty", "ptmx", "pts", "shm")
_MOUNTS = {Access.READ: "--ro-bind-try", Access.WRITE: "--bind-try"}


class SandboxedCopy(PortableCopy):
    @property
    def _visible_home(self) -> Path:
        return self.scratch

    def _start(self, launch: Launch, timeout: float, on_output: OnOutput) -> Finished:
        assert self.confinement.sandbox
        cache = make_private(self.home / "cache")
        own = {self.root: Access.READ, self.home: Access.READ, self.folder: Access.WRITE}
        own |= {self.home / "environments": Access.WRITE, cache: Access.WRITE}
        rights = _rights(self, self.confinement.sandbox, own | self.outside)
        env = {**launch.env, **toolchains.cache_variables(cache)}
        return super()._start(replace(launch, env=env, rights=rights), timeout, on_output)


class SandboxedInPlace(Workspace):
    def __init__(self, project: Project, scratch: Path, confinement: Confinement) -> None:
        super().__init__("sandboxed-in-place", project.root, project.root, scratch)
        self._confinement = confinement
        self._cache = make_private(copies_folder(project) / self.isolation)

    def _run(self, launch: Launch, timeout: float, on_output: OnOutput) -> Finished:
        assert self._confinement.sandbox
        by_mounts = sandboxes_by_mounts(self._confinement)
        own = {self.root: Access.WRITE, self._cache: Access.WRITE}
        if by_mounts or sys.platform != "linux":  # Landlock would then allow no new file beside it
            own[self.root / ".git"] = Access.READ
        rights = _rights(self, self._confinement.sandbox, own)
        launch = replace(launch, env={**launch.env, **toolchains.cache_variables(self._cache)})
        if by_mounts:
            launch = replace(launch, argv=through_bubblewrap(launch, rights, self.root))
        else:
            launch = replace(launch, rights=rights)
        return run_process(launch, timeout, on_output)


def through_bubblewrap(launch: Launch, rights: Rights, root: Path) -> list[str]:
    options = ["--ro-bind", "/", "/", *OWN_NAMESPACES, "--cap-drop", "ALL"]
    for path, access in rights.from_the_top():
        if access is Access.NONE:
            options += ["--tmpfs", str(path)]
        elif path != Path("/") and not path.is_relative_to("/dev"):
            options += [_MOUNTS[access], str(path), str(path)]
    options += ["--share-net"] if rights.network else socket_masks(root)
    program = shutil.which("bwrap") or "bwrap"
    return [program, *options, "--chdir", str(launch.cwd), "--", *launch.argv]


def _rights(workspace: Workspace, sandbox: AgentSandbox, own: Mapping[Path, Access]) -> Rights:
    """As for the agent: read anything but our state, and write temp and its own folders."""
    root = workspace.root
    paths = {Path("/"): Access.READ}
    repository = main_checkout(root) or shared_git_folder(root)
    if repository and not repository.is_relative_to(root):
        paths[repository] = Access.READ  # it may lie in the temp folder
    granted = ((root / Path(path).expanduser()).resolve() for path in sandbox.writable)
    shared = [*devices(), Path("/tmp"), Path(tempfile.gettempdir()), *granted]
    paths |= {path: Access.WRITE for path in shared if not path.is_relative_to(root)}
    paths |= {state_home(): Access.NONE, **own, workspace.scratch: Access.WRITE}
    return Rights(paths, workspace.scratch, network=sandbox.network, is_apart=True)


def devices() -> list[Path]:
    """On Linux not all of them, since root owns the disks."""
    if sys.platform == "linux":
        return [Path("/dev", name) for name in _LINUX_DEVICES]
    return [Path("/dev")]
