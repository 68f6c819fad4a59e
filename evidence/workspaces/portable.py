"""A copy at a path of its own, for machines without bubblewrap. Paths are turned towards it."""

import os
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from ...core.hashes import path_key
from ...core.project import replace_file
from ..languages.environments import Ignored, Kind, environments
from ..snapshots.checkout import remove
from .built_paths import BuiltPaths
from .confinement import can_cut_network
from .copy import Copy
from .mirror import set_link
from .processes import Finished, Launch, OnOutput, run_process
from .relocation import Relocation
from .repositories import BORROWED
from .sandboxes import system_sandbox
from .sandboxes.rights import Access, Rights
from .written_paths import file_naming_live_tree, live_path_in_source

_MOST_NEIGHBOURS = 2_000


def _can_guard() -> bool:
    sandbox = system_sandbox()
    if sandbox is None:
        return False
    return sandbox.allows_renames and not sandbox.gaps(network=True, in_place=False)


class PortableCopy(Copy):
    def prepare(self, ignored: list[Ignored]) -> None:
        self.relocation.moves[str(self.root)] = str(self.folder)
        for each in ignored:
            if each.kind is Kind.ENVIRONMENT:  # it may be a link to one elsewhere
                self.relocation.moves[str(each.source)] = str(self.folder / each.path)
        self._link_neighbours()
        self._turn_links()
        super().prepare(ignored)
        self._turn_relative_paths()

    def _share(self, ignored: Ignored) -> None:
        if ignored.path == BORROWED:
            set_link(self.folder / BORROWED, str(ignored.source))
        else:
            self._give_twin(ignored)

    def _read_only(self, source: Path) -> Path | None:
        return source if _can_guard() else None

    def _why_writes_fail(self) -> str | None:
        return super()._why_writes_fail() or self._guarded_against

    @cached_property
    def _guarded_against(self) -> str | None:
        if name := file_naming_live_tree(self.root, self.checkout):
            danger = f"{name} names your project folder by its absolute path"
        else:
            danger = BuiltPaths(self.root, self.home / "searched").danger_in(self.twins.unturned)
        return danger if danger and _can_guard() else None

    def relocated(self, launch: Launch) -> Launch:
        self._link_outside_environments(launch)
        launch = super().relocated(launch)
        env = dict(launch.env)
        for each in environments():
            env.update(each.redirection.permissions(self.root, self.folder, self._contents, env))
        return replace(launch, env=env)

    @cached_property
    def _contents(self) -> list[str]:
        return [*map(os.fsdecode, self.checkout.files), *(each.path for each in self.ignored)]

    @property
    def place(self) -> Path:
        return self.folder

    @property
    def _visible_home(self) -> Path:
        return self.home

    def _start(self, launch: Launch, timeout: float, on_output: OnOutput) -> Finished:
        finished = run_process(self._guarded(launch), timeout, on_output)
        return replace(finished, doubt=self._path_in_source or self._packages_in_reach())

    def _guarded(self, launch: Launch) -> Launch:
        """Only a copy that leads to live files needs a sandbox, which some suites cannot bear."""
        is_offline = self.confinement.clean and can_cut_network(self.confinement)
        hidden = self._to_hide() if _can_guard() else []
        if not (self.twins.linked or self._guarded_against or is_offline or hidden):
            return launch
        rights = launch.rights or Rights({Path("/"): Access.WRITE}, self.scratch)
        rights = replace(rights, paths={**rights.paths, **dict.fromkeys(hidden, Access.NONE)})
        if is_offline:
            rights = replace(rights, network=False)
        if not (self.twins.linked or self._guarded_against):
            return replace(launch, rights=rights)
        live = [self.root, *(each.source for each in self.twins.linked)]
        paths = {**rights.paths, **dict.fromkeys(live, Access.READ), self.scratch: Access.WRITE}
        return replace(launch, rights=replace(rights, paths=paths))

    def _to_hide(self) -> list[Path]:
        """Only a path that is spelled out leads to those of the live checkouts."""
        if self._guarded_against:
            return sorted(self.hidden)
        checkouts = [each for each in (self.root, self.main) if each]
        return sorted(each for each in self.hidden if not any(map(each.is_relative_to, checkouts)))

    def _packages_in_reach(self) -> str | None:
        if (hidden := self._to_hide()) and not _can_guard():
            return f"it may have used the packages in {hidden[0]}, which nothing here can hide"
        return None

    @cached_property
    def _path_in_source(self) -> str | None:
        return live_path_in_source(self.root, self.checkout)

    def _link_outside_environments(self, launch: Launch) -> None:
        programs = launch.env.get("PATH", "").split(os.pathsep)
        programs += [str(program.parent) for program in launch.programs()]
        for redirection in (environment.redirection for environment in environments()):
            for folder in redirection.environments_in_use(programs, launch.env):
                if self._is_outside(folder) and redirection.leads_to(folder, self.root):
                    twin = self.home / "environments" / path_key(folder)
                    self.relocation.moves[str(folder)] = str(twin)
                    self.twins.plan(Ignored(str(folder), Kind.ENVIRONMENT, folder), twin)
        self.twins.fill()

    def _is_outside(self, folder: Path) -> bool:
        """Whether the copy has no twin of it yet."""
        return folder.is_absolute() and self.relocation.text(str(folder)) == str(folder)

    def _turn_links(self) -> None:
        """The snapshot's own links may lead into the live tree, or out of the project."""
        relocation = Relocation({str(self.root): str(self.folder)})
        turned: list[str] = []
        for name in self.checkout.links:
            link = self.folder / name
            target = str(link.readlink())
            reached = os.path.normpath(Path(name).parent / target)
            leaves = reached == ".." or reached.startswith("../")
            moved = relocation.text(os.path.normpath(self.root / reached) if leaves else target)
            if leaves and os.path.realpath(link) == os.path.realpath(moved):
                continue
            if moved != target:
                set_link(link, moved)
                turned.append(name)
        self.checkout.adopt(turned)

    def _turn_relative_paths(self) -> None:
        """Those that an installer wrote, and that lead out of the project."""
        turned: list[str] = []
        for redirection in (environment.redirection for environment in environments()):
            endings = tuple(f"/{name}" for name in redirection.relative_maps)
            for path in (path for path in self._contents if f"/{path}".endswith(endings)):
                twin = self.folder / path
                if not twin.is_file():
                    continue
                text = os.fsdecode(twin.read_bytes())
                moved = redirection.turned_map(text, self.root / path, twin, self.root)
                if moved != text:
                    replace_file(twin, os.fsencode(moved), twin.stat().st_mode & 0o777)
                    turned.append(path)
        self.checkout.adopt([path for path in turned if self.checkout.holds(path)])

    def _link_neighbours(self) -> None:
        """Manifests reach sibling projects as `../name`, and tools look upward for packages."""
        for entry in self.folder.parent.iterdir():
            if entry != self.folder:
                remove(entry)
        if self.folder.name != self.root.name:
            self.folder.with_name(self.root.name).symlink_to(self.folder)
        relocation = Relocation({str(self.root): str(self.folder)})  # one may be a link to it
        # Through one of these, a tool would take the real folder above for its workspace.
        upward = {name for environment in environments() for name in environment.read_upward}
        with suppress(OSError), os.scandir(self.root.parent) as entries:
            for neighbour in islice(entries, _MOST_NEIGHBOURS):
                twin = self.folder.with_name(neighbour.name)
                if neighbour.name.startswith(".") or os.path.lexists(twin):
                    continue
                if self.is_clean and neighbour.name in upward:
                    continue
                if neighbour.is_dir() or (neighbour.is_file() and neighbour.name not in upward):
                    twin.symlink_to(relocation.text(neighbour.path))
