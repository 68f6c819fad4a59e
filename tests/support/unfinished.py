"""Apply the rules on unfinished and silenced work to a change between two real snapshots."""

import shutil

from holdsup.core.project import Project
from holdsup.evidence.change import Change
from holdsup.evidence.snapshots import Snapshots
from holdsup.evidence.source import Source
from holdsup.verdicts.facts import Facts
from holdsup.verdicts.request import Request
from holdsup.verdicts.rules.owned_up import with_disclosure
from holdsup.verdicts.rules.registry import Stage, findings_of
from holdsup.verdicts.rules.rule import Context
from holdsup.verdicts.statements import weigh_statements
from holdsup.verdicts.statements.work import Work


def findings(folder, before, after, message):
    """`after` has the files that differ, with None for one that is deleted."""
    root = folder / "project"
    base = _source(root, before)
    change = Change(base, _source(root, before | after, base.snapshots))
    request = Request(base.snapshots.project, message)
    work = Work(request, Facts(message), change.new, change, change)
    found = findings_of(Stage.ANY_FILE, Context(change, request))
    told = [with_disclosure(each, work.message.disclosures) for each in found]
    found = [*told, *weigh_statements(work, ("stubs", "suppressions", "conflicts"))]
    return list({each.subject: each for each in found}.values())


def held(folder, before, after, message):
    """The rules that hold the verdict back."""
    found = findings(folder, before, after, message)
    return sorted({each.rule for each in found if each.severity != "note"})


def _source(root, files, snapshots=None):
    shutil.rmtree(root, ignore_errors=True)
    for name, text in {"README": "A shop.\n", **files}.items():
        if text is not None:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    snapshots = snapshots or Snapshots(Project.at(root))
    return Source(snapshots, snapshots.take())
