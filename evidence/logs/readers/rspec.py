"""RSpec's progress and documentation formats."""

import re

from ..reader import LineReader, counts_in, on


class RSpec(LineReader):
    runner = "rspec"

    def reset(self) -> None:
        self.failing = False  # under "Failures:", not "Pending:"
        self.timed = False

    @on(r"(Failures|Pending):(?:$| \(Failures listed)")
    def section(self, name: str) -> None:
        _ = self.run
        self.failing = name == "Failures"

    @on(r"  \d+\) (.+)")
    def failure(self, name: str) -> None:
        if self.current and self.failing:
            self.capture(name)

    @on(r"An error occurred (?:while loading (\S+)\.$|in an? `(.+)` hook)")
    def error(self, path: str, hook: str) -> None:
        self.capture(path.removeprefix("./") or f"{hook} hook")

    @on(r".{0,999}?RSpec is shutting down")
    def shutting_down(self) -> None:
        self.open().stopped = "interrupted"

    @on(r"Finished in .* \(files took ")
    def finished(self) -> None:
        self.open()
        self.timed = True

    @on(r"(\d+ examples?, \d+ failures?(?:, \d+ [a-z ]+)*)$")
    def summary(self, text: str) -> None:
        if not (self.current and self.timed) and self.before().strip():
            # A test printed it, or it is the sum that parallel_tests adds.
            return self.keep_capturing()
        counts = counts_in(re.sub(r"s\b", "", text))
        failed, pending = counts.get("failure", 0), counts.get("pending", 0)
        run = self.close()
        run.count(counts.get("example", 0) - failed - pending, failed, pending)
        if counts.get("error"):
            run.red = "an error occurred outside the examples"
        return None

    @on(r"rspec '?(?:\./)?([^\s:\[]++)\S*+ # (.+)")
    def rerun_hint(self, path: str, name: str) -> None:
        if self.last and self.last.failed:
            self.last.fail(f"{path} > {name}", self.last.forgive(name))


READER = RSpec
