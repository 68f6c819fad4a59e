"""JSON reports, alone in a file or in the midst of other output."""

import json
import re

from ....core.records import CheckKind
from ..blocks import Block
from ..limits import MAX_LINE_BYTES, Budget, LimitError
from ..run import Role, Run
from .json_formats import FORMATS

# A report is known by its first key.
_START = re.compile(r'\n(?:\[\s*+)?\{\s*+"(\w++)":')
_END = re.compile(r"\n[\]}]")
_SHORT = 200


class JsonReports:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._runs: list[Run] = []
        self._parts: list[str] = []
        self._size = 0
        self._key = ""  # of the report that is being gathered
        self._start = 0
        self._held = ""

    def read(self, block: Block) -> None:
        text, offset = self._held + block.whole, block.offset - len(self._held)
        at, self._held = 0, ""
        while at < len(text):
            if not self._key:
                start = _START.search(text, at)
                if not start:
                    opening = re.search(r"\n(?:\[\s*+)?\{?$", text[at:][-_SHORT:])
                    self._held = opening[0] if opening else ""  # its key is in the next block
                    return
                at = start.end()
                if start[1] not in FORMATS:
                    continue
                self._key, self._start, at = start[1], offset + start.start(), start.start() + 1
                if "\n" not in start[0][1:]:
                    end = text.find("\n", at)
                    end = len(text) if end < 0 else end
                    self._parse(text[at:end], offset + end)
                    at = end
                    continue
            closing = _END.search(text, at)
            end = closing.end() if closing else len(text)
            self._parts.append(text[at:end])
            self._size += end - at
            if self._size > MAX_LINE_BYTES:
                raise LimitError(f"has a JSON report of over {MAX_LINE_BYTES >> 20} MiB")
            if closing:
                self._parse("".join(self._parts), offset + end)
            at = end

    def _parse(self, text: str, end: int) -> None:
        proof, runner, fill = FORMATS[self._key]
        self._key, self._parts, self._size = "", [], 0
        if not re.search(proof, text):
            return
        self._budget.spend_run()
        run = Run(runner, CheckKind.TESTS, Role.REPORT, self._start, self._budget)
        run.opened, run.end = True, end
        try:
            fill(run, json.JSONDecoder(strict=False).raw_decode(text)[0])
            run.closed = True
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError):
            run.stopped = "the JSON report is cut off or not in the form that is known"
        self._runs.append(run)

    def finish(self) -> list[Run]:
        if self._key:
            self._parse("".join(self._parts), self._start)
        return self._runs


READER = JsonReports
