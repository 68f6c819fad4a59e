"""The user's own programs that judge a change. They are the base's, and run in a copy."""

import json
import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ...core.records import Finding, Severity, as_json
from ...core.redact import redact
from ...core.stored import load
from ...core.text import one_line
from ...evidence.change import Change
from ...evidence.checks.programs import FOLDER, Program, python_command
from ...evidence.source import Source, inside
from ..config.model import Plugin
from ..config.values import matcher
from ..request import Request
from .catalogue import finding
from .rule import Context

if TYPE_CHECKING:
    from ..gathering.runs import Runs

CHANGE_SCHEMA = "holdsup.change/1"


@dataclass(frozen=True)
class _Reported:
    message: str
    severity: Severity = Severity.REVIEW
    path: str | None = None
    line: int | None = None


def find(context: Context) -> Iterator[Finding]:
    change, runs = context.change, context.runs
    assert runs is not None
    if not change.files:
        return
    for name, plugin in context.policy.plugins.items():
        if not plugin.paths or any(map(matcher(plugin.paths), change.paths)):
            yield from _findings(name, plugin, change, runs)


def _findings(name: str, plugin: Plugin, change: Change, runs: "Runs") -> Iterator[Finding]:
    request = runs.request
    host = Path(__file__).with_name("plugin_host.py")
    command = plugin.command or python_command(host.name, *str(plugin.function).rsplit(":", 1))
    program = Program(
        f'export HOLDSUP_CHANGE="${FOLDER}/change.json"\n{command}',
        request.time_limit(plugin.timeout),
        files={"change.json": _described(change, request), host.name: host.read_bytes()},
    )
    done = runs.program(
        program, _with_own_files(plugin, command, change, request), f"plug-in {name}"
    )
    trouble = done.problem
    reported: list[_Reported] = []
    for line in (line for line in done.output.split("\n") if line.startswith("{")):
        try:
            reported.append(load(_Reported, json.loads(line)))
        except ValueError:
            trouble = f"it printed {one_line(line, 80)}, which is no finding"
            break
    else:
        # Like a linter, it may exit 1 to say that it found something.
        if done.finished.exit_code == 1 and any(r.severity is not Severity.NOTE for r in reported):
            trouble = None
    for each in reported:
        message = one_line(redact(f"{each.message.rstrip('.')} (plug-in {name})."), 400)
        path = each.path and one_line(redact(each.path))
        about = change.new.text(each.path) if each.path else change.new.digest
        subject = f"{message} {path}"
        yield finding(
            "plugin", each.severity, message, path, each.line, subject=subject, about=about
        )
    if trouble:
        message = redact(f"The plug-in {name} gave no answer ({trouble}); mend it.")
        subject, about = f"plug-in {name}", change.new.digest
        yield finding("plugin-failed", Severity.REVIEW, message, subject=subject, about=about)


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
    words = command.split()
    with suppress(ValueError):
        words = shlex.split(command)
    script = [path for word in words if (path := inside(".", word)) in frozen][:1]
    files = filter(matcher(plugin.files), frozen.paths | change.new.paths)
    return Source(snapshots, snapshots.overlay(change.new.digest, frozen.digest, [*script, *files]))
