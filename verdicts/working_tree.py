"""Bind a request to a source, its base and the base's config, and decide it."""

from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ..core.errors import HoldsupError
from ..core.records import Base, Verdict, new_id
from ..evidence.base import choose_base, note_on_no_change
from ..evidence.change import Change
from ..evidence.git import resolve_commit
from ..evidence.snapshots import Snapshots
from ..evidence.source import Source
from ..evidence.workspaces import require
from .config.loading import config_in, trusted_config
from .config.model import Config
from .gathering.background import loading_meanwhile
from .options import Options
from .pipeline import decide
from .recording import save_diff
from .request import Request, Sources


def decide_on_working_tree(request: Request, base: Base) -> Verdict:
    with _with_usable_state(request) as request:
        snapshots = Snapshots(request.project)
        try:
            with loading_meanwhile():
                source = snapshots.take()
                if base.commit:
                    base = replace(base, digest=snapshots.of_commit(base.commit))
        except (HoldsupError, OSError) as error:
            request = request.doubting(f"holdsup could not take a snapshot of the files: {error}")
            return decide(replace(request, sources=Sources(base=base)))
        if source == base.digest and (note := note_on_no_change(request.project.root, base)):
            request = request.noting([note])
        return decide_on(request, source, base)


def decide_on(request: Request, source: str, base: Base, *, is_candidate: bool = False) -> Verdict:
    """The config is the base's, unless it was named or a session froze it.

    A candidate is a proposed source: what the policy blocks is not executed, and the rest runs
    in copies.
    """
    snapshots = Snapshots(request.project)
    sources = replace(request.sources, new=source, base=base, is_candidate=is_candidate)
    if head := resolve_commit(request.project.root, "HEAD"):
        is_base = head == base.commit and not is_candidate
        at_head = base.digest if is_base else snapshots.of_commit(head)
        sources = replace(sources, commit=head, dirty=source != at_head)
    verdict_id = request.origin.verdict_id or new_id()
    origin = replace(request.origin, verdict_id=verdict_id)
    request = replace(request, sources=sources, origin=origin)
    if base.digest:
        save_diff(snapshots, verdict_id, base.digest, source)
        if not (request.options.config or sources.frozen or trusted_config(request.project)):
            request = _with_config_of(request, Source(snapshots, base.digest))
    require(request.confinement)
    if request.task is None and request.has_exams:
        from .exams.task import task_of

        request = replace(request, task=task_of(request, base.digest))
    return decide(request)


def working_change(cwd: str | None, ref: str | None) -> tuple[Request, Change, Base]:
    """What the working tree changes, for the verbs that give no verdict."""
    request = Request.in_folder(cwd, Options())
    root = request.project.root
    base, doubts = choose_base(root, ref, None)
    if doubts:
        raise HoldsupError(doubts[0])
    if not base.commit:
        raise HoldsupError(f"{root} has no commit to compare with. Commit once first.")
    snapshots = Snapshots(request.project)
    new = Source(snapshots, snapshots.take())
    old = Source(snapshots, snapshots.of_commit(base.commit))
    return request, Change(old, new, request.config.is_test_side), replace(base, digest=old.digest)


@contextmanager
def _with_usable_state(request: Request) -> Generator[Request]:
    """Snapshots need somewhere to live, even where the state folder cannot be written."""
    warning = request.project.state_trouble
    if not warning:
        yield request
        return
    import tempfile

    with tempfile.TemporaryDirectory(prefix="holdsup-", ignore_cleanup_errors=True) as scratch:
        project = replace(request.project, state=Path(scratch))
        yield replace(request.noting([warning]), project=project)


def _with_config_of(request: Request, base: Source) -> Request:
    try:
        return replace(request, config=config_in(base.text).parse())
    except HoldsupError as error:
        note = f"The config from before the change is not valid, so the defaults apply: {error}"
        return replace(request.noting([note]), config=Config())
