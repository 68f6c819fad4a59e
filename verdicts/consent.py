"""A person's consent to a finding."""

import getpass
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from ..core.errors import HoldsupError
from ..core.project import Project
from ..core.records import FROM_TRANSCRIPT, Finding, Json, Severity, as_json
from ..core.tables import as_table
from ..history.decoding import read_verdict, time_of
from ..history.events import Acceptance
from ..history.ids import by_id
from ..history.journal import Journal
from ..history.lookup import mentioning
from ..history.tail import newest_first


def with_consent(project: Project, findings: Sequence[Finding]) -> list[Finding]:
    """Accepted findings stay in the verdict, as notes."""
    if all(each.severity is Severity.NOTE for each in findings):
        return list(findings)
    users = acceptances(project)
    return [_as_note(each, user) if (user := users.get(each.id)) else each for each in findings]


def acceptances(project: Project) -> dict[str, str]:
    """Who accepted each finding, by its id. Consent in one worktree holds in all."""
    users: dict[str, str] = {}
    for state in _states(project):
        for record in newest_first(state, "accept", holding='"type":"accept"'):
            users.setdefault(str(record.data.get("finding")), str(record.data.get("user")))
    return users


def has_consent_since(project: Project, verdict: Json) -> bool:
    """Whether one of a stored verdict's findings is accepted. It reads only journals' ends."""
    ids = {as_table(each).get("id") for each in verdict.get("findings") or ()}
    given = time_of(verdict)
    for state in _states(project):
        for record in newest_first(state, "accept", "verdict"):
            if record.kind == "accept" and record.data.get("finding") in ids:
                return True
            is_imported = record.data.get("origin") == FROM_TRANSCRIPT  # late, with an old time
            if given and not is_imported and (time_of(record.data) or given) < given:
                break
    return False


def _states(project: Project) -> list[Path]:
    from ..history.worktrees import worktrees

    others = (each.project.state for each in worktrees(project))
    return list(dict.fromkeys([project.state, *others]))


def _as_note(finding: Finding, user: str) -> Finding:
    message = f"{finding.message} Accepted by {user}."
    return replace(finding, severity=Severity.NOTE, message=message)


def accept(project: Project, wanted: str, reason: str, agent: str | None = None) -> list[Finding]:
    """Record consent to one finding, or to all that are open in one verdict.

    `agent` is the one that runs this command, if any does.
    """
    from .rules.catalogue import EXAM_RULES  # a status line needs no rule

    if os.environ.get("HOLDSUP_SESSION"):
        raise HoldsupError(
            "only a person can accept a finding, and this runs inside a wrapped agent. "
            "Run it in another terminal."
        )
    accepted = by_id(wanted, _findings_by_id(project, wanted), "ids") if wanted else None
    if accepted is None:
        raise HoldsupError(
            f"no finding or verdict has the id {wanted!r}. "
            "`holdsup accept` lists the open findings."
        )
    if not accepted:
        raise HoldsupError(f"verdict {wanted} has no open finding. Only findings can be accepted.")
    if agent and any(each.rule in EXAM_RULES.values() for each in accepted):
        raise HoldsupError(
            f"only a person can dismiss a test of the task, and this runs inside {agent}. "
            "Run it in another terminal."
        )
    for each in accepted:
        Journal(project.state).append("accept", as_json(Acceptance(each.id, _user(), reason)))
    return accepted


def _findings_by_id(project: Project, start: str) -> Iterator[tuple[str, list[Finding]]]:
    """A verdict's id stands for its open findings, and a finding's for itself."""
    found = (mentioning(state, start, "verdict") for state in _states(project))
    for record in chain.from_iterable(found):
        try:
            findings = read_verdict(record.data).findings
        except HoldsupError:
            continue  # one damaged verdict must not stand in the way of consent
        yield record.id, [each for each in findings if each.severity is not Severity.NOTE]
        for each in findings:
            yield each.id, [each]


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return f"user {os.getuid()}"
