"""Measure which lines a change's checks execute. Nothing is installed for it."""

import json
import os
import posixpath
import shutil
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import unquote

from ...core.text import decode
from ..change import Change
from ..checks import Check, probes
from ..checks.running import Gauge
from ..checks.scripts import Reach
from ..source import inside, is_under
from ..workspaces import Workspace
from .formats import Hit, read_report, v8_lines

_USUAL_REPORTS = ("coverage/lcov.info", "lcov.info", "coverage.xml")
_PLAIN_SCRIPTS = (".js", ".mjs", ".cjs")


class Meter:
    def __init__(
        self, change: Change, reports: Sequence[str], wants_total: bool, measures: bool
    ) -> None:
        self.change, self.reports, self.wants_total = change, reports, wants_total
        self.measures = measures  # else it only reads the reports that the checks write
        self.hits: dict[str, dict[int, bool]] = defaultdict(dict)
        self.ran_only: set[str] = set()  # files whose data names only the lines that ran
        self.watched = set[tuple[str, str]]()  # folders and suffixes in which no load is missed
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in change.new.paths:
            self._by_name[posixpath.basename(path)].append(path)

    def on(self, check: Check) -> "_Gauge":
        return _Gauge(self, check)

    def add(self, hits: Iterable[Hit], cwd: str = ".") -> None:
        places: dict[str, str | None] = {}
        for name, line, ran in hits:
            if name not in places:
                places[name] = self._place(name.replace("\\", "/"), cwd)
            if path := places[name]:
                self.hits[path][line] = ran or self.hits[path].get(line, False)

    def is_watched(self, path: str) -> bool:
        return any(is_under(path, cwd) and path.endswith(suffix) for cwd, suffix in self.watched)

    def _place(self, name: str, cwd: str) -> str | None:
        """Reports name a file from its package, from the root, or with a prefix of their own."""
        if (path := inside(cwd, name)) in self.change.new:
            return path
        named = self._by_name.get(posixpath.basename(name), ())
        for fits in (
            [p for p in named if f"/{name}".endswith(f"/{p}")],
            [p for p in named if f"/{name}".endswith(f"/{p.removeprefix(f'{cwd}/')}")],
        ):
            if fits:
                return max(fits, key=len)
        fits = [path for path in named if path.endswith(f"/{name.lstrip('/')}")]
        return fits[0] if len(fits) == 1 else None


@dataclass
class _Gauge(Gauge):
    meter: Meter
    check: Check
    started: float = 0.0

    def plant(self, folder: Path, reach: Reach, variables: dict[str, str]) -> None:
        self.started = time.time() - 0.05  # file times lag behind the clock
        meter, cwd = self.meter, self.check.cwd
        if not meter.measures:
            return
        runners = {runner.name for runner in reach.runners}
        paths = meter.change.new.paths if meter.wants_total else meter.change.code_paths
        suffixes = {Path(path).suffix for path in paths}
        if ".py" in suffixes and (own := find_spec("coverage")) and own.origin:
            start = folder / "python"
            leaving_out = shutil.ignore_patterns("htmlfiles")
            shutil.copytree(Path(own.origin).parent, start / "lent/coverage", ignore=leaving_out)
            shutil.copy(Path(__file__).with_name("python_startup.py"), start / "sitecustomize.py")
            probes.extend(variables, "PYTHONPATH", str(start), os.pathsep)
        if runners & {"jest", "vitest"}:
            own = (p.removeprefix(f"{cwd}/") for p in paths if is_under(p, cwd))
            scripts = [path for path in own if path.endswith(("js", "ts", "jsx", "tsx"))]
            probes.wish(folder, lcov=[] if meter.wants_total else scripts or None)
        elif suffixes & set(_PLAIN_SCRIPTS) and "NODE_V8_COVERAGE" not in os.environ:
            variables["NODE_V8_COVERAGE"] = str(folder / "v8")
        if "go" in runners and "-cover" not in reach.text:
            probes.extend(
                variables, "GOFLAGS", f"-coverpkg=./... -coverprofile={folder}/go.profile"
            )

    def read(self, folder: Path, workspace: Workspace) -> None:
        meter, cwd = self.meter, self.check.cwd
        self._read_python(folder / "python", workspace)
        self._read_v8(folder / "v8", workspace)
        written = [workspace.folder / cwd / name for name in _USUAL_REPORTS]
        written += [workspace.folder / name for name in meter.reports]
        for report in (folder / "go.profile", *folder.glob("lcov-*/lcov.info"), *written):
            with suppress(OSError):
                if report.stat().st_mtime >= self.started:  # an older one is of other source
                    meter.add(read_report(decode(report.read_bytes())), cwd)

    def _read_python(self, folder: Path, workspace: Workspace) -> None:
        meter, reports = self.meter, list(probes.measures(folder, "lines"))
        seen = [
            (path, lines, report["is_ours"])
            for report in reports
            for name, lines in report["files"].items()
            if (path := workspace.relative(name)) and path in meter.change.new
        ]
        # While the project measures for itself, we see only the files that it looks at.
        is_shared = not all(report["is_ours"] for report in reports)
        theirs = {path for path, _, is_ours in seen if not is_ours}
        for path, lines, _ in seen:
            if path in theirs or not is_shared:
                meter.hits[path] |= dict.fromkeys(lines, True)
                meter.ran_only.add(path)
        if seen and not is_shared:
            meter.watched.add((self.check.cwd, ".py"))

    def _read_v8(self, folder: Path, workspace: Workspace) -> None:
        meter, source = self.meter, self.meter.change.new
        readable: list[bool] = []
        for file in folder.glob("*.json"):
            with suppress(ValueError, LookupError):
                for script in json.loads(file.read_bytes())["result"]:
                    name = unquote(script["url"].removeprefix("file://").partition("?")[0])
                    if (path := workspace.relative(name)) and path in source:
                        code = source.snapshots.read(source.digest, path) or b""
                        lines = v8_lines(script, code.decode("utf-8-sig", "replace"))
                        readable.append(lines is not None)
                        meter.add((path, *line) for line in (lines or {}).items())
        if readable and all(readable):
            meter.watched |= {(self.check.cwd, suffix) for suffix in _PLAIN_SCRIPTS}
