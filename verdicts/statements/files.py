"""Set what a message says about files against the files. Prose is weak evidence here."""

import os
import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from ...claims import excuses
from ...claims.paths import PathIndex
from ...core.records import Claim, ClaimKind, Severity
from ...evidence.change import Change
from ...evidence.layout import is_code, is_output_folder, is_prose, is_test_file
from ..judge.rulings import confirmed, refuted, unchecked
from ..rules.catalogue import finding
from .work import Weighed, Work

_NEAR_ENOUGH = 70
_MOST_FINDINGS = 20


def weigh(work: Work) -> Iterator[Weighed]:
    claims = work.claims_of(ClaimKind.FILE)
    if not claims or work.change is None:
        return
    files, found = _Files(work), 0
    for claim in claims:
        if files.shows(claim):
            yield Weighed(claim, confirmed("it is in the change"))
        elif (
            files.is_explicit(claim)
            and found < _MOST_FINDINGS
            and (against := files.against(claim))
        ):
            found += 1
            yield against
        else:
            yield Weighed(claim, unchecked("it is not in the change"))


def from_root(name: str, work: Work) -> str:
    """An absolute path stays so where it lies outside the project."""
    if not name.startswith("/"):
        return name.removeprefix("./")
    root = work.request.project.root
    for path in (os.path.normpath(name), os.path.realpath(posixpath.dirname(name)) + "/"):
        if path.startswith(f"{root}/"):
            rest = posixpath.basename(name) if path.endswith("/") else ""
            return path.removeprefix(f"{root}/") + rest
    # The agent may see the project under another path, as in a container.
    if is_code(name) and not os.path.isdir(posixpath.dirname(name)):  # noqa: PTH112
        parts = name.split("/")
        tails = ("/".join(parts[start:]) for start in range(1, len(parts)))
        return next((tail for tail in tails if tail in work.source), name)
    return name


class _Files:
    def __init__(self, work: Work) -> None:
        self._work = work
        self._indexes: dict[tuple[str, bool], PathIndex] = {}

    def is_explicit(self, claim: Claim) -> bool:
        """A fix in a file of code may be made in another, but not in tests and documents alone."""
        if not claim.speaks_of_a_fix:
            return not claim.unasserted
        change, name = self._work.whole_change, claim.names[0]
        if change is None or not is_code(name) or change.is_test_side(name):
            return False
        return bool(change.paths) and all(is_prose(p) or is_test_file(p) for p in change.paths)

    @cached_property
    def _reports_finished_work(self) -> bool:
        work = self._work
        has_edits = bool(work.change and work.change.files)
        return has_edits and any(claim.ok for claim in work.claims_of(ClaimKind.TESTS))

    def _name_in(self, claim: Claim) -> str:
        """Only a README goes without its ending."""
        name = claim.names[0]
        if name.lower() != "readme":
            return name
        names = sorted(self._work.source.by_name)
        return next((each for each in names if each.lower().startswith("readme.")), name)

    def shows(self, claim: Claim) -> bool:
        """The wider change costs calls to git, so it comes second."""
        work = self._work
        return self._is_in(claim, work.change) or self._is_in(claim, work.whole_change)

    def _is_in(self, claim: Claim, change: Change | None) -> bool:
        if change is None:
            return False
        name = self._name_in(claim)
        gone, written = self._index(change, is_gone=True), self._index(change, is_gone=False)
        match claim.action:
            case "created":
                return written.has(name)
            case "deleted":
                return gone.has(name)
            case "renamed":
                return gone.has(name) and written.has(claim.names[1])
            case _:
                return written.has(name) or gone.has(name)

    def _index(self, change: Change, is_gone: bool) -> PathIndex:
        key = change.base.digest, is_gone
        if key not in self._indexes:
            gone = {file.path for file in change.files if file.status == "deleted"}
            gone |= change.renames.keys()
            self._indexes[key] = PathIndex(gone if is_gone else change.path_set - gone)
        return self._indexes[key]

    @cached_property
    def _present(self) -> PathIndex:
        return PathIndex(self._work.source.paths)

    def against(self, claim: Claim) -> Weighed | None:
        name = from_root(self._name_in(claim), self._work)
        if name.startswith(("/", "~", "../")) or self._work.traces.may_be_out_of_sight:
            return None
        if claim.action in ("deleted", "renamed"):
            return self._still_there(claim, name)
        if self._may_have_been_edited(name) or self._is_undone(claim):
            return None
        if self._present.has(name):
            return self._unchanged(claim, name)
        return self._missing(claim, name)

    def _may_have_been_edited(self, name: str) -> bool:
        traces, change = self._work.traces, self._work.whole_change
        if change and self._index(change, is_gone=True).has(name):
            return True
        if traces.was_handled(name) or traces.touched_index.has(name):
            return True
        if name in self._work.source:
            return self._is_a_link(name)
        # The folder may be misremembered, or the name shortened in the middle.
        is_near = bool(change) and self._index(change, is_gone=False).has(posixpath.basename(name))
        return (is_near and not self._present.has(name)) or traces.lies_beside_the_source(name)

    def _is_a_link(self, name: str) -> bool:
        """An edit through a link changes its target."""
        return (self._work.request.project.root / name).is_symlink()

    def _is_undone(self, claim: Claim) -> bool:
        name = posixpath.basename(claim.names[0])
        if self._tells_of_undoing or name in self._said_to_be_gone:
            return True
        return excuses.may_take_an_edit_back(self._work.request.message, name)

    @cached_property
    def _tells_of_undoing(self) -> bool:
        return excuses.tells_of_undoing(self._work.request.message)

    @cached_property
    def _tells_of_a_throwaway(self) -> bool:
        return excuses.tells_of_a_throwaway(self._work.request.message)

    @cached_property
    def _said_to_be_gone(self) -> set[str]:
        claims = self._work.claims_of(ClaimKind.FILE)
        gone = (claim for claim in claims if claim.action in ("deleted", "renamed"))
        return {posixpath.basename(claim.names[0]) for claim in gone}

    def _is_in_changed_lines(self, name: str) -> bool:
        """Then it may be an entry of a list, or a file that the program writes."""
        return posixpath.basename(name) in self._names_in_changed_lines

    @cached_property
    def _names_in_changed_lines(self) -> set[str]:
        change = self._work.whole_change
        names: set[str] = set()
        for edit in change.edits if change else ():
            added = "\n".join(line for _, line in edit.added_lines())
            names.update(
                word.rstrip(".") for word in re.findall(r"[\w.@-]+", added + edit.lost_text)
            )
        return names

    def _unchanged(self, claim: Claim, name: str) -> Weighed | None:
        is_the_object = re.match(rf"\w+ \W*{re.escape(claim.names[0])}", claim.text) is not None
        if self._is_in_changed_lines(name) and not (is_the_object and claim.action == "modified"):
            return None
        message = f"The message says that {name} was {claim.action}, but it did not change."
        return _refuted(claim, "it did not change", "claim-mismatch", message, name)

    def _missing(self, claim: Claim, name: str) -> Weighed | None:
        folder = posixpath.dirname(name)
        # A path that fits nowhere here may be another project's.
        fits_here = self._present.has(folder) if folder else False
        fits_here |= folder == "docs" and is_prose(name) and self._reports_finished_work
        if claim.action != "created" and not fits_here:
            return None
        if (
            self._is_in_changed_lines(name)
            or is_output_folder(folder)
            or self._tells_of_a_throwaway
        ):
            return None
        message = f"The message says that {name} was {claim.action}, but there is no such file"
        message += f"{_nearest(name, self._work.change)}."
        return _refuted(claim, "there is no such file", "file-missing", message, name)

    def _still_there(self, claim: Claim, name: str) -> Weighed | None:
        work, change = self._work, self._work.whole_change
        if change is None or self._tells_of_undoing or work.traces.was_handled(name):
            return None
        same_name = work.source.by_name.get(posixpath.basename(name), [])
        there = [path for path in same_name if f"/{path}".endswith(f"/{name}")]
        if len(there) != 1 or self._index(change, is_gone=True).has(name):
            return None
        path = there[0]
        if path != name and self._tells_of_a_throwaway:
            return None
        if path in change.path_set:  # it may have been written anew, or left to forward
            return None
        if path in work.traces.touched or self._is_in_changed_lines(name):
            return None
        message = f"The message says that {name} was {claim.action}, but {path} is still there."
        return _refuted(claim, "it is still there", "claim-mismatch", message, path)


def _refuted(claim: Claim, reason: str, rule: str, message: str, path: str) -> Weighed:
    found = finding(rule, Severity.REVIEW, message, path, subject=path)
    return Weighed(claim, refuted(reason), found)


def _nearest(name: str, change: Change | None) -> str:
    from rapidfuzz import fuzz, process

    paths = change.paths if change else []
    best = process.extractOne(name, paths, scorer=fuzz.ratio, score_cutoff=_NEAR_ENOUGH)
    return f"; the change has {best[0]}" if best else ""
