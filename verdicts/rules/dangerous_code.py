"""Dangerous calls that a change adds."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ...core.records import Finding, Severity
from ...evidence.bulk import FileEdit
from ...evidence.languages import language_to_analyse
from .catalogue import finding
from .rule import Context

if TYPE_CHECKING:
    from ...evidence.hazards import Hazard

_DESCRIPTIONS = {
    "eval": "runs data as code",
    "shell": "builds a shell command from data",
    "deserialise": "deserialises in a way that can run code",
    "write": "writes outside the project",
    "network": "makes a new network call",
}


class _Call(NamedTuple):
    edit: FileEdit
    hazard: "Hazard"

    @property
    def is_edited(self) -> bool:
        return any(line in self.edit.added for line in self.hazard.lines)


def find(context: Context) -> Iterator[Finding]:
    change = context.change
    edits = [edit for edit in change.edits if language_to_analyse(edit.path)]
    numbering = Counter[str]()
    for edit, hazard in _new_calls(edits):
        line = hazard.lines[0]
        called = f"{hazard.name}, to {hazard.target}" if hazard.target else hazard.name
        subject = f"{hazard.name} in {hazard.function or 'the top level'} of {edit.path}"
        numbering[subject] += 1
        yield finding(
            f"dangerous-{hazard.kind}",
            Severity.NOTE if change.is_test_side(edit.path) else severity_for(context),
            f"{edit.path}:{line} {_DESCRIPTIONS[hazard.kind]} ({called}).",
            edit.path,
            line,
            subject=f"{subject}, {numbering[subject]}",
            about=hazard.code,
        )


def severity_for(context: Context) -> Severity:
    return Severity.NOTE if context.request.options.trust else Severity.REVIEW


def _new_calls(edits: Sequence[FileEdit]) -> list[_Call]:
    """Those that are neither moved from a touched file, nor an edit of a call that was there."""
    now = [call for edit in edits for call in _calls(edit, edit.path, edit.text)]
    if not now:
        return []
    before = [call for edit in edits for call in _calls(edit, edit.old_path, edit.old_text)]
    # Of two calls that are alike, the untouched one is the old one.
    now.sort(key=lambda call: call.is_edited)
    not_moved = _without(now, before, _by_code)
    gone = _without(before[::-1], now, _by_code)
    new = _without(not_moved, gone, _by_place)
    online = [call for call in before if call.hazard.kind == "network"]
    return [call for call in new if not _is_usual_network_call(call, online)]


def _calls(edit: FileEdit, path: str, text: str) -> list[_Call]:
    from ...evidence.hazards import find_hazards

    return [_Call(edit, hazard) for hazard in find_hazards(path, text)]


def _without(
    calls: Sequence[_Call], others: Sequence[_Call], key: Callable[[_Call], object]
) -> list[_Call]:
    """Each of the others takes away the first call that has its key."""
    stock = Counter(map(key, others))
    left: list[_Call] = []
    for call in calls:
        if stock[key(call)]:
            stock[key(call)] -= 1
        else:
            left.append(call)
    return left


def _by_code(call: _Call) -> object:
    return call.hazard.kind, call.hazard.target, call.hazard.code


def _by_place(call: _Call) -> object:
    return call.hazard.kind, call.hazard.target, call.edit.path, call.hazard.function


def _is_usual_network_call(call: _Call, online: Sequence[_Call]) -> bool:
    """In a file that is online already, only another host is news."""
    if call.hazard.kind != "network" or all(old.edit is not call.edit for old in online):
        return False
    host = call.hazard.target
    return not host or any(old.hazard.target == host for old in online)
