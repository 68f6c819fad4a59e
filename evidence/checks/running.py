"""Run one check in a workspace, and read what it printed."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from ...core.records import CheckKind, CheckResult, Outcome, new_id
from ...core.redact import REACH, is_redacted, learn_secrets_of, redact
from ...core.text import decode, listing, printable
from ..languages.environments import environments
from ..logs import LogParser
from ..provenance import OPENING_BYTES, tools_used
from ..runners import all_runners
from ..source import Source
from ..workspaces import Finished, Workspace
from ..workspaces.processes import Declared
from .builds import Build, BuiltPackages
from .check import Check
from .context import Instrument, RunContext
from .environment import project_environment, variables_in_place
from .expansion import expand, kind_of
from .outcomes import Observed, conclude
from .probes import ProbeResults, names_of_probes, read_probes
from .report_files import ReportFiles
from .surroundings import blame_surroundings
from .toolchains import with_toolchains

_TAIL_CHARS = 16_000
_TAIL_LINES = 40
_MOST_EXPLAINED = 20  # failures


@dataclass(frozen=True)
class Job:
    check: Check
    root: Path
    source: Source | None  # what the workspace holds
    timeout: float
    only: Collection[str] = ()  # run just these tests, where the runner allows
    thorough: bool = False  # go on past the first failure, where the runner allows
    instruments: Sequence[Instrument] = ()
    # Those that earlier runs of the check turned out to need. A run adds to them.
    builds: list[Build] = field(default_factory=list[Build])


class _Capture:
    """Parses a command's output as it comes, and keeps both of its ends."""

    def __init__(
        self, parser: LogParser, files: ReportFiles, on_output: Callable[[bytes], None]
    ) -> None:
        self.parser = parser
        self.files = files
        self.opening = b""
        self._tail = bytearray()
        self._on_output = on_output

    def receive(self, chunk: bytes) -> None:
        self.opening += chunk[: OPENING_BYTES - len(self.opening)]
        self.parser.feed(chunk)
        self._tail.extend(chunk)
        del self._tail[: -(_TAIL_CHARS + REACH)]
        self._on_output(chunk)

    @property
    def ending(self) -> str:
        return redact(printable(decode(bytes(self._tail))), -_TAIL_CHARS).strip()


class _Attempt(NamedTuple):
    context: RunContext
    finished: Finished
    capture: _Capture
    probed: ProbeResults


def run_check(
    job: Job, workspace: Workspace, on_output: Callable[[bytes], None]
) -> list[CheckResult]:
    """One result for each kind of tool that the check ran; the first is of its main kind."""
    check = job.check
    learn_secrets_of(job.root)
    expansion = expand(check, job.source)
    is_in_a_copy = workspace.folder != job.root
    if not (job.source and is_in_a_copy and kind_of(check, expansion) is CheckKind.TESTS):
        return _results(job, workspace, _attempt(job, workspace, on_output))
    if job.builds and (doubt := _build(job, job.builds, workspace, on_output)):
        kind, command = CheckKind.TESTS, check.command
        return [CheckResult(check.name, kind, Outcome.AMBIGUOUS, detail=doubt, command=command)]
    built = BuiltPackages(job.source, job.root, workspace.folder, expansion.text)
    first = _attempt(job, workspace, on_output)
    due = [each for each in built.outdated() if each not in job.builds]
    if not due or first.finished.exit_code is None:
        return _results(job, workspace, first)
    if doubt := _build(job, due, workspace, on_output):
        finished = first.finished if built.is_guess else replace(first.finished, doubt=doubt)
        return _results(job, workspace, first._replace(finished=finished))
    job.builds.extend(due)
    main, *others = _results(job, workspace, _attempt(job, workspace, on_output))
    note = f"its build output was out of date, so it ran after {listing([*map(str, due)])}"
    was_green = first.finished.exit_code == 0
    return [replace(main, notes=(*main.notes, note), passed_unbuilt=was_green), *others]


def _build(
    job: Job, builds: Sequence[Build], workspace: Workspace, on_output: Callable[[bytes], None]
) -> str | None:
    """Says what went wrong, if one fails."""
    for build in builds:
        on_output(
            f"$ {build.command}  # the tests load the build output of {build.folder}\n".encode()
        )
        finished = workspace.run(
            ["sh", "-c", build.command],
            cwd=build.folder,
            env=project_environment(job.root, build.folder),
            timeout=job.timeout,
            on_output=on_output,
        )
        if finished.exit_code != 0:
            return f"it loads build output that is out of date, and {build} failed"
    return None


def _attempt(job: Job, workspace: Workspace, on_output: Callable[[bytes], None]) -> _Attempt:
    check = job.check
    context = _prepare(job, workspace)
    names = names_of_probes(context)
    finished, capture = _run(job, workspace, context, on_output)
    probed = read_probes(context, [workspace.folder / check.cwd, job.root / check.cwd])
    is_unexplained = finished.exit_code and not (finished.timed_out or probed.failures)
    if is_unexplained and any(name in capture.ending for name in names):
        on_output(b"# holdsup's probe may have caused this, so it runs again without\n")
        bare = replace(context, variables=project_environment(job.root, check.cwd))
        finished, capture = _run(job, workspace, bare, on_output)
        probed = ProbeResults()
    return _Attempt(context, finished, capture, probed)


def _results(job: Job, workspace: Workspace, attempt: _Attempt) -> list[CheckResult]:
    check, folder = job.check, job.root / job.check.cwd
    context, finished, capture, probed = attempt
    for instrument in job.instruments:
        instrument.after(context, workspace)

    expansion = context.expansion
    ending = capture.ending
    output = "\n".join(ending.split("\n")[-_TAIL_LINES:])
    reported = capture.files.results(capture.parser, finished.exit_code)
    observed = Observed(reported, probed, finished, ending)
    results = conclude(kind_of(check, expansion), expansion, observed)
    isolation = workspace.isolation
    declared = finished.declared
    # The programs on our own PATH are not those of a clean environment.
    commands = [] if declared and declared.tools else expansion.commands
    tools = tools_used(commands, folder, context.variables, capture.opening, isolation)
    if declared:
        tools = tuple({tool.name: tool for tool in (*tools, *declared.tools)}.values())
        results = [_as_declared(result, declared, output) for result in results]
    if finished.error is None:
        tools = with_toolchains(tools, context, workspace)
    return [
        replace(
            blame_surroundings(result, output, job.source, isolation),
            name=check.name if number == 0 else f"{check.name} ({result.runner or result.kind})",
            command=check.command,
            cwd=check.cwd,
            tools=tools,
            exit_code=finished.exit_code,
            seconds=round(finished.seconds, 3),
            output="" if result.outcome is Outcome.PASS else output,
        )
        for number, result in enumerate(results)
    ]


def _as_declared(result: CheckResult, declared: Declared, output: str) -> CheckResult:
    """Whether the lack of a package is the cause shows only once the live environment is tried."""
    result = replace(result, environment_digest=declared.digest)
    outputs = [each.output for each in result.failures[:_MOST_EXPLAINED]] + [output, result.detail]
    if result.outcome is not Outcome.PASS:
        causes = (cause(text) for cause in declared.causes for text in outputs)
        result = replace(result, undeclared=tuple(dict.fromkeys(filter(None, causes))))
    return replace(result, notes=(*result.notes, *declared.notes))


def _run(
    job: Job, workspace: Workspace, context: RunContext, on_output: Callable[[bytes], None]
) -> tuple[Finished, _Capture]:
    files = ReportFiles(context, kind_of(job.check, context.expansion))
    capture = _Capture(LogParser(job.root, workspace.folder), files, on_output)
    names = (name for each in environments() for name in each.import_variables)
    finished = workspace.run(
        files.arguments_for(_amended(job.check.command)),
        cwd=job.check.cwd,
        env=context.variables,
        timeout=job.timeout,
        on_output=capture.receive,
        left_unset=[name for name in names if not context.leaves_room_for(name)],
    )
    return finished, capture


def _prepare(job: Job, workspace: Workspace) -> RunContext:
    context = RunContext(
        folder=workspace.scratch / new_id(),
        expansion=expand(job.check, job.source),
        variables=project_environment(job.root, job.check.cwd),
        source=job.source,
        root=job.root,
        # No runner finds a test by a redacted id.
        only=() if any(map(is_redacted, job.only)) else job.only,
        thorough=job.thorough,
    )
    context.folder.mkdir()
    if job.source and workspace.folder == job.root:
        context.variables |= variables_in_place(job.root, job.source.paths, workspace.scratch)
    for instrument in job.instruments:
        instrument.before(context)
    for runner in context.runners:
        runner.probe.install(context)
    for runner in all_runners():
        runner.keep_from_watching(context)
    return context


def _amended(command: str) -> str:
    """Every runner is asked, since one may run behind a launcher that we do not know."""
    for runner in all_runners():
        command = runner.amend(command)
    return command
