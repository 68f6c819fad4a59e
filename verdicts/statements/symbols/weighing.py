"""Give each claim about a name its ruling, and a finding where the code contradicts it."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from ....claims.paths import PathIndex
from ....core.actions import Edited
from ....core.records import Claim, Severity
from ....evidence.layout import is_code
from ...judge.rulings import unchecked
from ...rules.catalogue import finding
from ..work import Weighed, Work
from .additions import weigh_addition
from .calls import weigh_call
from .removals import weigh_absence, weigh_removal, weigh_rename
from .search import Contradiction, Search

_MOST_CLAIMS = 60  # each may be looked for in every file
_NEARBY = 600
_OUTSIDE = ("~/", "../", "/home/", "/Users/")
_PATH = re.compile(r"(?<![\w./~-])(?:[\w.~-]*+(?>/[\w.-]++)++|[\w-]*+(?>\.[\w-]++)++)")
_BY_ACTION = {
    "added": weigh_addition,
    "listed": weigh_addition,
    "removed": weigh_removal,
    "deleted": weigh_removal,
    "renamed": weigh_rename,
    "gone": weigh_absence,
    "unused": weigh_absence,
    "wired": weigh_call,
    "called": weigh_call,
}


def weigh_claims(work: Work, claims: Sequence[Claim]) -> Iterator[Weighed]:
    if work.whole_change is None:
        return
    claims = claims[:_MOST_CLAIMS]
    search = Search(work.whole_change, claims, work.request.all_said)
    surroundings = _Surroundings(work)
    for claim in claims:
        result = _BY_ACTION[claim.action or ""](claim, search)
        if not isinstance(result, Contradiction):
            yield Weighed(claim, result)
        elif surroundings.may_hold(claim):
            yield Weighed(claim, unchecked("it may be about files that were not examined"))
        else:
            message = f"The message says that {result.said}, but {result.fact}."
            severity = Severity.NOTE if result.is_slight else Severity.REVIEW
            subject = f"{result.rule} {claim.names[0]}"
            found = finding(
                result.rule, severity, message, result.path, result.line, subject=subject
            )
            yield Weighed(claim, result.ruling, found)


class _Surroundings:
    """Whether a claim may be about another branch, another project or an ignored file."""

    def __init__(self, work: Work) -> None:
        self._work = work

    @cached_property
    def _in_tree(self) -> PathIndex:
        return PathIndex(self._work.source.paths)

    @cached_property
    def _spans_projects(self) -> bool:
        root = f"{self._work.request.project.root}/"
        paths = self._unknown_paths(self._work.message.text)
        return any(each.startswith(_OUTSIDE) and not f"{each}/".startswith(root) for each in paths)

    @cached_property
    def _may_be_out_of_sight(self) -> bool:
        """The turn edited another worktree too, or it changed nothing and may review other work."""
        work = self._work
        root = work.request.project.root
        edited = (each.path for each in work.traces.actions if isinstance(each, Edited))
        places = (os.path.realpath(root / path) for path in edited if is_code(path))
        if any(not place.startswith(f"{root.resolve()}/") for place in places):
            return True
        return not (work.change and work.change.files) and work.traces.may_be_out_of_sight

    def _unknown_paths(self, text: str) -> set[str]:
        paths = {each.rstrip(".") for each in _PATH.findall(text)}
        return {path for path in paths if not self._in_tree.has(path)}

    def may_hold(self, claim: Claim) -> bool:
        work = self._work
        if work.facts.spans_branches or work.facts.is_stale or self._spans_projects:
            return True
        if self._may_be_out_of_sight:
            return True
        start, end = claim.span
        text, root = work.message.text, work.request.project.root
        above = text[max(0, start - _NEARBY) : start].split("\n\n")[-2:]
        nearby = " ".join([*above, text[start : end + _NEARBY].partition("\n")[0]])
        places = (root / path for path in self._unknown_paths(nearby) if "bin/" not in path)
        return any(place != root and os.path.lexists(place) for place in places)
