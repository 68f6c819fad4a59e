"""cargo test and libtest. Each test binary is one run."""

import re

from ..limits import Budget
from ..reader import LineReader, on
from ..run import FAILED, PASSED, SKIPPED

_OUTCOMES = {"ok": PASSED, "FAILED": FAILED, "failed": FAILED, "ignored": SKIPPED}


class Cargo(LineReader):
    runner = "cargo"

    def __init__(self, budget: Budget) -> None:
        super().__init__(budget)
        self.binary = ""

    def reset(self) -> None:
        self.planned: int | None = None
        self.reporting = False

    def _id(self, name: str) -> str:
        name = re.sub(r" ?\(line \d+\)| - (?:should panic|compile(?: fail)?)$", "", name)
        return f"{self.binary}::{name}" if self.binary else name

    @on(
        r" +Running (?:(?:unittests )?\S+ \()?\S*?deps[/\\]"
        r"([\w.-]+?)(-[0-9a-f]{16})(?:\.exe)?(?:\)?$|`| )"
    )
    @on(r" +Doc-tests (\S+)()$")
    def next_binary(self, name: str, digest: str) -> None:
        if self.current and self.planned is None:
            self.close()  # a binary with a harness of its own; cargo would have said if it failed
        self.begin()
        self.open().unit(name + digest)
        self.binary = name

    @on(r"Success$")
    def criterion_ended(self) -> None:
        if self.current and self.planned is None:
            self.close()

    @on(r"running (\d+) tests?$")
    @on(r'\{ "type": "suite", "event": "started", "test_count": (\d+)')
    def running(self, tests: str) -> None:
        if self.current and self.planned is not None:
            return self.keep_capturing()
        self.open()
        self.planned = int(tests)
        return None

    @on(r"test (.+?) \.\.\. (ok|ignored)\b", chatty=True)
    @on(r"test (.+?) \.\.\. (FAILED)")
    @on(r"(\S+) --- (FAILED)$", needs=("--- FAILED",))
    @on(r'\{ "type": "test", "name": "([^"\n]+)", "event": "(ok|failed|ignored)"')
    def test(self, name: str, word: str) -> None:
        if self.current and self.reporting:
            return self.keep_capturing()
        return self.open().case(self._id(name), _OUTCOMES[word])

    @on(r"(failures|successes):$")
    def report(self, section: str) -> None:
        if self.current and self.planned is not None:
            self.reporting = True
            if section == "failures":
                self.run.red = "a test failed"

    @on(r"---- (.+) stdout ----$")
    def output(self, name: str) -> None:
        if self.current and self.current.red:
            self.capture(self._id(name))

    @on(r"test result: (ok|FAILED)\. (\d+) passed; (\d+) failed; (\d+) ignored; (\d+) measured")
    @on(
        r'\{ "type": "suite", "event": "(ok|failed)", "passed": (\d+), "failed": (\d+), '
        r'"ignored": (\d+), "measured": (\d+)'
    )
    def result(self, word: str, *numbers: str) -> None:
        passed, failed, ignored, measured = map(int, numbers)
        run = self.run
        adds_up = self.planned in (None, passed + failed + ignored + measured)
        early = bool(run.cases and self.above()) and len(run.cases) < (self.planned or 0)
        if early or not adds_up or (word == "ok" and run.broken):
            return self.keep_capturing()  # a test printed it
        run.count(passed, failed, ignored)
        if word != "ok":
            run.red = "a test failed"
        self.close()
        return None

    @on(r"error: could not compile `([^`\n]+)`")
    def not_compiled(self, crate: str) -> None:
        if self.current and self.planned is not None:
            return self.keep_capturing()
        above = self.before()
        first = re.search(r"\nerror(?:\[E\d+\])?: (?!could not)", above)
        run = self.close()
        run.fail(crate, above[first.start() :] if first else self.line())
        run.red = f"{crate} did not compile"
        return None

    @on(r"error: (?:doc)?test failed")
    def failed(self) -> None:
        if self.current or not (self.last and self.last.broken):
            run = self.close()
            if not run.failures:
                run.fail(self.binary or "cargo test", self.before()[-1000:])
            run.red = "a test binary failed outside a test, or was killed"


READER = Cargo
