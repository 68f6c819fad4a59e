"""Node itself. Plain JavaScript is measured with the counters that are built into V8."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import unquote

from ....core.records import Json
from ..protocol import Interpreter, Runner

if TYPE_CHECKING:
    from ...checks.context import RunContext
    from ...coverage import Meter
    from ...source import Source
    from ...workspaces import Workspace

_SUFFIXES = (".js", ".mjs", ".cjs")
_VARIABLE = "NODE_V8_COVERAGE"


class _V8Coverage(Interpreter):
    def start(self, context: RunContext, paths: Collection[str]) -> None:
        if _VARIABLE in os.environ or not any(path.endswith(_SUFFIXES) for path in paths):
            return
        # A runner that transforms the code measures it by itself.
        if not any(".js".endswith(runner.probe.measured_endings) for runner in context.runners):
            context.variables[_VARIABLE] = str(context.folder / "v8")

    def read(self, context: RunContext, workspace: Workspace, meter: Meter) -> None:
        readable: list[bool] = []
        for report in context.written("v8/*.json"):
            with suppress(ValueError, LookupError):
                for path, lines in _own_scripts(report, workspace, meter.change.new):
                    readable.append(lines is not None)
                    if lines:
                        meter.add((path, line, ran) for line, ran in lines.items())
        if readable and all(readable):
            meter.watched |= {(context.expansion.cwd, suffix) for suffix in _SUFFIXES}

    def leaves_code_out(self, source: Source) -> bool:
        return bool(re.search("[cC]overage(?:From|PathIgnore)", source.text("package.json")))


def _own_scripts(
    report: Json, workspace: Workspace, source: Source
) -> Iterator[tuple[str, dict[int, bool] | None]]:
    for script in report["result"]:
        name = unquote(script["url"].removeprefix("file://").partition("?")[0])
        path = workspace.relative(name)
        if path and path in source:
            code = source.snapshots.read(source.digest, path) or b""
            yield path, _lines_of(script, code.decode("utf-8-sig", "replace"))


def _lines_of(script: Json, code: str) -> dict[int, bool] | None:
    """Whether each line ran. None where V8 ran other code, such as a transformed copy."""
    ranges = [each for function in script["functions"] for each in function["ranges"]]
    # V8 counts UTF-16 units.
    lengths = [len(line.encode("utf-16-le", "replace")) // 2 + 1 for line in code.split("\n")]
    if max((each["endOffset"] for each in ranges), default=0) != sum(lengths) - 1:
        return None
    ran = bytearray(sum(lengths))
    # The longest first, so that an inner range overrules the one around it.
    for each in sorted(ranges, key=lambda each: each["startOffset"] - each["endOffset"]):
        start, end = each["startOffset"], each["endOffset"]
        ran[start:end] = (b"\1" if each["count"] > 0 else b"\0") * (end - start)
    lines: dict[int, bool] = {}
    offset = 0
    for number, (line, length) in enumerate(zip(code.split("\n"), lengths, strict=True), 1):
        if line.strip():
            lines[number] = bool(ran[offset + len(line) - len(line.lstrip())])
        offset += length
    return lines


class Node(Runner):
    name = "node"
    interpreter = _V8Coverage()


RUNNER = Node()
