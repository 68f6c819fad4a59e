"""Mocha's json-stream reporter: one event a line."""

import json
from contextlib import suppress

from ....core.tables import as_table
from ..reader import LineReader, on
from ..run import PASSED


class MochaStream(LineReader):
    runner = "mocha"

    @on(r'\["start",\{"total":\d+\}\]$')
    def started(self) -> None:
        self.begin()
        self.open()

    @on(r'\["(pass|fail)",(\{"title":.*)\]$')
    def test(self, result: str, event: str) -> None:
        with suppress(ValueError, RecursionError):
            test = as_table(json.loads(event))
            if result == "pass":
                self.open().case(str(test.get("fullTitle")), PASSED)
            else:
                self.open().fail(str(test.get("fullTitle")), str(test.get("stack") or ""))

    @on(r'\["end",\{"suites":\d+,"tests":\d+,"passes":(\d+),"pending":(\d+),"failures":(\d+),')
    def ended(self, passed: str, pending: str, failed: str) -> None:
        self.close().count(int(passed), int(failed), int(pending))


READER = MochaStream
