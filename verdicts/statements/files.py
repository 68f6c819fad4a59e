"""Set what a message says about files against the files. Prose is weak evidence here."""

import os
from collections.abc import Iterator

from ...claims.paths import PathIndex
from ...core.records import ClaimKind, Severity
from ...evidence.change import Change
from ..judge.rulings import confirmed, refuted, unchecked
from ..request import Request
from ..rules.catalogue import finding
from .work import Weighed, Work

_NEAR_ENOUGH = 70


def weigh(work: Work) -> Iterator[Weighed]:
    claims, change = work.claims_of(ClaimKind.FILE), work.change
    if not claims:
        return
    present, changed = PathIndex(work.source.paths), PathIndex(change.paths if change else ())
    for claim in claims:
        name = claim.names[0]
        if changed.has(name) and (claim.action != "created" or present.has(name)):
            yield Weighed(claim, confirmed("it is in the change"))
        elif claim.action == "created" and not (
            present.has(name) or _is_on_disk(name, work.request)
        ):
            message = f"The message says that {name} was created, but there is no such file"
            message += f"{_nearest(name, change)}."
            found = finding("file-missing", Severity.REVIEW, message, name, subject=name)
            yield Weighed(claim, refuted("there is no such file"), found)
        elif change and change.files:
            message = f"The message says that {name} was {claim.action}, but it did not change."
            found = finding("claim-mismatch", Severity.NOTE, message, name, subject=name)
            yield Weighed(claim, unchecked("it is not in the change"), found)


def _is_on_disk(name: str, request: Request) -> bool:
    """It may be ignored, or lie outside the project."""
    root = request.project.root
    places = (root / request.cwd / name, root / name, os.path.expanduser(name))  # noqa: PTH111
    return any(map(os.path.lexists, places))


def _nearest(name: str, change: Change | None) -> str:
    from rapidfuzz import fuzz, process

    paths = change.paths if change else []
    best = process.extractOne(name, paths, scorer=fuzz.ratio, score_cutoff=_NEAR_ENOUGH)
    return f"; the change has {best[0]}" if best else ""
