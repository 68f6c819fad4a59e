"""Verify one message against the working tree, or against logs."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

from ..core.errors import HoldsupError
from ..core.project import Project
from ..core.records import Base, Verdict
from .options import Keywords, Options, StrPath
from .request import Output, Request, Sources


def verify(
    message: str = "",
    *,
    evidence: Sequence[StrPath] = (),
    base: str | None = None,
    from_commit: str | None = None,
    label: str | None = None,
    cwd: StrPath | None = None,
    on_output: Output | None = None,
    **options: Unpack[Keywords],
) -> Verdict:
    """Check a message, record the verdict and return it. Bad input raises `HoldsupError`.

    The arguments are the flags of `holdsup verify`. `on_output` gets the checks' output, and b""
    during silence.
    """
    request = Request.in_folder(cwd, Options.from_flags(label=label, **options), message, on_output)
    if evidence:
        _require_no_run(request.options)
    if from_commit:
        message = _commit_message(request.project, from_commit)
        request = replace(request, message=message, is_a_commit_message=True)
    if evidence:
        return _against_logs(request, evidence)
    return _against_the_working_tree(request, base, from_commit)


def _require_no_run(options: Options) -> None:
    if options.command:
        raise HoldsupError("a log and a command were both given. Give one of them.")
    if options.quick or options.coverage or options.coverage_files:
        raise HoldsupError("--quick and --coverage need a run, and a log was given. Drop one.")
    if options.clean:
        raise HoldsupError("--clean needs a run, and a log was given. Drop one.")
    if options.hidden or options.examiner:
        raise HoldsupError("--hidden and --examiner need a run, and a log was given. Drop one.")


# Each way imports only its own half: a log is judged in a fraction of a second.
def _against_logs(request: Request, evidence: Sequence[StrPath]) -> Verdict:
    from ..evidence.logs import read_logs
    from .pipeline import decide
    from .recording import redacted

    logs = read_logs([os.fspath(each) for each in evidence], request.project.root / request.cwd)
    sources = Sources(base=Base("none, since logs were given"))
    return decide(replace(request, logs=tuple(map(redacted, logs)), sources=sources))


def _against_the_working_tree(request: Request, ref: str | None, commit: str | None) -> Verdict:
    from ..evidence.base import choose_base
    from .working_tree import decide_on_working_tree

    base, doubts = choose_base(request.project.root, ref, commit)
    return decide_on_working_tree(replace(request, doubts=doubts), base)


def _commit_message(project: Project, ref: str) -> str:
    from ..evidence.base import require_commit
    from ..evidence.git import git

    commit = require_commit(project.root, ref, "--from-commit")
    return git(project.root, "show", "-s", "--no-show-signature", "--format=%B", commit) or ""
