"""Making one environment: its fetch has the network, and its build does not."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from ...core.project import make_private, state_home
from ..workspaces import toolchains
from ..workspaces.confinement import Confinement, sandboxes_by_mounts
from ..workspaces.processes import Launch, OnOutput, run_process
from ..workspaces.sandboxed import devices, through_bubblewrap
from ..workspaces.sandboxes import system_sandbox
from ..workspaces.sandboxes.rights import Access, Rights
from .machine import CleanMachine
from .tools import output_of

Changes = Mapping[str, str | None]


class BuildSite:
    def __init__(
        self,
        folder: Path,
        machine: CleanMachine,
        confinement: Confinement,
        timeout: float,
        on_output: OnOutput,
    ) -> None:
        self.folder = folder
        self.tree = folder / "tree"
        self._cache = folder / "tmp"
        self._machine = machine
        self._confinement = confinement
        self._timeout = timeout
        self._on_output = on_output

    def fetch(self, argv: Sequence[str], cwd: Path, env: Changes | None = None) -> str:
        return self._run(argv, self._launch(argv, cwd, env or {}), has_network=True)

    def build(self, argv: Sequence[str], cwd: Path, env: Changes | None = None) -> str:
        cache = make_private(self._cache)
        own = {"XDG_CACHE_HOME": str(cache), **toolchains.cache_variables(cache)}
        # Our own folder's path is too long for a socket. Python's worker pools need one.
        with TemporaryDirectory(prefix="holdsup-", ignore_cleanup_errors=True) as name:
            temp = Path(name).resolve()
            launch = self._launch(argv, cwd, {"TMPDIR": str(temp), **own, **(env or {})})
            return self._run(argv, self._confined(launch, temp), has_network=False)

    def tidy(self) -> None:
        shutil.rmtree(self._cache, ignore_errors=True)

    def _launch(self, argv: Sequence[str], cwd: Path, changes: Changes) -> Launch:
        variables = {**self._machine.variables, "PWD": str(cwd), **changes}
        env = {name: value for name, value in variables.items() if value is not None}
        return Launch(argv, cwd, env)

    def _confined(self, launch: Launch, temp: Path) -> Launch:
        """A package's build is code that the agent chose, so it gets no more than a check."""
        root = self._machine.root
        paths = {Path("/"): Access.READ, **dict.fromkeys(devices(), Access.WRITE)}
        if self._confinement.isolated:
            paths[Path.home()] = Access.NONE
            paths |= dict.fromkeys(toolchains.folders(root, launch, []), Access.READ)
        paths |= {state_home(): Access.NONE, self.folder: Access.WRITE, temp: Access.WRITE}
        rights = Rights(paths, self._cache, network=False, is_apart=True)
        if sandboxes_by_mounts(self._confinement):
            return replace(launch, argv=through_bubblewrap(launch, rights, root))
        return replace(launch, rights=rights) if system_sandbox() else launch

    def _run(self, argv: Sequence[str], launch: Launch, *, has_network: bool) -> str:
        run = partial(run_process, launch, self._timeout)
        return output_of(argv, run, self._on_output, has_network=has_network)
