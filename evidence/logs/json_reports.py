"""Find JSON reports, alone in a file or in the midst of other output, for their runners to read."""

import json
import re

from ..runners import runner_named
from ..runners.protocol import JsonReport
from ..runners.registry import REGISTRY
from .blocks import Block
from .limits import MAX_LINE_BYTES, Budget, LimitError
from .run import Role, Run

# A report is known by its first key.
_START = re.compile(r'\n(?:\[\s*+)?\{\s*+"(\w++)":')
_END = re.compile(r"\n[\]}]")
_KEYS = {key for entry in REGISTRY.values() for key in entry.report_keys}
_LONGEST_OPENING = 200
_OTHER_FORM = (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError)


class JsonReports:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._runs: list[Run] = []
        self._parts: list[str] = []
        self._size = 0
        self._key = ""  # of the report that is being gathered
        self._start = 0
        self._held = ""  # an opening bracket whose key is in the next block

    def read(self, block: Block) -> None:
        text = self._held + block.whole
        offset = block.offset - len(self._held)
        self._held = ""
        at = 0
        while at < len(text):
            step = self._gather if self._key else self._find_start
            at = step(text, at, offset)

    def _find_start(self, text: str, at: int, offset: int) -> int:
        """Begin the next report, and return where to go on."""
        start = _START.search(text, at)
        if not start:
            opening = re.search(r"\n(?:\[\s*+)?\{?$", text[at:][-_LONGEST_OPENING:])
            self._held = opening[0] if opening else ""
            return len(text)
        if start[1] not in _KEYS:
            return start.end()
        self._key = start[1]
        self._start = offset + start.start()
        at = start.start() + 1
        if "\n" in text[at : start.end()]:
            return at
        end = text.find("\n", at)  # it is all on one line
        if end < 0:
            end = len(text)
        self._parse(text[at:end], offset + end)
        return end

    def _gather(self, text: str, at: int, offset: int) -> int:
        """Take more of an indented report, and return where to go on."""
        closing = _END.search(text, at)
        end = closing.end() if closing else len(text)
        self._parts.append(text[at:end])
        self._size += end - at
        if self._size > MAX_LINE_BYTES:
            raise LimitError(f"has a JSON report of over {MAX_LINE_BYTES >> 20} MiB")
        if closing:
            self._parse("".join(self._parts), offset + end)
        return end

    def _parse(self, text: str, end: int) -> None:
        owner = _owner(self._key, text)
        self._key = ""
        self._parts = []
        self._size = 0
        if owner is None:
            return
        runner, report = owner
        self._budget.spend_run()
        run = Run(runner, report.kind, Role.REPORT, self._start, self._budget)
        run.opened = True
        run.end = end
        try:
            report.read(run, json.JSONDecoder(strict=False).raw_decode(text)[0])
            run.closed = True
        except _OTHER_FORM:
            run.stopped = "the JSON report is cut off or not in the form that is known"
        self._runs.append(run)

    def finish(self) -> list[Run]:
        if self._key:
            self._parse("".join(self._parts), self._start)
        return self._runs


def _owner(first_key: str, text: str) -> tuple[str, JsonReport] | None:
    for name, entry in REGISTRY.items():
        if first_key in entry.report_keys:
            report = runner_named(name).output.report
            if report and re.search(report.proof, text):
                return name, report
    return None
