"""Give each command in a copy the environments that it needs, and nothing of the live ones."""

import hashlib
import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ...core.disk import cause_and_way_out
from ...core.hashes import path_key
from ...core.project import make_private
from ...core.records import Tool
from ...core.text import listing
from ..languages.installing import CannotInstall, Installation
from ..snapshots.checkout import remove
from ..source import Source
from ..workspaces.allowance import TooLarge
from ..workspaces.confinement import can_cut_network
from ..workspaces.environment import for_check
from ..workspaces.processes import Declared, Finished, Launch, OnOutput
from . import shelf
from .machine import CleanMachine
from .needs import needed_by
from .site import BuildSite
from .tools import output_of

if TYPE_CHECKING:
    from ..workspaces.copy import Copy

_MOST_PARKED = 4  # a change and its base, in two languages
_OPEN_NETWORK = "it ran with the network, which nothing here can cut off. See `holdsup doctor`"


@dataclass
class _Entered:
    """An environment in the copy. It is the installation's `Place`."""

    installation: Installation
    digest: str
    tools: Sequence[Tool]
    kept: Path
    room: "Room"
    timeout: float

    @property
    def project(self) -> Path:
        return self.room.copy.place

    @property
    def on_disk(self) -> Path:
        return self.room.copy.folder

    @property
    def parking(self) -> Path:
        """Its twins wait here between runs, since they are slow to make again."""
        return self.room.copy.home / "parked" / self.kept.name

    @property
    def cache(self) -> Path:
        return self.parking / "cache"

    def parked(self, path: str) -> Path:
        return self.parking / path_key(path)

    def run(self, argv: Sequence[str], cwd: str, env: Mapping[str, str] | None = None) -> str:
        copy = self.room.copy
        variables = self.room.machine.cleaned(for_check(copy.root, {}, isolated=copy.is_isolated))
        launch = self.installation.enter(Launch(argv, copy.root / cwd, variables), self)
        launch = replace(launch, env={**launch.env, "PWD": str(launch.cwd), **(env or {})})
        run = partial(copy.run_as_it_is, launch, self.timeout)
        return output_of(argv, run, self.room.on_progress, has_network=False)

    def make_executable(self, paths: Collection[str]) -> None:
        files = {path: self.on_disk / path for path in paths}
        plain = [
            path
            for path, file in files.items()
            if file.resolve() == file and file.is_file() and not os.access(file, os.X_OK)
        ]
        for path in plain:
            files[path].chmod(0o755)
        checkout = self.room.copy.checkout
        checkout.adopt([path for path in plain if checkout.holds(path)])


class Room:
    def __init__(self, copy: "Copy", source: Source, on_progress: OnOutput) -> None:
        """An installer's output goes to `on_progress`, since it is no part of a check's."""
        self.copy = copy
        self.on_progress = on_progress
        self.machine = CleanMachine(source, copy.scratch)
        self._source = source
        self._entered: dict[tuple[str, str], _Entered] = {}
        self._given: dict[str, _Entered] = {}  # by the path in the copy
        self._failure: str | None = None  # of a set-up, which leaves the copy half made

    def run(self, launch: Launch, timeout: float, on_output: OnOutput) -> Finished:
        try:
            entered = [self._enter(each, timeout) for each in self._needs(launch)]
            launch = replace(launch, env=self.machine.cleaned(launch.env))
            for each in reversed(entered):  # the first comes first on PATH
                launch = each.installation.enter(launch, each)
        except (CannotInstall, TooLarge) as error:
            return Finished(None, error=str(error), declared=Declared(_joined([])))
        except OSError as error:
            why = cause_and_way_out(error, "Check its rights.")
            problem = f"a clean environment could not be made: {why}"
            return Finished(None, error=problem, declared=Declared(_joined([])))
        finished = self.copy.run_as_it_is(launch, timeout, on_output)
        return replace(finished, declared=self._declared(entered))

    def park(self) -> None:
        if self.copy.place != self.copy.root:  # in a mounted copy, they are read-only
            for entered in self._entered.values():
                shelf.unmark_if_written(entered.kept, entered.installation.linked)
        for path, entered in self._given.items():
            twin = self.copy.folder / path
            if os.path.realpath(twin) == str(twin) and twin.is_dir():
                make_private(entered.parking)
                twin.rename(entered.parked(path))
        if self._entered:
            parked = sorted(self.copy.home.glob("parked/*"), key=lambda each: each.stat().st_mtime)
            for folder in parked[: -max(_MOST_PARKED, len(self._entered))]:
                remove(folder)

    def _needs(self, launch: Launch) -> list[Installation]:
        cwd = launch.cwd.relative_to(self.copy.root).as_posix()
        return needed_by(launch.command, cwd, self._source, self.machine)

    def _enter(self, installation: Installation, timeout: float) -> _Entered:
        if self._failure:
            raise CannotInstall(self._failure)
        name = installation.tool, installation.folder
        if name in self._entered:
            return self._entered[name]
        tools = installation.toolchain()
        digest = shelf.digest_of(installation, tools, self._source)
        project = self._source.snapshots.project
        kept = shelf.folder_for(project, digest, isolated=self.copy.is_isolated)
        entered = _Entered(installation, digest, tools, kept, self, timeout)
        if not shelf.is_whole(kept):
            self._make(entered)
        shelf.mark_as_used(kept)
        self._give(entered)
        self.copy.hidden.update(each.resolve() for each in installation.hidden(entered))
        self._entered[name] = entered
        try:
            installation.set_up(entered)
        except CannotInstall as error:
            self._failure = str(error)
            raise
        return entered

    def _make(self, entered: _Entered) -> None:
        installation, source, show = entered.installation, self._source, self.on_progress
        if installation.files:
            files = listing(sorted(installation.files))
            show(f"# --clean: installing with {installation.tool} from {files}\n".encode())
        shelf.make_room_beside(entered.kept)
        remove(entered.parking)
        site = BuildSite(entered.kept, self.machine, self.copy.confinement, entered.timeout, show)
        try:
            make_private(site.tree / installation.folder)
            for path in installation.files:
                file = make_private((site.tree / path).parent) / Path(path).name
                file.write_bytes(source.snapshots.read(source.digest, path) or b"")
            installation.install(site)
            site.tidy()
            shelf.mark_as_whole(entered.kept)
        except BaseException:
            remove(entered.kept)
            raise

    def _give(self, entered: _Entered) -> None:
        copy, tree = self.copy, entered.kept / "tree"
        make_private(entered.cache)
        entered.parking.touch()
        paths = [path for path in entered.installation.given if (tree / path).is_dir()]
        for path in paths:
            if copy.checkout.holds(path):
                raise CannotInstall(f"git does not ignore {path}. Add it to .gitignore")
            self._given[path] = entered
            if entered.parked(path).is_dir() and not os.path.lexists(copy.folder / path):
                (copy.folder / path).parent.mkdir(parents=True, exist_ok=True)
                entered.parked(path).rename(copy.folder / path)
            remove(entered.parked(path))
        copy.take_in(tree, paths, readable=entered.kept, writable=entered.cache)

    def _declared(self, entered: Sequence[_Entered]) -> Declared:
        notes = [note for each in entered for note in each.installation.notes]
        if not can_cut_network(self.copy.confinement):
            notes.append(_OPEN_NETWORK)
        return Declared(
            _joined([each.digest for each in entered]),
            tuple(tool for each in entered for tool in each.tools),
            tuple(notes),
            tuple(partial(each.installation.cause, kept=each.kept) for each in entered),
        )


def _joined(digests: Sequence[str]) -> str:
    if len(digests) == 1:
        return digests[0]
    return hashlib.sha256(" ".join(sorted(digests)).encode()).hexdigest()
