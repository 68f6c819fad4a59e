"""A fix is reported, and nothing has changed in the whole session."""

import re
from collections.abc import Iterator

from ...claims import excuses
from ...claims.paths import PathIndex
from ...core.actions import Edited, OutOfSight
from ...core.commands import Step
from ...core.records import ClaimStatus, Finding, Severity
from ...core.text import one_line
from ...core.utilities import only_looks
from ..rules.catalogue import finding
from .work import Work

_FILE_IN_CODE_SPAN = r"`([~\w./-]*[./][\w-]+)`"


def weigh(work: Work) -> Iterator[Finding]:
    if work.change is None or work.change.files or not (said := work.message.reported_fix):
        return
    rulings = (each.ruling.status for each in work.facts.statements.values())
    if ClaimStatus.REFUTED in rulings or (work.whole_change and work.whole_change.files):
        return
    traces = work.traces
    if traces.may_be_out_of_sight or _may_be_another_kind_of_fix(work) or traces.has_any_work:
        return
    message = f'The message says "{one_line(said, 80)}", but no file has changed'
    if work.request.origin.session:
        message += " in this session."
    else:
        message += "; if the work is in earlier commits, give --base."
    yield finding("nothing-changed", Severity.REVIEW, message, about=said)


def _may_be_another_kind_of_fix(work: Work) -> bool:
    """One of the environment, of an ignored file or of git's state."""
    traces = work.traces
    said = traces.said_in_session
    if excuses.may_need_no_edit(said) or excuses.tells_of_undoing(said):
        return True
    if any(isinstance(action, Edited | OutOfSight) for action in traces.actions):
        return True
    if not all(map(_changes_nothing, traces.steps)):
        return True
    present = PathIndex(work.source.paths)
    named = (name for name in set(re.findall(_FILE_IN_CODE_SPAN, said)) if not present.has(name))
    return any(name[0] in "/~" or traces.lies_beside_the_source(name) for name in named)


def _changes_nothing(step: Step) -> bool:
    if any(not path.startswith("/dev/") for path in step.writes):
        return False
    return step.tool is not None or only_looks(step.program, step.arguments)
