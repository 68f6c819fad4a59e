"""The report that bats draws on a terminal. Into a pipe it writes TAP."""

import re

from ..logs.reader import LineReader, counts_in, on
from ..logs.run import PASSED, SKIPPED
from .protocol import Output, Runner


class BatsReader(LineReader):
    runner = "bats"

    @on(r"(\S+\.bats)$")
    def file(self, path: str) -> None:
        self.run.unit(path)

    @on(r" ([✓✗-]) (.+?)(?: \(skipped.*\)| \[\d+\])?$")
    def test(self, mark: str, name: str) -> None:
        if self.current and self.current.units:
            if mark == "✗":
                self.capture(name)
            else:
                self.open().case(name, PASSED if mark == "✓" else SKIPPED)

    @on(r"(\d+ tests?, \d+ failures?(?:, \d+ [a-z ]+?)*)(?: in \d+ seconds?)?$")
    def summary(self, text: str) -> None:
        counts = counts_in(re.sub(r"s\b", "", text))
        failed = counts.get("failure", 0) + counts.get("timed", 0)
        skipped, not_run = counts.get("skipped", 0), counts.get("not", 0)
        if self.current or failed:  # other tools write such a line too
            run = self.close()
            run.count(counts.get("test", 0) - failed - skipped - not_run, failed, skipped)
            run.stopped = "not every test ran" if not_run else ""


class Bats(Runner):
    name = "bats"
    output = Output(BatsReader)


RUNNER = Bats()
