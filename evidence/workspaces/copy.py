"""What all copies share, whichever way their checks are run."""

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from ..snapshots.checkout import Checkout
from .confinement import Confinement
from .mirror import Relocation
from .processes import Finished, Launch, OnOutput
from .provisions import Kind, Provision, copy_in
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
        self.provisions: list[Provision] = []
        self._outputs: list[Path] = []

    def furnish(self, provisions: list[Provision]) -> None:
        """Clear out what earlier runs left, and bring in what the snapshot lacks."""
        self.provisions = provisions
        self.checkout.sweep({provision.path for provision in provisions})
        if objects := make_repository(self.root, self.folder):
            self._provide(Provision(BORROWED, Kind.BULK, objects))
        for provision in provisions:
            if provision.kind is Kind.OUTPUT:
                self._outputs += copy_in(provision, self.folder, self.relocation)
            elif provision.kind is not Kind.CARGO:
                self._provide(provision)

    def rewritten(self) -> list[str]:
        return self.checkout.rewritten()

    @abstractmethod
    def _provide(self, provision: Provision) -> None:
        """Make an environment, a folder of packages or a bulky thing appear in the copy."""

    @abstractmethod
    def _start(self, launch: Launch, timeout: float, on_output: OnOutput) -> Finished:
        """Run a launch that speaks of the live project's paths."""

    def _run(self, launch: Launch, timeout: float, on_output: OnOutput) -> Finished:
        env = {**launch.env, **self.own_state(launch.env)}
        stale = StaleOutput(self.root, self.checkout, self._outputs, launch.argv)
        finished = self._start(replace(launch, env=env), timeout, on_output)
        return replace(finished, doubt=finished.doubt or stale.doubt())

    def own_state(self, env: Mapping[str, str]) -> dict[str, str]:
        """Keep tools away from what they share with the live tree outside of it."""
        variables: dict[str, str] = {}
        kinds = {provision.kind for provision in self.provisions}
        if Kind.ENVIRONMENT in kinds or env.keys() & {"VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT"}:
            variables["UV_NO_SYNC"] = "1"
        if "PYTHONPYCACHEPREFIX" in env:
            variables["PYTHONPYCACHEPREFIX"] = ""
        if Kind.CARGO in kinds and _cargo_is_redirected(self.root, env):
            target = min((p.path for p in self.provisions if p.kind is Kind.CARGO), key=len)
            for name in ("CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"):
                variables[name] = str(self.root / target)
        return variables


def _cargo_is_redirected(root: Path, env: Mapping[str, str]) -> bool:
    if env.keys() & {"CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"}:
        return True
    home = Path(env.get("CARGO_HOME") or Path.home() / ".cargo")
    folders = (home, *(folder / ".cargo" for folder in (root, *root.parents)))
    configs = (folder / name for folder in folders for name in ("config.toml", "config"))
    texts = (config.read_bytes() for config in configs if os.access(config, os.R_OK))
    return any(b"target-dir" in text or b"build-dir" in text for text in texts)
