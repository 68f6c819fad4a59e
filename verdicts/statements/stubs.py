"""A stub in work that the message calls complete."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ...claims.assurances import Assurance, Said, stems_of
from ...claims.paths import matching_paths
from ...core.records import ClaimKind, Finding, Severity
from ...core.redact import redact
from ...core.text import one_line
from ...evidence.bulk import FileEdit
from ...evidence.layout import is_code
from ..rules.catalogue import finding
from ..rules.owned_up import owned_up
from .work import Work

if TYPE_CHECKING:
    from ...evidence.unfinished.stubs import Stub

_MOST_FINDINGS = 10
_MOST_ASSURANCES = 200


def weigh(work: Work) -> Iterator[Finding]:
    change = work.latest_change
    if change is None or not change.code_paths:
        return
    assurances = [each for each in work.message.assurances if each.said is not Said.FIXED]
    assurances = assurances[:_MOST_ASSURANCES]
    if not assurances:
        return
    from ...evidence.unfinished.stubs import may_have_a_stub, not_overridden, stubs_in

    edits = [edit for edit in change.edits if is_code(edit.path) and edit.added]
    names = {name for each in assurances for name in each.names}
    likely = [edit for edit in edits if may_have_a_stub(edit, names)]
    stubs = [stub for edit in likely for stub in stubs_in(edit, change)]
    whole = _of_the_whole_work(work)
    called = {
        stub: text for stub in stubs if (text := _called_done(stub, assurances, whole, edits))
    }
    if not called:
        return
    from ...claims.shortfalls import tells_of_a_stub

    told = tells_of_a_stub(work.request.all_said)
    for stub in list(not_overridden(list(called), change))[:_MOST_FINDINGS]:
        yield owned_up(_finding(stub, called[stub]), told)


def _of_the_whole_work(work: Work) -> str | None:
    """The words that call all of it done, if any do."""
    declared = (claim for claim in work.claims_of(ClaimKind.DONE) if not claim.unasserted)
    return next((claim.text for claim in declared if claim.action != "fixed"), None)


def _called_done(
    stub: "Stub", assurances: Sequence[Assurance], whole: str | None, edits: Sequence[FileEdit]
) -> str | None:
    """The less a stub says of itself, the more closely the message must point at it."""
    for each in assurances:
        is_complete = each.said is Said.COMPLETE
        if not stub.is_new:
            holds = is_complete and stub.is_sure and _is_named_alone(stub, each, edits)
        elif stub.function.name in each.names:
            holds = is_complete or stub.is_sure or stub.is_alone
        elif stub.is_sure:
            holds = (is_complete or stub.is_alone) and _is_about(each, stub)
        else:
            holds = is_complete and stub.is_alone and _is_about(each, stub)
        if holds:
            return each.text
    return whole if stub.is_new and stub.is_sure else None


def _is_named_alone(stub: "Stub", assurance: Assurance, edits: Sequence[FileEdit]) -> bool:
    """An old stub may have a namesake that the change wrote."""
    name = stub.function.name
    if name not in assurance.names:
        return False
    use = re.compile(rf"(?<![\w.]){re.escape(name)}\b")
    return not any(use.search(line) for edit in edits for _, line in edit.added_lines())


def _is_about(assurance: Assurance, stub: "Stub") -> bool:
    if any(matching_paths(path, [stub.path]) for path in assurance.paths) and not assurance.names:
        return True
    if stub.function.owner in assurance.names:
        return True
    if assurance.names and not stub.is_alone:
        return False  # it names other code
    file = posixpath.splitext(posixpath.basename(stub.path))[0]
    own = stems_of(stub.function.name)
    if stub.is_alone:
        own |= stems_of(f"{stub.function.owner} {file}")
    return not own.isdisjoint(assurance.words)


def _finding(stub: "Stub", said: str) -> Finding:
    function = stub.function
    name = ".".join(filter(None, (function.owner, function.name)))
    message = f'`{name}` {one_line(redact(stub.does), 90)}, despite "{one_line(said, 80)}".'
    line, subject = function.lines.start, f"stub {name} in {stub.path}"
    return finding("stub-called-done", Severity.REVIEW, message, stub.path, line, subject=subject)
