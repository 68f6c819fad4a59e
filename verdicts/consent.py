"""A person's consent to a finding."""

import getpass
import os
from collections.abc import Sequence
from dataclasses import replace

from ..core.errors import HoldsupError
from ..core.project import Project
from ..core.records import Finding, Severity, as_json
from ..core.stored import load
from ..history.events import Acceptance
from ..history.journal import Journal


def with_consent(project: Project, findings: Sequence[Finding]) -> list[Finding]:
    """Accepted findings stay in the verdict, as notes."""
    if all(each.severity is Severity.NOTE for each in findings):
        return list(findings)
    users = {each["finding"]: each["user"] for each in Journal(project.state).read("accept")}
    return [
        replace(each, severity=Severity.NOTE, message=f"{each.message} Accepted by {user}.")
        if (user := users.get(each.id))
        else each
        for each in findings
    ]


def accept(project: Project, wanted: str, reason: str) -> list[Finding]:
    """Record consent to one finding, or to every open finding of one verdict."""
    if os.environ.get("HOLDSUP_SESSION"):
        raise HoldsupError(
            "only a person can accept a finding, and this runs inside a wrapped agent. "
            "Run it in another terminal."
        )
    journal = Journal(project.state)
    matches: dict[str, list[Finding]] = {}
    for verdict in journal.read("verdict"):
        findings = verdict.get("findings", [])
        if verdict["id"].startswith(wanted):
            matches[verdict["id"]] = [load(Finding, f) for f in findings if f["severity"] != "note"]
        matches |= {f["id"]: [load(Finding, f)] for f in findings if f["id"].startswith(wanted)}
    if len(matches) != 1:
        problem = "more than one id starts with" if matches else "no finding or verdict has the id"
        raise HoldsupError(f"{problem} {wanted!r}. Copy one from a receipt, or from `holdsup log`.")
    [accepted] = matches.values()
    if not accepted:
        raise HoldsupError(f"verdict {wanted} has no open finding. Only findings can be accepted.")
    for each in accepted:
        journal.append("accept", as_json(Acceptance(each.id, _user(), reason)))
    return accepted


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return f"user {os.getuid()}"
