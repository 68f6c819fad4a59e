"""The user's own programs that judge a change. They are the base's, and run in a copy."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ...core.records import Finding, Severity, as_json
from ...core.redact import redact
from ...core.shell import simple_commands
from ...core.stored import load
from ...core.text import one_line
from ...evidence.change import Change
from ...evidence.checks.programs import FOLDER, Program, ProgramResult, python_command
from ...evidence.source import Source, inside
from ..config.model import Plugin
from ..config.values import matcher
from ..request import Request
from .catalogue import finding
from .rule import Context

CHANGE_SCHEMA = "holdsup.change/1"


@dataclass(frozen=True)
class _Reported:
    message: str
    severity: Severity = Severity.REVIEW
    path: str | None = None
    line: int | None = None


def find(context: Context) -> Iterator[Finding]:
    change = context.change
    if not change.files:
        return
    for name, plugin in context.policy.plugins.items():
        if plugin.paths and not any(map(matcher(plugin.paths), change.paths)):
            continue
        reported, problem = _read_answer(_run(name, plugin, context))
        for each in reported:
            yield _finding(name, each, change)
        if problem:
            yield finding(
                "plugin-failed",
                Severity.REVIEW,
                redact(f"The plug-in {name} gave no answer ({problem}); fix it."),
                subject=f"plug-in {name}",
                about=change.new.digest,
            )


def _run(name: str, plugin: Plugin, context: Context) -> ProgramResult:
    change, request = context.change, context.request
    host = Path(__file__).with_name("plugin_host.py")
    command = plugin.command or python_command(host.name, *str(plugin.function).rsplit(":", 1))
    program = Program(
        f'export HOLDSUP_CHANGE="${FOLDER}/change.json"\n{command}',
        request.time_limit(plugin.timeout),
        files={"change.json": _described(change, request), host.name: host.read_bytes()},
    )
    source = _with_own_files(plugin, command, change, request)
    assert context.runs is not None
    return context.runs.program(program, source, f"plug-in {name}")


def _read_answer(done: ProgramResult) -> tuple[list[_Reported], str | None]:
    """What it reported, and what kept it from giving a whole answer."""
    reported: list[_Reported] = []
    for line in done.output.split("\n"):
        if not line.startswith("{"):
            continue
        try:
            reported.append(load(_Reported, json.loads(line)))
        except ValueError:
            return reported, f"it printed {one_line(line, 80)}, which is no finding"
    found_something = any(each.severity is not Severity.NOTE for each in reported)
    if found_something and done.finished.exit_code == 1:  # as a linter would
        return reported, None
    return reported, done.problem


def _finding(name: str, reported: _Reported, change: Change) -> Finding:
    # Consent is stored under a hash of the subject, so this form is fixed.
    labelled = one_line(redact(f"{reported.message.rstrip('.')} (plug-in {name})."), 400)
    path = reported.path and one_line(redact(reported.path))
    return finding(
        "plugin",
        reported.severity,
        labelled,
        path,
        reported.line,
        subject=f"{labelled} {path}",
        about=change.new.text(reported.path) if reported.path else change.new.digest,
    )


def _described(change: Change, request: Request) -> bytes:
    files = [
        as_json(file) | {"added_lines": sorted(change.added_lines.get(file.path, ()))}
        for file in change.files
    ]
    diff = change.new.snapshots.diff(change.base.digest, change.new.digest)
    described = {"schema": CHANGE_SCHEMA, "message": request.all_said, "files": files, "diff": diff}
    return json.dumps(described).encode()


def _with_own_files(plugin: Plugin, command: str, change: Change, request: Request) -> Source:
    """The change, with the plug-in's script and files as the base has them."""
    snapshots = change.new.snapshots
    frozen = Source(snapshots, request.sources.frozen) if request.sources.frozen else change.base
    words = (word for each in simple_commands(command) for word in (*each.words, *each.reads))
    script = [path for word in words if (path := inside(".", word)) in frozen][:1]
    files = filter(matcher(plugin.files), frozen.paths | change.new.paths)
    return Source(snapshots, snapshots.overlay(change.new.digest, frozen.digest, [*script, *files]))
