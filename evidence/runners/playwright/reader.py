"""The output of Playwright's list, line, dot and github reporters."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ....core.case_ids import CaseId
from ...logs.limits import MAX_FAILURES, Budget
from ...logs.reader import LineReader, on
from ...logs.run import PASSED, SKIPPED, Run
from .common import ARROW, ARROWS, UNFINISHED, excuse_missing_browser, id_of

if TYPE_CHECKING:
    pass

_PASS_MARKS = ("✓", "ok", "Γ£ô", "Ô£ô")
_MARK = "|".join((*_PASS_MARKS, "✘", "x", "Γ£ÿ", "Ô£ÿ"))
_RULE = r"(?: (?>[─=]|[ΓÔ]öÇ)++)?"  # fills the rest of a line
_TEST = rf"(?:(\[.+?\]){ARROW})?(\S.*?):\d+:\d+{ARROW}(.+?)"  # its project, file and titles
_RETRY = r"(?: \(retry #\d+\))?"
_TIME = r" \([\d.]++(?:ms|[smhd])\)"
_NEXT_ON_A_TERMINAL = r"(?: {5}\d+ .*)?"  # there, the cursor is moved in place of a line break


def _untagged_parts(id: str) -> tuple[str, ...]:
    """Tags follow the test's title in some lines, and the title of its step in others."""
    return tuple(re.sub(r"(?> @\S++)++$", "", part) for part in CaseId(id).parts)


class _Summary:
    """What the end of a run says. It has no closing line: it is whole once its counts add up."""

    def __init__(self, run: Run, planned: int | None) -> None:
        self.run = run
        self.planned = planned  # None where the log starts after the run did
        self.is_seen_from_start = False
        self.counts: dict[str, int] = {}
        self.listed: dict[str, str] = {}  # the ids under the counts, each with its count's word

    def restart(self) -> None:
        """Whatever came before, a test printed it."""
        self.is_seen_from_start = True
        self.counts.clear()
        self.listed.clear()

    def count(self, word: str, number: int) -> None:
        counts = self.counts
        counts[word] = number
        passed = counts.get("passed", 0) + counts.get("flaky", 0)
        self.run.count(passed, counts.get("failed", 0), counts.get("skipped", 0))
        if self.planned is None:
            self.run.closed = word == "passed" and self.is_seen_from_start
        else:
            self.run.closed = sum(counts.values()) == self.planned

    def list_test(self, id: str) -> None:
        if self.counts and len(self.listed) < MAX_FAILURES:
            self.listed[id] = next(reversed(self.counts))

    def settle(self) -> None:
        """Only the summary tells a failure from a flaky or an interrupted test."""
        run = self.run
        if not self.counts:
            return
        outputs = self._take_outputs()
        for id, word in self.listed.items():
            if word == "failed":
                run.fail(id, outputs.get(_untagged_parts(id), ""))
            elif word == "flaky":
                run.case(id, PASSED)
            else:
                run.cases.pop(id, None)
        run.retried(self.counts.get("flaky", 0))
        if "interrupted" in self.counts or "did not run" in self.counts:
            run.stopped = run.stopped or UNFINISHED
        excuse_missing_browser(run)

    def _take_outputs(self) -> dict[tuple[str, ...], str]:
        """The heading of an error names the test, and then the step in which it failed."""
        tests = set(map(_untagged_parts, self.listed))
        outputs: dict[tuple[str, ...], str] = {}
        for heading in list(self.run.failures):
            parts = _untagged_parts(heading)
            while parts and parts not in tests:
                parts = parts[:-1]
            outputs[parts] = self.run.drop_failure(heading)
        return outputs


class PlaywrightReader(LineReader):
    runner = "playwright"

    def __init__(self, budget: Budget) -> None:
        super().__init__(budget)
        self._summaries: list[_Summary] = []
        self._nested: list[_Summary] = []  # more than one where a test printed a run of its own

    def _start(self, planned: int | None) -> _Summary:
        if self._nested and self._nested[-1].run.closed:
            self._nested.pop()
        summary = _Summary(self.begin(), planned)
        self._summaries.append(summary)
        self._nested.append(summary)
        return summary

    def _resume(self) -> _Summary:
        """The innermost run that has not ended, or else the last."""
        if not self._nested:
            return self._start(None)
        if len(self._nested) > 1 and self._nested[-1].run.closed:
            self._nested.pop()
        self.current = self._nested[-1].run
        return self._nested[-1]

    def _in_progress(self) -> Run:
        """For a line that names a test, and so comes before the real summary."""
        self._resume().restart()
        run = self.open()
        run.closed = False
        return run

    @on(r"Running (\d+) tests? using \d+ workers?(?:, (shard \d+))?")
    def header(self, tests: str, shard: str) -> None:
        self._start(int(tests))
        self.open().place = shard

    @on(
        rf"  ({_MARK}) ++\d+ {_TEST}{_RETRY}{_TIME}{_NEXT_ON_A_TERMINAL}$",
        chatty=True,
        needs=ARROWS,
    )
    @on(rf"  (-) ++\d+ {_TEST}{_RETRY}{_NEXT_ON_A_TERMINAL}$", chatty=True, needs=ARROWS)
    def test(self, mark: str, project: str, file: str, titles: str) -> None:
        # A cross that the summary does not list is a test that was expected to fail.
        run = self._in_progress()
        run.unit(file)
        run.case(id_of(project, file, titles), PASSED if mark in _PASS_MARKS else SKIPPED)

    @on(rf"\[\d+/\d+\] (?:\(retries\) )?{_TEST}$", chatty=True, needs=ARROWS)
    def test_started(self, _project: str, file: str, _titles: str) -> None:
        self._in_progress().unit(file)

    @on(rf"  \d+\) {_TEST}{_RULE}$", needs=ARROWS)
    def error(self, project: str, file: str, titles: str) -> None:
        self.capture(id_of(project, file, titles), self._in_progress())

    @on(r"::error file=")
    def annotation(self) -> None:
        """Ends the output of the failure above."""

    @on(r"  (\d+) (failed|interrupted|flaky|skipped|did not run)$")
    @on(rf"  (\d+) (passed){_TIME}$")
    def count(self, number: str, word: str) -> None:
        if all(summary.run.closed for summary in self._nested):
            self._start(None)
        summary = self._resume()
        if self.before().endswith("\n"):
            summary.restart()
        summary.count(word, int(number))
        summary.run.end = self.at

    @on(rf"    {_TEST}{_RULE}$", needs=ARROWS)
    def listed(self, project: str, file: str, titles: str) -> None:
        if not self._nested or not self._nested[-1].counts:
            self.keep_capturing()
            return
        self._nested[-1].list_test(id_of(project, file, titles))
        self.open()

    @on(r"(Timed out waiting \S+ for the test suite to run)")
    def timed_out(self, message: str) -> None:
        self._in_progress().stopped = message

    @on(r"  \d+ errors? (?:was|were) not a part of any test")
    def error_outside_tests(self) -> None:
        if self.last and not self.last.stopped:
            self.last.red = "an error was thrown outside the tests"

    @on(r"   at (\S+\.[cm]?[jt]sx?):\d+$")
    def file_failed(self, file: str) -> None:
        """A run whose files do not all load has no header and no summary."""
        if any(summary.run.opened and not summary.run.closed for summary in self._nested):
            self.keep_capturing()
            return
        above = self.before()
        starts = [found.start() for found in re.finditer(r"\n\w*Error: ", above)]
        if not starts or not above.endswith("\n"):
            return
        error = above[starts[-1] :]
        # This line gives the file from the folder of the tests, where ids start at the project.
        whole_path = re.search(rf"(?<!\S)/\S*/{re.escape(file)}\b", error)
        self._unstarted().fail(whole_path[0] if whole_path else file, error)

    @on(r"Error: No tests found\.?$")
    def nothing(self) -> None:
        self._unstarted().count(0)

    @on(r"Error: (.* config\.webServer\b.*)", needs=("config.webServer",))
    def server_failed(self, message: str) -> None:
        self._unstarted().missing = f"playwright did not start: {message}"

    def _unstarted(self) -> Run:
        self.begin()
        return self.close()

    def finish(self) -> list[Run]:
        for summary in self._summaries:
            summary.settle()
        return super().finish()
