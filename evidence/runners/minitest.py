"""Minitest, and Rails on top of it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...core.records import CheckKind
from ..logs.reader import LineReader, on
from ..logs.run import FAILED, PASSED, SKIPPED
from .protocol import Output, Runner, Setup
from .shared import ruby

if TYPE_CHECKING:
    from ..detection.package import Package


class MinitestReader(LineReader):
    runner = "minitest"

    def reset(self) -> None:
        self.timed = False

    @on(r"Run options: .*--seed \d")
    @on(r"Started with run options")
    def header(self) -> None:
        self.begin()
        self.open()

    @on(r"([\w:]++#.+) = [\d.]++ s = ([.FES])$")
    def test(self, id: str, mark: str) -> None:
        self.open().case(id, {".": PASSED, "S": SKIPPED}.get(mark, FAILED))

    @on(r"(\S[^#\n]*+#.+?)(?: \[.*\])?:$")
    def failure(self, id: str) -> None:
        if self.before().endswith(("Failure:", "Error:")):
            self.capture(id)

    @on(r" *+(?:\d+\) )?(?:Failure|Error|Skipped):$")
    def next_failure(self) -> None:
        """Ends the output of the failure above."""

    @on(r".{0,999}?Interrupted\. Exiting")
    def interrupted(self) -> None:
        self.open().stopped = "interrupted"

    @on(r"Finished (?:tests )?in [\d.]++s")
    def finished(self) -> None:
        self.timed = True

    @on(
        r"(\d+) (?:runs|tests), \d+ assertions, (\d+) failures, (\d+) errors, "
        r"(\d+) (?:skips|pendings)"
    )
    def summary(self, runs: str, failures: str, errors: str, skips: str) -> None:
        failed = int(failures) + int(errors)
        run = self.run
        if run.opened and (not self.timed or (run.failures and not failed)):
            self.keep_capturing()  # a test printed it
            return
        self.close().count(int(runs) - failed - int(skips), failed, int(skips))


class Minitest(Runner):
    name = "minitest"
    output = Output(
        MinitestReader, wrong_value=r"^ *Expected\b|^--- expected|but nothing was raised"
    )
    test_setup = Setup("Rakefile")
    ecosystem = ruby.ECOSYSTEM
    manifests = ruby.MANIFESTS

    def detect(self, package: Package) -> None:
        if package.has_check(CheckKind.TESTS) or not package.has_match(r"test/.*\.rb"):
            return
        if package.has("bin/rails"):
            package.add(CheckKind.TESTS, "rails test", "bin/rails test")
        elif package.has("Rakefile"):
            package.add(CheckKind.TESTS, "rake test", ruby.bundled(package, "rake test"))


RUNNER = Minitest()
