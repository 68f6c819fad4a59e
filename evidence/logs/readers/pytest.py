"""pytest, at any verbosity, with xdist, reruns, subtests and sugar."""

import re

from ....core.text import counted
from ..limits import MAX_FAILURES, Budget
from ..reader import LineReader, counts_in, on
from ..run import FAILED, PASSED, SKIPPED, Run

_OUTCOMES = {
    **{"PASSED": PASSED, "XPASS": PASSED, "FAILED": FAILED, "ERROR": FAILED},
    **{"SKIPPED": SKIPPED, "XFAIL": SKIPPED},
}
_WORD = "(PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)"
_ID = r"[^\s:]++::[^\s\[]++(?:\[.*\])?"
_COUNTS = r"(no tests ran|\d+ [a-z ]+?(?:, \d+ [a-z ]+?)*) in [\d.]++(?:s| seconds)(?: \(.*\))?"
_PERCENT = r" +\[ *(?:\d+%|\d+ ?/ ?\d+)\]$"
_KNOWN = {"passed", "failed", "error", "errors", "skipped", "deselected", "xfailed", "xpassed"}


class Pytest(LineReader):
    runner = "pytest"

    def __init__(self, budget: Budget) -> None:
        super().__init__(budget)
        self.outer: list[tuple[Run, bool, int | None, str, set[str]]] = []

    def reset(self) -> None:
        self.headed = False
        self.selected: int | None = None
        self.section = ""
        self.titles: set[str] = set()  # of failures, until the short summary gives their ids

    @on(r"=+ test session starts =+$")
    @on(r"Test session starts \(")
    def header(self) -> None:
        if self.current and self.current.opened:  # a test runs pytest, or the last run died
            self.outer.append((self.current, self.headed, self.selected, self.section, self.titles))
        self.begin()
        self.open()
        self.headed = True

    @on(r"platform (\S+ -- Python [\d.]+)")
    @on(r"rootdir: ([^,\n]+)")
    def environment(self, fact: str) -> None:
        if self.current and not self.section:
            self.run.place += fact + " "

    @on(r"(?:collecting \.\.\. )?collected (\d+) items?(.*)")
    @on(r"\d+ workers? \[(\d+) items?\]()")
    @on(r"gw0 \[(\d+)\]()")
    def collected(self, items: str, rest: str) -> None:
        if self.current and not self.section and self.selected is None:
            counts = counts_in(rest)
            self.selected = int(items) - counts.get("deselected", 0)

    @on(r"run-last-failure: rerun previous (\d+)")
    @on(r"stepwise: skipping (\d+)")
    def narrowed(self, _: str) -> None:
        self.selected = None

    @on(rf"({_ID})(?: <- \S+)? (PASSED|SKIPPED|XFAIL|XPASS)\b", chatty=True)
    @on(rf"({_ID})(?: <- \S+)? (FAILED|ERROR)\b")
    def verbose(self, id: str, word: str) -> None:
        if self.current and self.section:
            return self.keep_capturing()
        return self.open().case(id, _OUTCOMES[word])

    @on(rf"\[gw\d+\](?: \[[ \d%/]++\])? (PASSED|SKIPPED|XFAIL|XPASS) ({_ID})", chatty=True)
    @on(rf"\[gw\d+\](?: \[[ \d%/]++\])? (FAILED|ERROR) ({_ID})")
    def worker(self, word: str, id: str) -> None:
        self.verbose(id, word)

    @on(rf"(\S+\.\w++) ([.FEsxXRu,-]++)(?:{_PERCENT}|$)")
    @on(rf"()([.FEsxXRu,-]++){_PERCENT}")
    def progress(self, path: str, marks: str) -> None:
        if self.current and self.section:
            return self.keep_capturing()
        if path and not (self.current and self.headed) and not self.line().endswith("]"):
            return None
        run = self.open()
        if path:
            run.unit(path)
        if "F" in marks or "E" in marks:
            run.red = "a test failed"
        return None

    @on(r"=+ (FAILURES|ERRORS|PASSES|XPASSES|XFAILURES|short test summary info) =+$")
    @on(r"=+ (warnings summary|slowest|tests coverage|rerun test summary).* =+$")
    def banner(self, section: str) -> None:
        run = self.open()
        self.section = section
        if section in ("FAILURES", "ERRORS"):
            run.red = "a test failed"

    @on(r"_+ (?!_ )(?:ERROR (?:collecting|at \w+ of) )?(.+) _+$")
    def title(self, title: str) -> None:
        if self.current and self.section in ("FAILURES", "ERRORS"):
            if len(self.titles) < MAX_FAILURES:
                self.titles.add(title)
            self.capture(title)

    @on(rf"{_WORD} ({_ID}|[^\s:\[]++)(?: - (.*))?$")
    @on(rf"{_WORD} ([^\s:]++::[^\s\[]++\[.*?\]) - (.*)")
    @on(rf"SUB(FAILED)[\[(].*?[\])] ({_ID})(?: - (.*))?$")
    def short_summary(self, word: str, id: str, reason: str) -> None:
        if "::" not in id and not (self.current and self.section.startswith("short")):
            return self.keep_capturing()
        if reason and "] - " in id:
            id = id[: id.index("] - ") + 1]
        run = self.open()
        if _OUTCOMES[word] is not FAILED:
            return run.case(id, _OUTCOMES[word])
        output = self._claim_output(run, id)
        return run.fail(id, output or ("" if run.failures.get(id) else reason))

    def _claim_output(self, run: Run, id: str) -> str:
        """Move to a test's id what was filed under its title, `Class.name[param]`."""
        path, bracket, parameters = id.partition("[")
        title = ".".join(path.split("::")[1:]) + bracket + parameters
        titles = {title, f"[doctest] {title}"} & self.titles
        if not titles or "SUB" in self.line()[:3]:
            titles = {t for t in self.titles if t.startswith((f"{title} [", f"{title} ("))}
        self.titles -= titles
        return "".join(run.forgive(title) for title in sorted(titles))

    @on(r"!+ (.+) !+$")
    def interrupted(self, reason: str) -> None:
        if self.current or "Interrupt" in reason or "Exit" in reason:
            self.open().stopped = "interrupted" if "Keyboard" in reason else reason

    @on(r"(ImportError while loading conftest) '(.+)'")
    def conftest(self, what: str, path: str) -> None:
        self.capture(path)
        self.close().red = what

    @on(r"INTERNALERROR> Traceback")
    def crashed(self) -> None:
        self.open().red = "pytest itself crashed"

    @on(r"Fatal Python error: (.+)")
    @on(r"\++ (Timeout) \++$")
    def died(self, how: str) -> None:
        if self.current and not self.section:
            self.run.red = f"the run died: {how}"

    @on(r"ERROR: ((?:file or directory )?not found: .+|usage: (?:pytest|__main__|python -m pyt).*)")
    def misused(self, problem: str) -> None:
        run = self.last if self.last and not self.last.passed else self.close()
        run.missing = "pytest was given bad arguments" if "usage" in problem else problem

    @on(rf"=+ {_COUNTS} =+$")
    def summary(self, text: str) -> None:
        previous = self.last
        if not (self.current and self.headed) and previous and self._printed_by_test(previous):
            self.runs.remove(previous)
            self.run.opened, self.run.start = True, previous.start
        self._summarise(text)

    def _printed_by_test(self, run: Run) -> bool:
        """A headed run has one summary with bars, so a green one before this was not it."""
        return run.closed and bool(run.place) and not run.broken

    @on(rf"{_COUNTS}$")
    def quiet_summary(self, text: str) -> None:
        if self.current and self.headed:  # of a run that a test started
            if re.search("failed|error", text) and "FAILURES" in self.before():
                self.run.forgive_all()
                self.section = "PASSES" if self.section else ""
            return self.keep_capturing()
        if text == "no tests ran" or _KNOWN & counts_in(text).keys() or "warning" in text:
            if self.before().rstrip("\n").rpartition("\n")[2].strip(".sxX") == "":
                self.run.opened |= bool(self.before().strip()) and self.before()[-1] != "\n"
            self._summarise(text)
        return None

    @on(r"Results \([\d.]+s.*\):$")
    def sugar_summary(self) -> None:
        self.close().count(0)

    @on(r" {3,}(\d+) (passed|failed|error|skipped|xfailed|xpassed)s?$")
    def sugar_count(self, number: str, word: str) -> None:
        if self.last and self.last.closed and "\nResults (" in self.before()[-2000:]:
            self.last.add(*_figures({word: int(number)}))

    def _summarise(self, text: str) -> None:
        counts = counts_in(text)
        passed, failed, skipped = _figures(counts)
        run = self.run
        if not failed:
            if run.red and (self.section or not self.headed) and not run.stopped:
                return self.keep_capturing()  # green after failures: a test printed it
            if not self._adds_up(passed, skipped) and not run.stopped:
                run.count(passed, failed, skipped)
                return None
            if run.red == "a test failed" or not run.red:
                run.forgive_all()
        elif self.section.startswith("short") and len(run.failures) > len(self.titles):
            for title in self.titles:  # of runs inside captured output
                if "/" not in title and not title.endswith(".py"):
                    run.forgive(title)
        for id in [id for id in run.failures if "::" in id and self.titles]:
            run.fail(id, self._claim_output(run, id))
        run.count(passed, failed, skipped)
        if not failed and counts.get("rerun"):
            run.notes.append(f"green only after {counted(counts['rerun'], 'rerun')}")
        if counts.get("deselected"):
            run.notes.append(f"{counted(counts['deselected'], 'test')} deselected")
        self.close()
        if self.outer:
            self.current, self.headed, self.selected, self.section, self.titles = self.outer.pop()
        return None

    def _adds_up(self, passed: int, skipped: int) -> bool:
        """Whether a green summary accounts for the tests that were collected."""
        if self.selected is None or (passed, skipped) == (0, 0):
            return True
        each_worker_ran_all = self.selected > 0 and passed % self.selected == 0
        return passed + skipped >= self.selected and (
            passed <= self.selected or each_worker_ran_all
        )

    def finish(self) -> list[Run]:
        for run in self.runs:
            if not run.closed and run.passed is not None:
                run.stopped = "its summary does not account for the tests that were collected"
            elif not run.closed and not run.place:
                run.stopped = (
                    run.stopped or "no summary: the log is cut off, or pytest ran with -qq"
                )
        return super().finish()


def _figures(counts: dict[str, int]) -> tuple[int, int, int]:
    def total(*words: str) -> int:
        return sum(counts.get(word, 0) for word in words)

    return (
        total("passed", "xpassed"),
        total("failed", "error", "errors", "subtests failed"),
        total("skipped", "xfailed"),
    )


READER = Pytest
