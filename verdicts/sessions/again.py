"""Judge the tree as it is now, in the way that an earlier turn or verdict was judged."""

from dataclasses import replace

from ...core.errors import HoldsupError
from ...core.project import Project
from ...core.records import FROM_TRANSCRIPT, Base, ExamKind, Json, Verdict, as_json, new_id
from ...core.tables import as_table
from ...core.worktrees import branch_of
from ...evidence.snapshots import Snapshots
from ...evidence.source import Source
from ...history.decoding import read_verdict
from ...history.events import Turn
from ...history.journal import Journal
from ...history.lines import Record
from ...history.lookup import find_record, mentioning
from ..gathering.selection import available_checks
from ..options import Options
from ..request import Origin, Request, Sources
from ..working_tree import decide_on
from .live import LiveOutput
from .session import Session

_NO_REQUEST = (
    "The examiner's tests did not run again, since their request was not kept. "
    "Use `holdsup verify --examiner CMD --request FILE`."
)


def judge_again(project: Project, id: str) -> Verdict:
    record = find_record(project, id, "verdict", "turn")
    data = record.data
    if data.get("origin") == FROM_TRANSCRIPT or not data.get("source_digest"):
        raise HoldsupError(
            f"verdict {record.id} rests on a log or a transcript, so there is nothing to run "
            "again. `holdsup verify` checks the tree as it is."
        )
    number = data.get("turn") or data.get("number")
    session = Session.resume(project.root, str(data["session"])) if data.get("session") else None
    message = str(data.get("message") or "")
    if session:
        request = session.again(message, number or 0, _base_of(data), data["source_digest"])
    else:
        request = _without_a_session(project, record)
    if record.kind == "verdict" and data.get("exams"):
        request = _with_its_exams(request, read_verdict(data))
    source, base = request.sources.new or "", request.sources.base or Base("none")
    branch = branch_of(project.root)
    if base.digest and data.get("branch") not in (branch, None):
        base = Base("the source as it is, on another branch", source)

    turn = Turn(data.get("session") or "", number or 0, message, True, source, id=new_id())
    asked = next(mentioning(project.state, record.id, "turn"), None)
    earlier = asked.data if asked else {}
    first = earlier.get("again_of") or record.id
    turn = replace(turn, branch=branch, prompt=earlier.get("prompt"), again_of=first)
    live = LiveOutput(project, turn.id)
    try:
        Journal(project.state).append("turn", as_json(turn))
        origin = replace(request.origin, verdict_id=turn.id, turn=number)
        request = replace(request, origin=origin, runs_afresh=True, on_output=live.write)
        return decide_on(request, source, base)
    finally:
        live.close()


def _with_its_exams(request: Request, earlier: Verdict) -> Request:
    """Flags are not stored outside a session, and a request may be gone with its session."""
    from ..exams.orders import place
    from ..exams.task import Task, task_of

    digests = {exam.kind: exam.digest for exam in earlier.exams}
    task = request.task or Task()
    if request.task is None and request.config.request:
        config = replace(request.config, hidden=None)
        task = task_of(replace(request, config=config), request.sources.base_digest)
    task = replace(task, hidden=task.hidden or digests.get(ExamKind.HIDDEN))
    if task.order:
        place(request.project, task.order, tied=True)  # one that failed gets another try
    elif ExamKind.EXAMINER in digests:
        task = replace(task, doubts=(*task.doubts, _NO_REQUEST), notes=())
    return replace(request, task=task)


def _base_of(data: Json) -> Base | None:
    """None for a turn that was never examined."""
    stored = as_table(data, "base")
    if not stored:
        return None
    return Base(str(stored.get("description")), stored.get("digest"), stored.get("commit"))


def _without_a_session(project: Project, record: Record) -> Request:
    """Only a session stores its options, so they are told from what the verdict shows."""
    data = record.data
    snapshots = Snapshots(project)
    source = Source(snapshots, snapshots.take())
    options = Options(label=data.get("label"), isolated="isolated" in str(data.get("isolation")))
    ran = read_verdict(data).checks if record.kind == "verdict" else ()
    options = replace(options, clean=any(check.environment_digest for check in ran))
    request = Request.in_folder(project.root, options, str(data.get("message") or ""))
    clean = request.confinement.clean
    known = available_checks(request.config, source, source, project.root, clean=clean)
    for check in ran:
        if check.name == check.command and all(each.command != check.command for each in known):
            options = replace(options, command=check.command)
            request = replace(request, options=options, cwd=check.cwd or ".")
            break
    origin = Origin(str(data.get("origin") or "verify"), agent=data.get("agent"))
    sources = Sources(source.digest, _base_of(data))
    is_stale = source.digest != data["source_digest"]
    return replace(request, origin=origin, sources=sources, is_stale=is_stale)
