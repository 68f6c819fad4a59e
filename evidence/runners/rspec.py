"""RSpec's progress and documentation formats."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...core.records import CheckKind, Json
from ..logs.reader import LineReader, counts_in, on
from ..logs.run import FAILED, PASSED, SKIPPED, Run
from .protocol import JsonReport, Output, Runner, Setup
from .shared import ruby

if TYPE_CHECKING:
    from ..detection.package import Package


class RSpecReader(LineReader):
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
            self.keep_capturing()
            return
        counts = counts_in(re.sub(r"s\b", "", text))
        failed, pending = counts.get("failure", 0), counts.get("pending", 0)
        run = self.close()
        run.count(counts.get("example", 0) - failed - pending, failed, pending)
        if counts.get("error"):
            run.red = "an error occurred outside the examples"

    @on(r"rspec '?(?:\./)?([^\s:\[]++)\S*+ # (.+)")
    def rerun_hint(self, path: str, name: str) -> None:
        if self.last and self.last.failed:
            self.last.fail(f"{path} > {name}", self.last.drop_failure(name))


def _read_report(run: Run, data: Json) -> None:
    outcomes = {"passed": PASSED, "failed": FAILED, "pending": SKIPPED}
    run.count(0)
    for example in data["examples"]:
        id = f"{example['file_path'].removeprefix('./')} > {example['full_description']}"
        output = str(example.get("exception", {}).get("message", ""))
        run.record(id, outcomes[example["status"]], output)
    if data["summary"].get("errors_outside_of_examples_count"):
        run.fail("outside the examples", "\n".join(data.get("messages", ())))


class RSpec(Runner):
    name = "rspec"
    output = Output(
        RSpecReader,
        report=JsonReport(_read_report, proof=r'"examples": ?\[\s*(?:\]|\{\s*"id")'),
        wrong_value=r"^ +expected\b.*(?:\n +got:| to | but nothing was raised)",
    )
    test_setup = Setup(r"\.rspec")
    ecosystem = ruby.ECOSYSTEM
    manifests = ruby.MANIFESTS

    def command_for_label(self, package: Package, label: str, usual: Sequence[str]) -> str | None:
        name = re.escape(label)
        helpers = ("spec/spec_helper.rb", "spec/rails_helper.rb")
        settings = "\n".join([package.text(".rspec", *helpers), *usual])
        if not re.search(rf"(?:~@?|filter_run_excluding[ (]+:?){name}\b", settings):
            return None
        return f"{ruby.bundled(package, 'rspec')} --tag {shlex.quote(label)}"

    def detect(self, package: Package) -> None:
        if package.has_match(r".*_spec\.rb"):
            package.add(CheckKind.TESTS, "rspec", ruby.bundled(package, "rspec"))


RUNNER = RSpec()
