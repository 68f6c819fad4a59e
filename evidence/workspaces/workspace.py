"""A place where checks run. The simplest one is the project itself."""

import os
import tempfile
from collections.abc import Collection, Generator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from ...core.project import Project
from ..snapshots.checkout import remove
from ..snapshots.copies_folder import is_plain
from . import environment
from .confinement import Confinement, can_follow_agent
from .processes import Finished, Launch, OnOutput, run_process
from .turns import only_run


class Workspace:
    def __init__(self, isolation: str, root: Path, folder: Path, scratch: Path) -> None:
        self.isolation = isolation
        self.root = root  # the live project, whose paths the arguments of `run` speak of
        self.folder = folder  # where the files really are
        self.scratch = scratch  # a check can read and write it at this same path

    @property
    def is_isolated(self) -> bool:
        return False

    @property
    def is_clean(self) -> bool:
        return False

    @property
    def shares_caches(self) -> bool:
        """Whether its tools write to the user's own caches, as they do unless confined."""
        return not self.isolation.startswith(("isolated", "sandboxed"))

    def run(
        self,
        argv: Sequence[str],
        *,
        cwd: str = ".",
        env: Mapping[str, str],
        timeout: float,
        on_output: OnOutput,
        left_unset: Collection[str] = (),
    ) -> Finished:
        """Run a check in `cwd`, from the root, with `env` added to what it inherits.

        `on_output` gets the output as it comes, and `b""` five times a second during silence.
        Whatever it raises ends the check, and is raised again.
        """
        where = Path(os.path.normpath(self.root / cwd))
        if not argv:
            return Finished(None, error="the command is empty")
        if not where.is_relative_to(self.root):
            return Finished(None, error=f"the folder {cwd} is outside the project")
        if not (self.folder / where.relative_to(self.root)).is_dir():
            return Finished(None, error=f"the folder {cwd} does not exist in this source")
        variables = environment.for_check(self.root, env, isolated=self.is_isolated)
        variables = environment.with_real_paths(self.root, variables)
        variables["PWD"] = str(where)
        return self._run(Launch(argv, where, variables, left_unset=left_unset), timeout, on_output)

    def relative(self, path: str) -> str | None:
        """A path as a check saw it, from the project's root. None for one outside."""
        tops = (f"{top}/" for top in (self.folder, self.root))
        return next((path.removeprefix(top) for top in tops if path.startswith(top)), None)

    def rewritten(self) -> list[str]:
        """Source files that runs changed or deleted. In place, compare digests instead."""
        return []

    def forget_from_now(self) -> None:
        """See to it that nothing which is written in a copy from now on outlasts the copy's use."""
        raise NotImplementedError

    def _run(self, launch: Launch, timeout: float, on_output: OnOutput) -> Finished:
        return run_process(launch, timeout, on_output)


@contextmanager
def temporary_folder(outside: Collection[Path] = ()) -> Generator[Path]:
    """Its path goes into variables that know no quotes, so a plain one is preferred."""
    places = (Path(each).resolve() for each in (tempfile.gettempdir(), "/tmp", "/var/tmp"))
    places = (each for each in places if not any(map(each.is_relative_to, outside)))
    plain = next((each for each in places if is_plain(each) and os.access(each, os.W_OK)), None)
    try:
        folder = Path(tempfile.mkdtemp(prefix="holdsup-", dir=plain))
    except OSError:  # a sandbox may allow only its own temp folder
        folder = Path(tempfile.mkdtemp(prefix="holdsup-"))
    folder = folder.resolve()
    try:
        yield folder
    finally:
        remove(folder)


@contextmanager
def turn_to_run(project: Project, on_output: OnOutput | None = None) -> Generator[Path]:
    """Wait for the project's other runs. Gives a scratch folder."""
    with only_run(project, on_output), temporary_folder() as scratch:
        yield scratch


@contextmanager
def in_place(
    project: Project, on_output: OnOutput | None = None, confinement: Confinement | None = None
) -> Generator[Workspace]:
    with turn_to_run(project, on_output) as scratch:
        if confinement and can_follow_agent(confinement):
            from .sandboxed import SandboxedInPlace

            yield SandboxedInPlace(project, scratch, confinement)
        else:
            yield Workspace("in-place", project.root, project.root, scratch)
