"""Free the environments that were not used for long, or that there is no room for."""

from pathlib import Path

from ..workspaces.turns import between_runs
from .shelf import discard, kept_for

_ONE_VERDICT_SECONDS = 600  # a verdict may use several


def prune_environments(
    state: Path, oldest: float, allowed: int, *, spare_latest: bool, dry_run: bool
) -> tuple[int, int]:
    """Returns the bytes that it freed, and those that are left."""
    with between_runs(state) as is_free:
        kept = kept_for(state)
        left = before = sum(each.size for each in kept)
        for each in kept if is_free else ():
            is_spared = spare_latest and each.used > kept[-1].used - _ONE_VERDICT_SECONDS
            if each.used < oldest or not each.used or (left > allowed and not is_spared):
                left -= each.size
                if not dry_run:
                    discard(each.folder)
    return before - left, left
