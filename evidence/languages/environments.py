"""What holdsup asks of a language in order to run its checks, in place or in a copy.

Every member has a default, so a language gives only what it has.
"""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from . import LANGUAGES
from .lending import Lending

if TYPE_CHECKING:
    from .calls import Call
    from .installing import Installer

NATIVE_CODE = (".so", ".dylib", ".node", ".wasm", ".o", "")  # a program has no suffix

Variables = Mapping[str, str]


class Kind(IntEnum):
    """What an ignored file or folder is. Where languages disagree, the earliest kind holds."""

    ENVIRONMENT = auto()  # an interpreter with its packages
    PACKAGES = auto()  # installed by a package manager, and written to by tools
    BUILD_CACHE = auto()  # never shared: each copy keeps its own from run to run
    BULK = auto()  # large data: overlaid where possible, since a copy is slow
    OUTPUT = auto()  # build output and all small things: always copied


@dataclass(frozen=True)
class Ignored:
    """Something that a copy needs, and that the snapshot lacks."""

    path: str  # from the project's root
    kind: Kind
    source: Path


class Build(NamedTuple):
    """The suffixes of source files, and of the files that are built from them."""

    sources: tuple[str, ...]
    outputs: tuple[str, ...]


class Download(NamedTuple):
    """A folder in which a toolchain keeps what it has fetched."""

    variable: str
    usual_place: Path
    readable: tuple[str, ...] = (".",)  # the parts that an isolated check may see


class Imports(NamedTuple):
    """How code loads a file by its path."""

    suffixes: tuple[str, ...]
    before_path: str  # a pattern


class CopyPaths(NamedTuple):
    """The places of a copy that does not stand at the project's own path, or is of a worktree."""

    root: Path  # the live project
    folder: Path  # the copy, as a check sees it
    shared: tuple[str, ...]  # what the copy rightly reads from the live tree; each ends in "/"
    home: Path  # ours, around the copy
    report: Path  # takes each path that is loaded from the live tree, followed by a NUL
    others: tuple[Path, ...] = ()  # the repository's other checkouts
    ours: tuple[Path, ...] = ()  # folders that may lie in the live project, and be written there

    @property
    def refusals(self) -> Path:
        """Takes each path of the live project that was kept from a write, followed by a NUL."""
        return self.report.with_name("live-writes")

    @property
    def live(self) -> list[Path]:
        """The checkouts that a check must not load from, each before those around it."""
        roots = {self.root, *self.others} - {self.folder}
        return sorted(roots, reverse=True)


class Toolchain(Protocol):
    """What a confined check needs from outside the project."""

    locations: tuple[str, ...] = ()  # variables that say where it is on this machine
    settings: tuple[str, ...] = ()  # other variables that an isolated check inherits
    caches: tuple[tuple[str, str], ...] = ()  # a variable, and a name for the folder that it gives
    interpreters: tuple[str, ...] = ()  # programs that a check may start without naming them
    markers: tuple[str, ...] = ()  # paths that show a folder to be an installation of it

    def downloads(self) -> list[Download]:
        return []

    def versions(self, call: "Call") -> Iterable[tuple[str, str]]:
        """Its tools that this call used, with their versions. May raise OSError or ValueError."""
        return ()

    def imported_folders(self, installation: Path) -> list[Path]:
        """Folders elsewhere that an installation loads code from."""
        return []

    def withheld(self, root: Path, variables: Variables) -> list[str]:
        """The variables that lead to holdsup's own installation, and not to the project's."""
        return []


class Copying(Protocol):
    """How ignored files get into a copy."""

    package_folders: tuple[str, ...] = ()  # by name
    build_folders: tuple[str, ...] = ()  # patterns for names; these are copied whatever their size
    left_out: tuple[str, ...] = ()  # globs for names
    builds: tuple[Build, ...] = ()
    record_suffixes: tuple[str, ...] = ()  # of the files by which a build knows what it has done

    def kind_of(self, path: Path) -> Kind | None:
        """For an ignored folder that is known by what it holds."""
        return None

    def build_caches(self, files: Collection[bytes]) -> list[str]:
        """The folders that a build of these files makes, whether or not the live tree has them."""
        return []

    def stale_names(self, folder: str) -> tuple[str, ...]:
        """The entries of an ignored folder that would be wrong in a copy."""
        return ()

    def misleading(self, copy: Path, records: list[str], files: Collection[str]) -> Iterable[str]:
        """The built files that a copy must lack, or a build might take them for current.

        `records` are all that the copy has, ignored or not. `files` are the snapshot's.
        """
        return ()

    def is_own_cache(self, path: str) -> bool:
        """Whether this, which a run made among a copy's packages, is safe to keep for the next."""
        return False

    def reads_all_output(self, root: Path, command: str) -> bool:
        """Whether this command reads every built file, used or not."""
        return False

    def variables(self, root: Path, ignored: Sequence[Ignored], variables: Variables) -> Variables:
        """What keeps its tools away from state that they share with the live tree."""
        return {}


class Redirection(Protocol):
    """How paths are turned towards a copy that does not stand at the project's own path."""

    recipes: tuple[str, ...] = ()  # the ends of the names of files in which any path counts
    settings: tuple[str, ...] = ()  # and of those in which only a path to source counts
    imports: Imports | None = None
    package_scripts: tuple[str, ...] = ()  # parts of the paths of package files that name paths
    installed_paths: str | None = None  # a pattern for the files of a shared folder that do
    relative_maps: tuple[str, ...] = ()  # names of files whose relative paths leave the project

    def turned_map(self, text: str, live: Path, twin: Path, root: Path) -> str:
        """The text of `live`, which is one of `relative_maps`, for its twin."""
        return text

    def permissions(
        self, root: Path, copy: Path, paths: Sequence[str], variables: Variables
    ) -> Variables:
        """What allows a tool in the copy all that the user has allowed it in the project."""
        return {}

    def rewrite(self, text: str, relocate: Callable[[str], str]) -> str:
        """The text of one of `installed_paths`, for the copy."""
        return relocate(text)

    def environments_in_use(self, on_path: Sequence[str], variables: Variables) -> set[Path]:
        """The folders that may be environments, given those that programs are taken from."""
        return set()

    def leads_to(self, environment: Path, root: Path) -> bool:
        """Whether one of those loads code from the live project."""
        return False

    def watch(self, paths: CopyPaths, variables: Variables) -> Variables:
        """Set up a report of loads from the live tree. Returns the variables that switch it on."""
        return {}

    def source_of(self, loaded: str) -> str:
        """The file that a user knows, for one that was loaded."""
        return loaded


class _NoToolchain(Toolchain):
    pass


class _NoCopying(Copying):
    pass


class _NoRedirection(Redirection):
    pass


class Environment(Protocol):
    """A language's installed tools and packages. `folders` run from a check's own to the root."""

    lock_files: tuple[str, ...] = ()  # patterns for names, beyond the usual `*.lock`
    launchers: tuple[str, ...] = ()  # commands that run a program of the project's environment
    switches: tuple[str, ...] = ()  # patterns for what makes a command use another environment
    litter: tuple[str, ...] = ()  # globs for the names of caches, on which no result depends
    pointers: tuple[str, ...] = ()  # globs for the names of files that lead to code elsewhere
    import_variables: tuple[str, ...] = ()  # variables that do
    read_upward: tuple[str, ...] = ()  # names that its tools look for above the project too

    toolchain: Toolchain = _NoToolchain()
    copying: Copying = _NoCopying()
    redirection: Redirection = _NoRedirection()
    lending: Lending | None = None  # None where a new worktree needs nothing installed

    def installer(self) -> "Installer | None":
        """For `--clean`. It is imported only then."""
        return None

    def program_folders(self, folders: Sequence[Path]) -> list[Path]:
        """Where the project's own tools would be."""
        return []

    def variables(self, folders: Sequence[Path]) -> Variables:
        """What activates the project's environment, apart from PATH."""
        return {}

    def variables_in_place(self, root: Path, paths: Iterable[str], scratch: Path) -> Variables:
        """What keeps a check in the project itself from caches that are older than these files."""
        return {}

    def install_folders(self, folders: Sequence[Path], path: str) -> list[Path]:
        """The folders that change when a package is installed. `path` is the check's PATH."""
        return []

    def versions(self, program: Path, module: str, folder: Path) -> Iterator[tuple[str, str]]:
        """The tools behind a program that ran in `folder`, with their versions.

        `module` is what followed `-m`. It starts no process, and may raise OSError or ValueError.
        """
        return iter(())


@cache
def environments() -> tuple[Environment, ...]:
    """In the order of the languages, which is also that of their folders on PATH."""
    found = (language.environment() for language in LANGUAGES)
    return tuple(environment for environment in found if environment is not None)


def holds(folder: Path, name: str) -> bool:
    """False too where we may not look, for which `Path.exists` raises."""
    return os.path.exists(folder / name)  # noqa: PTH110
