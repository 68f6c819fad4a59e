"""The console launcher of the JUnit Platform, and JUnit 4's text runner."""

import re

from ..logs.reader import LineReader, on
from ..logs.run import FAILED, PASSED, SKIPPED
from .protocol import Output, Runner

_MARKS = {"✔": PASSED, "[OK]": PASSED, "✘": FAILED, "[X]": FAILED}


class JUnitReader(LineReader):
    runner = "junit"

    def reset(self) -> None:
        self.titles: dict[int, str] = {}
        self.counts: dict[str, int] = {}

    @on(r"Thanks for using JUnit!")
    @on(r"JUnit version \d")
    def header(self) -> None:
        self.begin()
        self.open()

    @on(r"([│| ]*+)(?:[├└]─|[+']--) (.+?) (✔|✘|↷|■|\[(?:OK|X|S|A)\])(.*)")
    def node(self, indent: str, name: str, mark: str, message: str) -> None:
        run = self.open() if name.startswith("JUnit ") else self.current
        if run and indent:  # the top level is the engine
            self.titles = {at: title for at, title in self.titles.items() if at < len(indent)}
            parent = " > ".join(self.titles.values())
            if run.cases.get(parent) is PASSED:
                del run.cases[parent]
            self.titles[len(indent)] = name
            id = " > ".join(self.titles.values())
            run.case(id, _MARKS.get(mark, SKIPPED))
            if _MARKS.get(mark) is FAILED:
                run.fail(id, message.strip())

    @on(r"  JUnit \w++:(.+)")
    def failure(self, path: str) -> None:
        self.capture(path.replace(":", " > "))

    @on(r"\d+\) (\w\S*)\(([\w.$]+)\)$")
    def old_failure(self, name: str, owner: str) -> None:
        if self.current:
            self.capture(f"{owner}.{name}")

    @on(r"Test run finished after \d+ ms")
    def finished(self) -> None:
        self.open()

    @on(r"\[ *+(\d+) (tests \w++|containers failed) *+\]$")
    def count(self, number: str, what: str) -> None:
        run = self.run
        self.counts[what] = int(number)
        if what == "containers failed" and int(number):
            run.red = "a test class failed outside its tests"
        if what == "tests failed":
            skipped = self.counts.get("tests skipped", 0) + self.counts.get("tests aborted", 0)
            run.count(self.counts.get("tests successful", 0), int(number), skipped)
            self.close()

    @on(r"OK \((\d+) tests?\)()$")
    @on(r"Tests run: (\d+),  Failures: (\d+)$")
    def old_summary(self, ran: str, failed: str) -> None:
        if self.current or failed or re.search(r"\nTime: [\d.,]+\n", self.before()):
            self.close().count(int(ran) - int(failed or 0), int(failed or 0))


class JUnit(Runner):
    name = "junit"
    output = Output(JUnitReader, wrong_value="expected: ?<.*> but was")


RUNNER = JUnit()
