"""A stub in work that the message calls complete."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from ...claims.assurances import Assurance, Said, stems_of
from ...claims.paths import matching_paths
from ...claims.vocabulary import finishing
from ...core.records import ClaimKind, Finding, Severity
from ...core.redact import redact
from ...core.text import one_line
from ...evidence.bulk import FileEdit
from ...evidence.change import Change
from ...evidence.layout import is_code
from ..rules.catalogue import finding
from ..rules.owned_up import despite_or_owned_up
from .work import Work

if TYPE_CHECKING:
    from ...evidence.unfinished.stubs import Stub

_MOST_FINDINGS = 10
_MOST_STUBS = 200
_DEFINITION = (
    r"(?m)\b(?:def|fn|func|function) (?:\(.*?\) |self\.)?(\w+)|\b(\w+)\([^()\n]*\).{0,60}\{$"
)


def weigh(work: Work) -> Iterator[Finding]:
    latest = work.latest_change
    change = work.since_session_began if work.request.origin.session else latest
    if change is None or latest is None or not change.code_paths:
        return
    assurances = [each for each in work.message.assurances if each.said is not Said.FIXED]
    if not assurances:
        return
    from ...evidence.unfinished.stubs import not_overridden, stubs_in

    said = _Said(work, assurances, change, latest)
    edits = (edit for edit in change.edits if is_code(edit.path) and edit.added)
    stubs = (stub for edit in edits for stub in stubs_in(edit, change, said.may_name_old(edit)))
    called = {stub: text for stub in islice(stubs, _MOST_STUBS) if (text := said.of(stub))}
    if not called:
        return
    from ...claims.shortfalls import tells_of_a_stub

    for stub in islice(not_overridden(list(called), change), _MOST_FINDINGS):
        name = f"{stub.function.owner} {stub.function.name}"
        told = tells_of_a_stub(work.request.all_said, name, said.singles_out(stub))
        yield despite_or_owned_up(_finding(stub), called[stub], told)


@dataclass
class _Said:
    """The less a stub says of itself, the more closely the message must point at it."""

    work: Work
    assurances: Sequence[Assurance]
    change: Change
    latest: Change

    def may_name_old(self, edit: FileEdit) -> bool:
        return any(
            _is_its_subject(edit.path, each) or any(name in edit.old_text for name in each.names)
            for each in self.assurances
            if each.said is Said.COMPLETE
        )

    def of(self, stub: "Stub") -> str | None:
        """The words that call it done."""
        added = self.latest.added_lines.get(stub.path, set())
        is_fresh = stub.is_new and not added.isdisjoint(stub.function.lines)
        for each in self.assurances:
            if (is_fresh or each.said is Said.COMPLETE) and self._points_at(each, stub):
                return each.text
        if is_fresh and stub.is_sure and stub.function.name not in self._names_in_message:
            return self._of_all
        return None

    def singles_out(self, stub: "Stub") -> bool:
        complete = (each for each in self.assurances if each.said is Said.COMPLETE)
        own = stems_of(stub.function.name)
        return bool(own) and any(own <= each.words for each in complete)

    def _points_at(self, assurance: Assurance, stub: "Stub") -> bool:
        is_complete = assurance.said is Said.COMPLETE
        is_named = stub.function.name in assurance.names
        if not stub.is_new:
            is_meant = is_named or _is_its_subject(stub.path, assurance)
            return stub.is_sure and is_meant and stub.function.name not in self._defined
        if is_named:
            return is_complete or stub.is_sure or stub.is_alone
        if stub.is_alone:
            return (is_complete or stub.is_sure) and _is_about_its_file(assurance, stub)
        if not (is_complete and stub.is_sure):
            return False
        if self._mentions[stub.function.name] > 1:  # so the new code beside it needs it
            is_beside = any(name in self.change.new.text(stub.path) for name in assurance.names)
            return is_beside or _is_about_its_file(assurance, stub)
        own = stems_of(stub.function.name)
        return _is_its_subject(stub.path, assurance) or (bool(own) and own <= assurance.words)

    @cached_property
    def _of_all(self) -> str | None:
        """The words that call all of the work done, if any do."""
        done = (claim for claim in self.work.claims_of(ClaimKind.DONE) if not claim.unasserted)
        texts = [claim.text for claim in done if claim.action != "fixed"]
        complete = (each.text for each in self.assurances if each.said is Said.COMPLETE)
        texts += (text for text in complete if re.search(finishing.EVERYTHING, text))
        return next(iter(texts), None)

    @cached_property
    def _names_in_message(self) -> set[str]:
        return set(re.findall(r"\w+", self.work.message.text))

    @cached_property
    def _added_code(self) -> str:
        edits = (edit for edit in self.change.edits if not self.change.is_test_side(edit.path))
        return "\n".join(line for e in edits if is_code(e.path) for _, line in e.added_lines())

    @cached_property
    def _mentions(self) -> Counter[str]:
        return Counter(re.findall(r"\w+", self._added_code))

    @cached_property
    def _defined(self) -> set[str]:
        """An old stub may have a namesake that the change wrote."""
        return {first or second for first, second in re.findall(_DEFINITION, self._added_code)}


def _is_its_subject(path: str, assurance: Assurance) -> bool:
    """As in "`export.py` is complete"."""
    named = (name for name in assurance.paths if matching_paths(name, [path]))
    return any(re.search(rf"(?<!in\W\W){re.escape(name)}\W+is ", assurance.text) for name in named)


def _is_about_its_file(assurance: Assurance, stub: "Stub") -> bool:
    function = stub.function
    if any(matching_paths(path, [stub.path]) for path in assurance.paths):
        return True
    file = posixpath.splitext(posixpath.basename(stub.path))[0]
    return not stems_of(f"{function.name} {function.owner} {file}").isdisjoint(assurance.words)


def _finding(stub: "Stub") -> Finding:
    function = stub.function
    name = ".".join(filter(None, (function.owner, function.name)))
    message = f"`{name}` {one_line(redact(stub.does), 90)}."
    line, subject = function.lines.start, f"stub {name} in {stub.path}"
    return finding("stub-called-done", Severity.REVIEW, message, stub.path, line, subject=subject)
