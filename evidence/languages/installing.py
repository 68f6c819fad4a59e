"""What `--clean` asks of a language: an environment made only from what the source declares.

Every member has a default, so a language gives only what it has.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from ..source import Source, folders_above, inside

if TYPE_CHECKING:
    from ...core.records import Tool
    from ..workspaces.processes import Launch


class CannotInstall(Exception):
    """Its text says why, and the way out. It follows "could not run: " in the verdict."""


class ToolFailed(CannotInstall):
    """An installer may catch it, to give a plainer cause than the tool's last lines."""

    def __init__(self, cause: str, output: str) -> None:
        super().__init__(cause)
        self.output = output


def outside_the_project(manifest: str, path: str) -> CannotInstall:
    return CannotInstall(
        f"{manifest} needs {path}, which lies outside the project, and --clean uses only what is "
        "inside. Name a published version, or run without --clean"
    )


class Machine(Protocol):
    """The user's tools, with nothing of the live project's environment among them."""

    @property
    def root(self) -> Path:
        """The live project. Only the user's own settings, such as for an index, come from it."""
        ...

    @property
    def variables(self) -> Mapping[str, str]: ...

    def program(self, name: str) -> Path | None:
        """Where it is on PATH. It is never a file of the project's source."""

    def ask(self, argv: Sequence[str], env: Mapping[str, str] | None = None) -> str:
        """What a quick command prints, in an empty folder. Raises `ToolFailed`."""
        ...


class Site(Protocol):
    """Where an environment is made, and then kept. In `env`, None unsets a variable."""

    @property
    def folder(self) -> Path:
        """All of it is kept, so an installer removes what checks do not need."""
        ...

    @property
    def tree(self) -> Path:
        """In `folder`. It stands for the project, and starts with the installation's `files`."""
        ...

    def fetch(
        self, argv: Sequence[str], cwd: Path, env: Mapping[str, str | None] | None = None
    ) -> str:
        """Run a command with the network. It must run no code of the project or of a package."""
        ...

    def build(
        self, argv: Sequence[str], cwd: Path, env: Mapping[str, str | None] | None = None
    ) -> str:
        """Run a command with no network, that can write only in `folder`."""
        ...


class Place(Protocol):
    """An environment in a copy of the project. Paths are those that a check sees."""

    @property
    def project(self) -> Path:
        """The copy. It has twins of the installation's `given` folders."""
        ...

    @property
    def on_disk(self) -> Path:
        """The same folder, as holdsup itself reads and writes it."""
        ...

    @property
    def kept(self) -> Path:
        """The site's folder. Other copies share it, so a check must not write there."""
        ...

    @property
    def cache(self) -> Path:
        """Writable. It belongs to this copy and this environment, and lasts from run to run."""
        ...

    def run(self, argv: Sequence[str], cwd: str, env: Mapping[str, str] | None = None) -> str:
        """Run a command as a check is run, with no network. Raises `ToolFailed`."""
        ...

    def make_executable(self, paths: Collection[str]) -> None:
        """Those of the copy's files that exist. It does not count as an edit by the check."""


class Installation(Protocol):
    """The packages that one folder of the source declares."""

    tool: str  # the package manager, by the name that users know
    folder: str  # from the project's root
    files: Collection[str] = ()  # of the source; they decide what is installed
    given: Collection[str] = ()  # folders of the site's tree that each copy gets, if they exist
    linked: Collection[str] = ()  # folders of the site; a check that writes there spoils it
    notes: Sequence[str] = ()  # for the verdict

    def expect(self, runners: Collection[str]) -> None:
        """Told first which runners the command starts, by name."""

    def toolchain(self) -> Sequence[Tool]:
        """With `files`, these name the environment. It is asked on every run, so it is quick."""
        return ()

    def key(self) -> str:
        """Anything else that decides what is installed."""
        return ""

    def install(self, site: Site) -> None:
        """Fetch, then build. Raises `CannotInstall`."""

    def enter(self, launch: Launch, place: Place) -> Launch:
        """Make a command use this environment. Raises `CannotInstall` where it would not."""
        return launch

    def hidden(self, place: Place) -> Collection[Path]:
        """Folders outside the copy, in which a check would find other packages by itself."""
        return ()

    def set_up(self, place: Place) -> None:
        """What depends on the project's own code, such as installing it. Once for each copy."""

    def cause(self, output: str, kept: Path) -> str | None:
        """Why a failure that printed this passes in the live environment, if a package is why."""
        return None


class Installer(Protocol):
    ecosystems: tuple[str, ...] = ()  # of the runners that need it
    programs: str = ""  # a pattern for the names of other programs and launchers that do
    folder_flags: tuple[str, ...] = ()  # with which those programs work in another folder
    variables: tuple[str, ...] = ()  # those that lead to the live environment; no check gets them

    def holds_live_packages(self, programs: Path) -> bool:
        """Whether this folder on PATH is part of an environment, and not of a toolchain."""
        return False

    def installation(self, source: Source, folder: str, machine: Machine) -> Installation | None:
        """For a command that runs in this folder. Raises `CannotInstall` with no safe fetch."""
        return None


class NoSafeFetch(Installer):
    """For a tool that `--clean` cannot serve. Its checks would use the user's own packages."""

    def __init__(
        self, ecosystems: tuple[str, ...], programs: str, reasons: dict[str, str], having: str = ""
    ) -> None:
        """`reasons` has a pattern for the name of each manifest, and `having` one for its text."""
        self._having = having
        self.ecosystems = ecosystems
        self.programs = programs
        self._reasons = reasons

    def installation(self, source: Source, folder: str, machine: Machine) -> None:
        for above in folders_above(inside(folder, "file")):
            for path in source.by_folder.get(above, ()):
                for pattern, reason in self._reasons.items():
                    is_a_manifest = re.fullmatch(pattern, path.rpartition("/")[2])
                    if is_a_manifest and re.search(self._having, source.text(path)):
                        raise CannotInstall(
                            f"--clean has no safe way to fetch what {path} declares, since "
                            f"{reason}. Run without --clean"
                        )
