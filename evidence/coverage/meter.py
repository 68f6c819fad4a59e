"""Measure which lines a change's checks execute. Nothing is installed for it."""

import posixpath
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ...core.text import decode
from ..change import Change
from ..checks import Check
from ..checks.context import CoverageRequest, Instrument, RunContext
from ..runners import all_runners
from ..source import inside, is_under
from ..workspaces import Workspace
from .formats import Hit, read_report

_USUAL_REPORTS = ("coverage/lcov.info", "lcov.info", "coverage.xml")
_FILE_TIME_LAG = 0.05  # seconds by which a file's time may be behind the clock


class Meter:
    def __init__(
        self, change: Change, reports: Sequence[str], wants_total: bool, measures: bool
    ) -> None:
        self.change = change
        self.reports = reports
        self.wants_total = wants_total
        self.measures = measures  # else it only reads the reports that the checks write
        self.hits: dict[str, dict[int, bool]] = defaultdict(dict)
        self.ran_only: set[str] = set()  # files whose data names only the lines that ran
        self.watched = set[tuple[str, str]]()  # folders and suffixes in which no load is missed

    @property
    def wanted_paths(self) -> Collection[str]:
        return self.change.new.paths if self.wants_total else self.change.code_paths

    def on(self, check: Check) -> Instrument:
        return _Measurement(self, check.cwd)

    def add(self, hits: Iterable[Hit], cwd: str = ".") -> None:
        paths: dict[str, str | None] = {}
        for name, line, ran in hits:
            if name not in paths:
                paths[name] = self._path_of(name.replace("\\", "/"), cwd)
            path = paths[name]
            if path:
                self.hits[path][line] = ran or self.hits[path].get(line, False)

    def is_watched(self, path: str) -> bool:
        return any(is_under(path, cwd) and path.endswith(suffix) for cwd, suffix in self.watched)

    def _path_of(self, name: str, cwd: str) -> str | None:
        """Reports name a file from its package, from the root, or with a prefix of their own."""
        if inside(cwd, name) in self.change.new:
            return inside(cwd, name)
        namesakes = self.change.new.by_name.get(posixpath.basename(name), ())
        for start in ("", f"{cwd}/"):
            fits = [p for p in namesakes if f"/{name}".endswith(f"/{p.removeprefix(start)}")]
            if fits:
                return max(fits, key=len)
        fits = [path for path in namesakes if path.endswith(f"/{name.lstrip('/')}")]
        return fits[0] if len(fits) == 1 else None


@dataclass
class _Measurement(Instrument):
    meter: Meter
    cwd: str
    started: float = 0.0

    def before(self, context: RunContext) -> None:
        self.started = time.time() - _FILE_TIME_LAG
        if self.meter.measures:
            context.coverage = CoverageRequest(self._files())
            for runner in all_runners():
                runner.interpreter.start(context, self.meter.wanted_paths)

    def _files(self) -> list[str] | None:
        if self.meter.wants_total:
            return None
        own = (path for path in self.meter.wanted_paths if is_under(path, self.cwd))
        return [path.removeprefix(f"{self.cwd}/") for path in own]

    def after(self, context: RunContext, workspace: Workspace) -> None:
        for runner in all_runners():
            runner.interpreter.read(context, workspace, self.meter)
        for report in self._reports(context, workspace):
            with suppress(OSError):
                if report.stat().st_mtime >= self.started:  # an older one is of other source
                    self.meter.add(read_report(decode(report.read_bytes())), self.cwd)

    def _reports(self, context: RunContext, workspace: Workspace) -> list[Path]:
        return [
            *(path for glob in context.coverage_reports for path in context.folder.glob(glob)),
            *(workspace.folder / self.cwd / name for name in _USUAL_REPORTS),
            *(workspace.folder / name for name in self.meter.reports),
        ]
