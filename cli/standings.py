"""Each worktree's standing and open findings as text, for `status` and `accept`."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime

from ..core.errors import HoldsupError
from ..core.project import Project
from ..core.records import Finding
from ..core.text import counted, one_line
from ..history.decoding import time_of
from ..history.joined import all_worktrees
from ..history.lines import Record
from ..history.lookup import FIRST_STEPS, latest_word
from ..history.otel import LAST_ERROR
from ..history.worktrees import Worktree
from ..verdicts.carrying.holding import open_on_other_branches
from ..verdicts.standing import Standing, of_record, standing
from .terminal import paint

_MOST_FINDINGS = 5  # that `status` shows of each worktree
_MOST_REMOVED = 5


def print_standings(project: Project, signs: Mapping[str, str]) -> None:
    worktrees = all_worktrees(project)
    blocks: list[list[str]] = []
    for each in worktrees:
        if each.exists:
            lines = list(_of_worktree(each, signs))
            blocks.append(lines if len(worktrees) == 1 else [_title(each, project), *lines])
    with contextlib.suppress(HoldsupError):  # each verdict says what is wrong
        for branch, findings in open_on_other_branches(project).items():
            blocks.append([_branch_title(branch), *_few(findings)])
    blocks.append(list(_of_removed([each for each in worktrees if not each.exists], signs)))
    print("\n\n".join("\n".join(block) for block in blocks if block))


def print_open_findings(project: Project) -> None:
    worktrees = [each for each in all_worktrees(project) if each.exists]
    places: dict[str, Sequence[Finding]] = {
        _title(each, project): standing(each.project).findings for each in worktrees
    }
    for branch, findings in open_on_other_branches(project).items():
        places[_branch_title(branch)] = findings
    blocks: list[str] = []
    for title, findings in places.items():
        lines = [line for each in findings for line in _of_finding(each)]
        if lines:
            blocks.append("\n".join(lines if len(places) == 1 else [title, *lines]))
    print("\n\n".join(blocks) or "No finding is open.")


def _title(worktree: Worktree, here: Project) -> str:
    where = "here" if worktree.project == here else str(worktree.project.root)
    branch = f"on {worktree.branch}" if worktree.branch else "on no branch"
    return one_line(f"{worktree.name} {branch} ({where})", 500)


def _branch_title(branch: str) -> str:
    return f"The branch {one_line(branch)} (not checked out)"


def _of_worktree(worktree: Worktree, signs: Mapping[str, str]) -> Iterator[str]:
    project = worktree.project
    now = standing(project)
    if now.state and now.record:
        yield f"{signs[now.state]} {paint(now.state)}  {now.headline}"
        yield f"  {_details(now.record)}"
        if now.is_current is not None:
            yield f"  {_how_current(now, now.record, worktree.branch)}"
    else:
        yield f"{one_line(project.name)} has no verdict yet. {FIRST_STEPS['verdict']}"
    with contextlib.suppress(OSError):
        error = one_line((project.state / LAST_ERROR).read_text(errors="replace"), 500)
        yield f"  The last span was not sent: {error}"
    yield from _few(now.findings)


def _how_current(now: Standing, record: Record, branch: str | None) -> str:
    if now.is_current:
        return "No file has changed since."
    then = record.data.get("branch")
    if then and then != branch:
        return f"That was on {one_line(str(then))}. Files have changed since."
    return "Files have changed since."


def _of_removed(worktrees: Sequence[Worktree], signs: Mapping[str, str]) -> Iterator[str]:
    judged = [(each, record) for each in worktrees if (record := latest_word(each.project.state))]
    judged.sort(key=lambda pair: str(pair[1].data.get("time")), reverse=True)
    for worktree, record in judged[:_MOST_REMOVED]:
        state = of_record(worktree.project, record).state or "review"
        name = one_line(" on ".join(filter(None, (worktree.name, worktree.branch))))
        yield f"{name} (removed): {signs[state]} {paint(state)} · {_details(record)}"
    if rest := judged[_MOST_REMOVED:]:
        yield f"and {counted(len(rest), 'more removed worktree')}, which `holdsup log` shows"


def _few(findings: Sequence[Finding]) -> Iterator[str]:
    if findings:
        yield f"  {counted(len(findings), 'open finding')}:"
    for each in findings[:_MOST_FINDINGS]:
        yield from (f"  {line}" for line in _of_finding(each))
    if rest := findings[_MOST_FINDINGS:]:
        yield f"    and {len(rest):,} more, which `holdsup accept` lists"


def _of_finding(finding: Finding) -> Iterator[str]:
    place = ":".join(str(part) for part in (finding.path, finding.line) if part)
    yield f"  {paint(finding.severity)}  {one_line(f'{place}  [{finding.rule}]'.strip())}"
    yield f"    {one_line(finding.message, 400)}"
    yield f"    holdsup accept {one_line(finding.id)}"


def _details(record: Record) -> str:
    data = record.data
    number = data.get("turn") or data.get("number")
    facts = (
        data.get("agent"),
        number and f"turn {number}",
        (time := time_of(data)) and _age(time),
        record.kind == "verdict" and f"holdsup show {record.id}",
    )
    return one_line(" · ".join(str(fact) for fact in facts if fact))


def _age(time: datetime) -> str:
    seconds = (datetime.now(UTC) - time).total_seconds()
    for unit, size in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if seconds >= size:
            return f"{counted(int(seconds // size), unit)} ago"
    return "just now"
