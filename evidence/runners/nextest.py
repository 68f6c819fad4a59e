"""cargo nextest."""

from ..logs.reader import LineReader, counts_in, on
from ..logs.run import PASSED, SKIPPED
from .protocol import Output, Runner, Setup

_TEST = r" \[[^\]\n]*+\] (?:\([^)\n]*+\) )?(\S++) (\S++)$"


class NextestReader(LineReader):
    runner = "nextest"

    @on(r" +Starting \d+ tests? across \d+ binar")
    def header(self) -> None:
        self.begin()
        self.open()

    @on(rf" ++(?:TRY \d+ )?(PASS|LEAK|SKIP){_TEST}", chatty=True)
    def passed(self, word: str, binary: str, name: str) -> None:
        if self.current:
            self.run.drop_failure(f"{binary}::{name}")
            self.run.case(f"{binary}::{name}", SKIPPED if word == "SKIP" else PASSED)

    @on(rf" ++(?:TRY \d+ )?(?:FAIL|SIG[A-Z]++|ABORT|TIMEOUT|XFAIL|LEAK-FAIL){_TEST}")
    def failed(self, binary: str, name: str) -> None:
        id = f"{binary}::{name}"
        if self.current or not self.last:
            self.open().drop_failure(id)
            self.capture(id)
        elif self.last.failed:  # listed again under the summary
            self.last.fail(id)

    @on(r"[─-]{12}$")
    def rule(self) -> None:
        """Ends the output of the failure above."""

    @on(r" +Summary \[[^\]\n]*+\] (\d+)(/\d+)? tests? run: (.*)")
    def summary(self, ran: str, of: str, text: str) -> None:
        counts = counts_in(text)
        run = self.close()
        run.count(
            counts.get("passed", 0), int(ran) - counts.get("passed", 0), counts.get("skipped", 0)
        )
        run.retried(counts.get("flaky", 0))
        if not run.failed:
            run.drop_failures()
        if of:
            run.stopped = f"{ran}{of} tests ran"


class Nextest(Runner):
    name = "nextest"
    output = Output(NextestReader, ids_have_places=True, wrong_value="assertion.* failed")
    test_setup = Setup(r"nextest\.toml")


RUNNER = Nextest()
