"""What all copies share, whichever way their checks are run."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from ..languages.environments import Ignored, Kind, environments
from ..snapshots.checkout import Checkout
from .confinement import Confinement
from .ignored import copy_in
from .mirror import Relocation
from .processes import Finished, Launch, OnOutput
from .repositories import BORROWED, make_repository
from .staleness import StaleOutput
from .workspace import Workspace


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
        self.ignored: list[Ignored] = []
        self._outputs: list[Path] = []

    @property
    def is_isolated(self) -> bool:
        return self.confinement.isolated

    def prepare(self, ignored: list[Ignored]) -> None:
        """Clear out what earlier runs left, and bring in what the snapshot lacks."""
        self.ignored = ignored
        self.checkout.sweep({each.path for each in ignored})
        if objects := make_repository(self.root, self.folder):
            self._share(Ignored(BORROWED, Kind.BULK, objects))
        for each in ignored:
            if each.kind is Kind.OUTPUT:
                self._outputs += copy_in(each, self.folder, self.relocation)
            elif each.kind is not Kind.BUILD_CACHE:
                self._share(each)

    def rewritten(self) -> list[str]:
        return self.checkout.rewritten()

    @abstractmethod
    def _share(self, ignored: Ignored) -> None:
        """Make an environment, a folder of packages or a bulky thing appear in the copy."""

    @abstractmethod
    def _start(self, launch: Launch, timeout: float, on_output: OnOutput) -> Finished:
        """Run a launch that speaks of the live project's paths."""

    def _run(self, launch: Launch, timeout: float, on_output: OnOutput) -> Finished:
        env = {**launch.env, **self.private_variables(launch.env)}
        stale = StaleOutput(self.root, self.checkout, self._outputs, launch.argv)
        finished = self._start(replace(launch, env=env), timeout, on_output)
        return replace(finished, doubt=finished.doubt or stale.doubt())

    def private_variables(self, env: Mapping[str, str]) -> dict[str, str]:
        """Keep tools away from what they share with the live tree outside of it."""
        variables: dict[str, str] = {}
        for environment in environments():
            variables.update(environment.copying.variables(self.root, self.ignored, env))
        return variables
