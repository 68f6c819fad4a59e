"""The Test Anything Protocol: node:test, bats, tape, Perl and many more."""

import re

from ....core.records import CaseOutcome
from ...logs.reader import LineReader, on
from ...logs.run import FAILED, PASSED, SKIPPED, Run
from ..protocol import Output, Runner, Setup

_DIRECTIVE = re.compile(r"(?:^| )# *(?:(skip|todo)|time=).*", re.IGNORECASE)
_TIMING = re.compile(r"(?: #)? in \d+(?:ms|sec)$| # timeout after \d+s$")


def _read_description(word: str, description: str) -> tuple[str, CaseOutcome]:
    """A point's name, without its directive and its timing, and its outcome."""
    outcome = PASSED if word == "ok" else FAILED
    directive = _DIRECTIVE.search(description)
    if directive:
        description = description[: directive.start()]
        if directive[1]:
            outcome = SKIPPED
    return _TIMING.sub("", description).replace("\\#", "#"), outcome


class TapReader(LineReader):
    runner = "tap"

    def reset(self) -> None:
        self.plan: int | None = None
        self.seen = 0  # points at the top level, which is what a plan counts
        self.parents: dict[int, str] = {}
        self.depth = 0  # of the previous point
        self.failed_below = False
        self.in_block = False
        self.footer: dict[str, int] = {}

    @on(r"TAP version \d+$")
    def version(self) -> None:
        self.begin()
        self.open()

    @on(r"1\.\.(\d+)(?: *#.*)?$")
    def planned(self, tests: str) -> None:
        if self.current and self.plan is not None:
            self.begin()
        run = self.open()
        self.plan = int(tests)
        run.add()
        self._settle(run)

    @on(r"( *+)# Subtest: (.+)")
    def subtest(self, indent: str, name: str) -> None:
        if self.current:
            self.parents = {at: n for at, n in self.parents.items() if at < len(indent)}
            self.parents[len(indent)] = name.replace("\\#", "#")

    @on(r"((?>    )*+)(ok|not ok)(?: (\d+)(?: -)?(?: (.*))?| - (.*))?$")
    def point(self, indent: str, word: str, number: str, name: str, unnumbered: str) -> None:
        if not number and not self._expects_a_point(unnumbered):
            self.keep_capturing()
            return
        if not self.current and number != "1" and word == "ok":
            return  # without its start, it may be anything
        if self.current and self.current.closed and number == "1" and not indent:
            self.begin()
        self._take_point(indent, word, number, name or unnumbered)

    def _expects_a_point(self, description: str) -> bool:
        if not self.current:
            return False
        return bool(description) or self.seen < (self.plan or 0)

    def _take_point(self, indent: str, word: str, number: str, description: str) -> None:
        run = self.open()
        depth = len(indent)
        name, outcome = _read_description(word, description)
        if description.endswith(" {") and "# time=" in description:
            self._open_block(run, indent, name, outcome)
        else:
            if self.in_block:
                self.depth = depth
            titles = [title for at, title in self.parents.items() if at < depth]
            self._record(run, " > ".join([*titles, name or f"test {number}"]), outcome, depth)
        if depth == 0:
            self.seen += 1
        self._settle(run)

    def _open_block(self, run: Run, indent: str, name: str, outcome: CaseOutcome) -> None:
        """Vitest and node-tap give a parent's result before those of its children."""
        self.subtest(indent, name)
        if outcome is FAILED and not run.red:
            run.red = f"{name} failed"
        if not indent:
            self.in_block = True

    @on(r"\}$")
    def block_ended(self) -> None:
        if self.current and self.in_block:
            self.in_block, self.depth = False, 0
            self._settle(self.run)

    def _record(self, run: Run, id: str, outcome: CaseOutcome, depth: int) -> None:
        is_parent = depth < self.depth
        self.depth = depth
        if is_parent and (outcome is not FAILED or self.failed_below):
            if depth == 0:
                self.failed_below = False
            return
        run.tally(outcome)
        if outcome is FAILED:
            self.failed_below = depth > 0
            self.capture(id)
        else:
            run.case(id, outcome)

    def _settle(self, run: Run) -> None:
        run.closed = self.plan is not None and self.seen >= self.plan and not self.in_block
        if self.plan is not None:
            wrong = self.seen != self.plan
            run.stopped = f"{self.seen:,} of {self.plan:,} planned tests ran" if wrong else ""

    @on(r" *+Bail out!(.*)")
    def bailed(self, reason: str) -> None:
        self.open().red = f"bailed out:{reason}".rstrip(":")

    @on(r"# Looks like your test (exited with \d+|died)")
    def died(self, how: str) -> None:
        if self.current:
            self.run.red = f"the test script {how}"

    @on(r"# (tests|suites|pass|fail|cancelled|skipped|todo) ++(\d+)$")
    def footer_count(self, word: str, number: str) -> None:
        if self.current or word == "tests":
            run = self.run
            self.footer[word] = int(number)
            if word == "suites":
                run.runner, run.closed = "node:test", False
            if word in ("fail", "cancelled") and int(number):
                run.red = "a test failed"

    @on(r"# duration_ms [\d.]++$")
    def node_footer(self) -> None:
        if self.current and "pass" in self.footer:
            from ..node_test import close_node_run

            close_node_run(self.close(), self.footer)


class Tap(Runner):
    name = "tap"
    output = Output(TapReader)
    test_setup = Setup(r"\.taprc", keys={"package.json": [("tap",)]})  # node-tap's


RUNNER = Tap()
