"""Opening a copy of a snapshot."""

from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

from ...core.disk import cause_and_way_out, lack_of_room
from ...core.errors import HoldsupError
from ...core.project import make_private
from ...core.worktrees import main_checkout
from ..snapshots import Snapshots
from ..snapshots.checkout import Checkout, remove
from ..snapshots.copies_folder import copies_folder, plain_name
from ..source import Source
from .confinement import Confinement, isolation_for
from .leftovers import cleared_afterwards
from .processes import OnOutput
from .workspace import Workspace, temporary_folder, turn_to_run


@contextmanager
def copy_of(
    snapshots: Snapshots,
    digest: str,
    confinement: Confinement,
    on_output: OnOutput | None = None,
    apart: bool = False,
) -> Generator[Workspace]:
    """A workspace that holds one snapshot, whatever happens to the live tree meanwhile.

    `on_output` is told while another run of the project is waited for. With `apart`, it is a
    copy that no check runs in, and its scratch folder goes too if we are killed.
    """
    # Most verdicts need no copy, so they do not pay for these imports.
    from .bubblewrap import BoundCopy
    from .container import ContainerCopy
    from .ignored import sort_ignored
    from .portable import PortableCopy
    from .sandboxed import SandboxedCopy

    isolation = isolation_for(confinement)
    ways = {
        "copy": PortableCopy,
        "sandboxed-copy": SandboxedCopy,
        "isolated-container": ContainerCopy,
    }
    way = ways.get(isolation, BoundCopy)
    project = snapshots.project
    snapshots.require(digest)  # first: it waits for a prune, which needs the turn to run
    with ExitStack() as stack:
        scratch = stack.enter_context(turn_to_run(project, on_output))
        # A folder for each way: what a confined check leaves behind never reaches a freer one.
        name = isolation + "-clean" * confinement.clean + "-apart" * apart
        home = make_private(copies_folder(project) / name)
        if apart:
            stack.enter_context(cleared_afterwards(scratch, lambda: remove(scratch)))
        # Tools would find the live tree by looking upward.
        if any(
            map(home.is_relative_to, (project.root, main_checkout(project.root) or project.root))
        ):
            home = stack.enter_context(temporary_folder())
        folder = make_private(home / "tree") / plain_name(project.name)
        checkout = Checkout(snapshots.store, folder, home / "index", project.root)
        copy = way(isolation, project.root, scratch, home, checkout, confinement)
        if confinement.clean:
            from ..clean.room import Room

            copy.room = Room(copy, Source(snapshots, digest), on_output or (lambda _: None))
        try:
            stack.enter_context(cleared_afterwards(home, copy.clear))
            with ThreadPoolExecutor(1) as pool:
                ignored = None if confinement.clean else pool.submit(snapshots.ignored)
                checkout.move_to(digest)
                paths = ignored.result() if ignored else []
                copy.prepare(sort_ignored(project.root, paths, checkout))
        except OSError as error:
            why = f"{error}. Check its rights."
            if lack_of_room(error):
                why = cause_and_way_out(error, "")
            raise HoldsupError(f"cannot make a copy of the project in {home}: {why}") from None
        yield copy
