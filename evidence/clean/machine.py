"""The user's tools and variables, without what leads to the live environment."""

import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from ...core.text import decode
from ..languages.environments import environments
from ..languages.installing import CannotInstall, Installer
from ..source import Source
from ..workspaces.environment import without_secrets
from .tools import failure_of

_PATIENCE_SECONDS = 60


@cache
def installers() -> tuple[Installer, ...]:
    found = (environment.installer() for environment in environments())
    return tuple(installer for installer in found if installer is not None)


class CleanMachine:
    def __init__(self, source: Source, scratch: Path) -> None:
        self.root = source.snapshots.project.root
        self._source = source
        self._scratch = scratch
        self.variables: Mapping[str, str] = self._for_package_managers()

    def _for_package_managers(self) -> dict[str, str]:
        """A program of the project must not stand in for one of them."""
        variables = self.cleaned(without_secrets())
        folders = map(Path, variables["PATH"].split(os.pathsep))
        outside = (each for each in folders if each.is_absolute() and not self._is_inside(each))
        variables["PATH"] = os.pathsep.join(map(str, outside))
        for name in _import_variables():
            variables.pop(name, None)
        return variables

    def cleaned(self, variables: Mapping[str, str]) -> dict[str, str]:
        """For a check."""
        withheld = {name for each in installers() for name in each.variables}
        cleaned = {name: value for name, value in variables.items() if name not in withheld}
        folders = cleaned.get("PATH", os.defpath).split(os.pathsep)
        cleaned["PATH"] = os.pathsep.join(each for each in folders if self._is_toolchain(each))
        for name in _import_variables().intersection(cleaned):
            own = list(filter(self._is_own, cleaned.pop(name).split(os.pathsep)))
            if own:
                cleaned[name] = os.pathsep.join(own)
        return cleaned

    def program(self, name: str) -> Path | None:
        found = shutil.which(name, path=self.variables["PATH"])
        return Path(found) if found else None

    def ask(self, argv: Sequence[str], env: Mapping[str, str] | None = None) -> str:
        folder = self._scratch / "asking"
        folder.mkdir(exist_ok=True)
        try:
            done = subprocess.run(
                argv,
                cwd=folder,
                env={**self.variables, **(env or {})},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_PATIENCE_SECONDS,
            )
        except (OSError, subprocess.TimeoutExpired):
            name = Path(argv[0]).name
            raise CannotInstall(f"--clean needs {name}, which does not start. Install it") from None
        if done.returncode:
            raise failure_of(argv, decode(done.stdout + done.stderr))
        return decode(done.stdout).strip()

    def _is_inside(self, path: Path) -> bool:
        return path.is_relative_to(self.root) or path.resolve().is_relative_to(self.root)

    def _is_toolchain(self, entry: str) -> bool:
        folder = Path(entry)
        if folder.is_relative_to(self.root):
            return self._source.has_folder(folder.relative_to(self.root).as_posix())
        if not folder.is_absolute() or folder.is_relative_to(self._scratch):
            return True
        return not any(each.holds_live_packages(folder) for each in installers())

    def _is_own(self, entry: str) -> bool:
        """The copy's own folders, and those of our probes."""
        path = Path(entry)
        return not path.is_absolute() or any(map(path.is_relative_to, (self.root, self._scratch)))


def _import_variables() -> set[str]:
    return {name for environment in environments() for name in environment.import_variables}
