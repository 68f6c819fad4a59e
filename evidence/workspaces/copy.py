"""What all copies share, whichever way their checks are run."""

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ...core.worktrees import is_linked, shared_git_folder, worktrees_of
from ..languages.environments import CopyPaths, Ignored, Kind, environments
from ..languages.lending import lender_of
from ..snapshots.checkout import Checkout, remove
from .allowance import DeniedWrites, TooLarge, read_only_for_size
from .confinement import Confinement
from .forgetting import next_tick, remove_newer
from .ignored import classified, kind_by_content
from .live_loads import use_of_live_source, watching
from .loans import lacks_of, version_files
from .main_checkout import moves_from
from .processes import Finished, Launch, OnOutput
from .relocation import Relocation
from .repositories import BORROWED, make_repository
from .sandboxes.rights import Access
from .staleness import StaleOutput, remove_misleading
from .twins import Twins
from .workspace import Workspace

if TYPE_CHECKING:
    from ..clean.room import Room

_LINKED = (Kind.ENVIRONMENT, Kind.BULK)
_MOST_MOUNTS = 500


class Copy(Workspace, ABC):
    def __init__(
        self,
        isolation: str,
        root: Path,
        scratch: Path,
        home: Path,
        checkout: Checkout,
        confinement: Confinement,
    ) -> None:
        super().__init__(isolation, root, checkout.folder, scratch)
        self.home = home  # ours, around the copy; it lasts from run to run
        self.checkout = checkout
        self.confinement = confinement
        self.relocation = Relocation()
        self.main = lender_of(root)  # None unless the project is a linked worktree
        self.ignored: list[Ignored] = []
        self.borrowed: list[Ignored] = []  # those of them that are the main checkout's
        self.twins = Twins(home, self.relocation, self._read_only)
        self.refusal: TooLarge | None = None
        self.room: Room | None = None  # under `--clean`
        self.outside: dict[Path, Access] = {}  # folders of our state that its checks need
        self.hidden: set[Path] = set()  # folders of packages that a clean check must not find
        self._forgotten_from: int | None = None  # a time by the disk's clock

    @property
    def is_isolated(self) -> bool:
        return self.confinement.isolated

    @property
    def is_clean(self) -> bool:
        return self.confinement.clean

    def prepare(self, ignored: list[Ignored]) -> None:
        """Clear out what earlier runs left, and bring in what the snapshot lacks."""
        if self.main and not self.confinement.clean:
            ignored = self._with_loans(ignored, self.main)
        self.ignored = ignored
        self.checkout.sweep({each.path for each in ignored})
        if objects := make_repository(self.root, self.folder):
            self._share(Ignored(BORROWED, Kind.BULK, objects))
        try:
            for each in sorted(
                ignored, key=lambda each: each.kind is Kind.BULK
            ):  # small ones first
                if each.kind is Kind.OUTPUT:
                    self._give_twin(each)
                elif each.kind is not Kind.BUILD_CACHE:
                    self._share(each)
            self.twins.fill()
        except TooLarge as error:
            self.refusal = error
        remove_misleading(self.checkout, self.twins.outputs)

    def take_in(self, tree: Path, paths: Sequence[str], readable: Path, writable: Path) -> None:
        """Give the copy twins of folders that were installed in another tree. Raises `TooLarge`."""
        self.outside |= {readable: Access.READ, writable: Access.WRITE}
        self.relocation.moves[str(tree)] = str(self.place)
        for path in paths:
            kind = kind_by_content(tree / path) or Kind.PACKAGES
            self.ignored.append(Ignored(path, kind, tree / path))
            self._give_twin(self.ignored[-1])
        self.twins.fill()

    def clear(self) -> None:
        """Delete the ignored files and all that runs made, apart from packages and build caches."""
        if os.path.realpath(self.folder) != str(self.folder):
            raise NotADirectoryError(self.folder)
        if self._forgotten_from is not None:
            remove_newer(self.home, self._forgotten_from)
        self.twins.remove_private()
        if self.room:
            self.room.park()
        caches = {each.path for each in self.ignored if each.kind is Kind.BUILD_CACHE}
        kept = {each.path for each in self.ignored if self.folder / each.path in self.twins.kept}
        self.checkout.sweep(caches | kept)
        remove(self.home / "tmp")

    def forget_from_now(self) -> None:
        self._forgotten_from = next_tick(self.home)

    def _give_twin(self, ignored: Ignored) -> None:
        self.twins.plan(ignored, self.folder / ignored.path)

    def _with_loans(self, ignored: list[Ignored], main: Path) -> list[Ignored]:
        moves = self.relocation.moves
        moves.update(moves_from(main, self.place) | {str(self.root): str(self.place)})
        loans = [each for each in lacks_of(self.root) if each.is_lent]
        lent = {each.path: each.offered for each in loans}
        for path, source in lent.items():
            if source and not self.checkout.holds(path):
                self.borrowed.append(classified(path, source))
                moves[str(source)] = moves[str(source.resolve())] = str(self.place / path)
        own = [each for each in ignored if not any(map(Path(each.path).is_relative_to, lent))]
        versions = [
            Ignored(path, Kind.OUTPUT, main / path)
            for path in version_files(self.root, loans)
            if not self.checkout.holds(path)
        ]
        return [*(self._unlinked(each, main) for each in own), *self.borrowed, *versions]

    def _unlinked(self, ignored: Ignored, main: Path) -> Ignored:
        """A worktree often links to the main checkout's data, which is a live tree too."""
        if self.is_isolated or ignored.kind is not Kind.OUTPUT or not ignored.source.is_symlink():
            return ignored
        target = Path(os.path.realpath(ignored.source))
        stays = self.relocation.text(str(target)) == str(target)
        if stays and target.is_relative_to(main) and not self.root.is_relative_to(target):
            return classified(ignored.path, target)
        return ignored

    @property
    def place(self) -> Path:
        """Where a check sees the copy."""
        return self.root

    @property
    def _visible_home(self) -> Path:
        """A folder of ours that a check can write. A confined one does not see `home`."""
        return self.scratch

    @cached_property
    def _paths(self) -> CopyPaths:
        others = tuple(worktrees_of(self.root)) if is_linked(self.root) else ()
        linked = [each.source for each in self.ignored if each.kind in _LINKED]
        if self.main:  # settings and data that the worktree finds there are no source
            linked += [
                *self.main.glob(".env*"),
                *(each.source.resolve() for each in self.ignored if each.source.is_symlink()),
            ]
        repositories = [shared_git_folder(self.root), self.root / ".git"]
        shared = [*linked, *repositories, self.scratch, self.place]
        folders = tuple(f"{path}/" for path in shared if path)
        home = self._visible_home
        ours = (self.scratch, self.home)
        return CopyPaths(self.root, self.place, folders, home, home / "live-loads", others, ours)

    def relocated(self, launch: Launch) -> Launch:
        """A launch that speaks of live checkouts, turned towards the copy."""
        if not self._paths.live:
            return launch
        env = {name: self.relocation.text(value) for name, value in launch.env.items()}
        argv = [self.relocation.text(word) for word in launch.argv]
        cwd = self.place / launch.cwd.relative_to(self.root)
        watched = watching(self._paths, env).items()
        env |= {name: value for name, value in watched if name not in launch.left_unset}
        return Launch(argv, cwd, env)

    def rewritten(self) -> list[str]:
        return self.checkout.rewritten()

    @abstractmethod
    def _share(self, ignored: Ignored) -> None:
        """Make an environment, a folder of packages or a bulky thing appear in the copy."""

    @abstractmethod
    def _read_only(self, source: Path) -> Path | None:
        """A path at which a check can read this and cannot write it, if there is a way."""

    @abstractmethod
    def _start(self, launch: Launch, timeout: float, on_output: OnOutput) -> Finished:
        """Run a launch that speaks of the paths that a check sees."""

    def _run(self, launch: Launch, timeout: float, on_output: OnOutput) -> Finished:
        if self.refusal:
            return Finished(None, error=str(self.refusal))
        run = self.room.run if self.room else self.run_as_it_is
        return run(launch, timeout, on_output)

    def run_as_it_is(self, launch: Launch, timeout: float, on_output: OnOutput) -> Finished:
        env = {**launch.env, **self.private_variables(launch.env)}
        stale = StaleOutput(self.root, self.checkout, self.twins.outputs, launch.argv)
        try:
            launch = self.relocated(replace(launch, env=env))
        except TooLarge as error:
            return Finished(None, error=str(error))
        denied = DeniedWrites(self._why_writes_fail(), on_output)
        finished = self._start(launch, timeout, denied.watch)
        doubt = use_of_live_source(self._paths, launch) or finished.doubt or stale.doubt()
        doubt = self.checkout.doubt or doubt
        if finished.exit_code:
            doubt = doubt or denied.doubt()
        return replace(finished, doubt=doubt)

    def _why_writes_fail(self) -> str | None:
        return read_only_for_size([each.path for each in self.twins.linked])

    def private_variables(self, env: Mapping[str, str]) -> dict[str, str]:
        """Keep tools away from what they share with the live tree outside of it."""
        variables: dict[str, str] = {}
        for environment in environments():
            variables.update(environment.copying.variables(self.root, self.ignored, env))
        return variables


class MountedCopy(Copy, ABC):
    """One that a check sees at the project's own path, so that no link can lead to the original."""

    @cached_property
    def _shown(self) -> dict[Path, Path]:
        """What is to be mounted read-only, and where."""
        return {}

    def _read_only(self, source: Path) -> Path | None:
        if source not in self._shown and len(self._shown) < _MOST_MOUNTS:
            self._shown[source] = self.scratch / "read-only" / str(len(self._shown)) / source.name
        return self._shown.get(source)
