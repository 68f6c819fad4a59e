"""The streaming parser: bytes in, results out."""

from collections.abc import Iterator
from pathlib import Path

from ...core.records import CheckKind, CheckResult, Outcome
from ..runners.formats.prefixes import Splitter
from .blocks import BLOCK_BYTES, Decoder
from .documents import read_whole
from .limits import MAX_STREAMS, Budget, LimitError
from .results import results_of
from .run import Role, Run
from .stream import Stream


class Log:
    """The runs in one log. Raises LimitError."""

    def __init__(self, budget: Budget, roots: tuple[Path, ...]) -> None:
        self._budget = budget
        folders = {f"{root}/" for root in roots if root.is_absolute() and root.name}
        self._roots = sorted(folders, key=len, reverse=True)
        self._decoder = Decoder()
        self._splitter = Splitter()
        self._streams: dict[str, Stream] = {}
        self._whole: list[Run] = []

    def unless_whole(self, chunks: Iterator[bytes], folder: Path | None) -> Iterator[bytes]:
        """Read a file in this folder at once if it is one report. Returns what is left to feed."""
        self._whole, rest = read_whole(chunks, folder, self._budget)
        return rest

    def feed(self, chunk: bytes) -> None:
        self._budget.spend_bytes(len(chunk))
        for text in self._decoder.feed(chunk):
            self._read(text)

    def flush(self) -> None:
        self._read(self._decoder.finish())

    def runs(self) -> list[Run]:
        runs = [run for stream in self._streams.values() for run in stream.finish()]
        runs += self._whole
        for run in runs:
            run.relate_to(self._roots)
        return runs

    def set_up_problem(self) -> str | None:
        """For a log with no run in it: what kept its launcher from starting one."""
        from .unstarted import set_up_problem

        problems = (set_up_problem(stream.ending) for stream in self._streams.values())
        return next(filter(None, problems), None)

    def _read(self, text: str) -> None:
        for label, lines, shapes in self._splitter.split(text):
            if label not in self._streams:
                if len(self._streams) >= MAX_STREAMS:
                    raise LimitError(f"has more than {MAX_STREAMS:,} line prefixes")
                self._streams[label] = Stream(label, self._budget)
            self._streams[label].read(lines, shapes)


class LogParser:
    """Reads a check's output as it comes, and never raises on content.

    Paths under `roots`, the folders where the project lay, are made relative in ids.
    """

    def __init__(self, *roots: Path) -> None:
        self._budget = Budget()
        self._roots = roots
        self._log = Log(self._budget, roots)
        self._refusal = ""
        self._runs: list[Run] | None = None
        self._lost: list[CheckResult] = []

    def feed(self, chunk: bytes) -> None:
        if not self._refusal:
            try:
                self._log.feed(chunk)
            except LimitError as error:
                self._refusal = str(error)

    def has_run_tests(self) -> bool:
        """This and what follows are for when all the output is fed."""
        return any(run.is_of_tests for run in self._all_runs())

    @property
    def has_read_a_report(self) -> bool:
        return bool(self._lost) or any(map(_is_an_analysis, self._all_runs()))

    def add_report(self, path: Path, must_be_one: bool) -> None:
        """Take in what an analyser wrote to a file."""
        runs = self._all_runs()
        log = Log(self._budget, self._roots)
        cause = "is empty, or is not a report"
        try:
            with path.open("rb") as file:
                chunks = iter(lambda: file.read(BLOCK_BYTES), b"")
                for chunk in log.unless_whole(chunks, path.parent):
                    log.feed(chunk)
            log.flush()
            found = list(filter(_is_an_analysis, log.runs()))
        except (LimitError, OSError) as error:
            found, must_be_one = [], True
            cause = str(error) if isinstance(error, LimitError) else "cannot be opened"
        source = len(runs) + 1
        for run in found:
            run.source = source
        runs += found
        if must_be_one and not found:
            detail = f"it wrote {path.name}, which {cause}"
            self._lost.append(CheckResult("", CheckKind.LINT, Outcome.INCOMPLETE, detail=detail))

    def finish(self) -> list[CheckResult]:
        """One result for each runner or tool that was recognised."""
        results = [*results_of(self._all_runs(), self._budget), *self._lost]
        if self._refusal:
            detail = f"the output {self._refusal}, and was not read to its end"
            results.append(CheckResult("log", CheckKind.OTHER, Outcome.INCOMPLETE, detail=detail))
        return results

    def _all_runs(self) -> list[Run]:
        if self._runs is None:
            if not self._refusal:
                try:
                    self._log.flush()
                except LimitError as error:
                    self._refusal = str(error)
            self._runs = self._log.runs()
        return self._runs


def _is_an_analysis(run: Run) -> bool:
    return run.role is Role.REPORT and run.kind is not CheckKind.TESTS
