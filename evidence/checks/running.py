"""Run one check in a workspace, and read what it printed."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...core.records import CheckResult, Outcome, new_id
from ...core.text import decode, printable
from ..logs import LogParser
from ..provenance import OPENING_BYTES, tools_used
from ..source import Source
from ..workspaces import Workspace
from . import probes
from .check import Check
from .environment import project_environment
from .outcomes import conclude
from .scripts import Reach, kind_of, reach_of
from .trouble import excuse

_TAIL_BYTES = 16_000
_TAIL_LINES = 40
_RUFF_CHECK = re.compile(r"\bruff\s+check\b(?![^;&|]*--(?:no-)?fix)")


class Gauge:
    """Something that steers or measures a run, through files in the probes' folder."""

    def plant(self, folder: Path, reach: Reach, variables: dict[str, str]) -> None:
        """Called before the run."""

    def read(self, folder: Path, workspace: Workspace) -> None:
        """Called after it."""


@dataclass(frozen=True)
class Job:
    check: Check
    root: Path
    source: Source | None  # what the workspace holds
    timeout: float
    only: Collection[str] = ()  # run just these tests, where the runner allows
    thorough: bool = False  # go on past the first failure, where the runner allows
    gauges: Sequence[Gauge] = ()


def run_check(
    job: Job, workspace: Workspace, on_output: Callable[[bytes], None]
) -> list[CheckResult]:
    """One result for each kind of tool that the check ran; the first is of its main kind."""
    check = job.check
    reach = reach_of(check, job.source)
    probe_folder = workspace.scratch / new_id()
    variables = project_environment(job.root, check.cwd)
    variables |= probes.plant(probe_folder, reach, job.only, job.thorough)
    for gauge in job.gauges:
        gauge.plant(probe_folder, reach, variables)
    parser, tail = LogParser(job.root, workspace.folder), bytearray()

    opening = bytearray()

    def receive(chunk: bytes) -> None:
        opening.extend(chunk[: OPENING_BYTES - len(opening)])
        parser.feed(chunk)
        tail.extend(chunk)
        del tail[:-_TAIL_BYTES]
        on_output(chunk)

    command = _RUFF_CHECK.sub("ruff check --no-fix", probes.keeping_path(check.command))
    finished = workspace.run(
        ["sh", "-c", command], cwd=check.cwd, env=variables, timeout=job.timeout, on_output=receive
    )
    output = "\n".join(printable(decode(bytes(tail))).strip().split("\n")[-_TAIL_LINES:])
    probed = probes.harvest(probe_folder, [workspace.folder / check.cwd, job.root / check.cwd])
    for gauge in job.gauges:
        gauge.read(probe_folder, workspace)
    kind = kind_of(check, reach)
    results = conclude(kind, reach, parser.finish(), probed, finished, output)
    folder = job.root / check.cwd
    tools = tools_used(reach.commands, folder, variables, bytes(opening), workspace.isolation)
    return [
        replace(
            excuse(result, output, job.source, workspace.isolation),
            name=check.name if number == 0 else f"{check.name} ({result.runner or result.kind})",
            command=check.command,
            tools=tools,
            exit_code=finished.exit_code,
            seconds=round(finished.seconds, 3),
            output="" if result.outcome is Outcome.PASS else output,
        )
        for number, result in enumerate(results)
    ]
