"""Where a verdict's failures and findings are in the user's own files."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ...core.case_ids import CaseId
from ...core.project import Project
from ...core.records import CheckResult, Failure, Finding, Verdict
from ...evidence.runners.failures import places_in
from ...evidence.snapshots import Snapshots
from ..failures import failures_of, full_id

_MOST_FAILURES = 200
_MOST_FRAMES = 40


@dataclass(frozen=True)
class Place:
    path: str  # from the worktree's root
    line: int
    about: str  # the test or the rule


def places_of(
    project: Project, verdict: Verdict | None, findings: Sequence[Finding]
) -> list[Place]:
    """Those of the worktree that a failure or a finding names, each once."""
    files = _Files(project)
    failures = failures_of(verdict)[:_MOST_FAILURES] if verdict else []
    places = [files.of_failure(check, failure) for check, failure in failures]
    places += [
        Place(finding.path, finding.line or 1, finding.rule)
        for finding in findings
        if finding.path and files.has(finding.path)
    ]
    first_at: dict[tuple[str, int], Place] = {}
    for place in filter(None, places):
        # The top of a file is worth offering only where no line in it is known.
        if place.line > 1 or all(path != place.path for path, _ in first_at):
            first_at.setdefault((place.path, place.line), place)
    return list(first_at.values())


class _Files:
    """A test prints what it likes, so a path counts only if it leads to a file of the source."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._root = project.root.resolve()

    def has(self, path: str) -> bool:
        if "\0" in path:
            return False
        real = Path(os.path.realpath(self._root / path))
        return real.is_relative_to(self._root) and os.path.isfile(real)  # noqa: PTH113

    def of_failure(self, check: CheckResult, failure: Failure) -> Place | None:
        about = full_id(check, failure)
        named = [
            *places_in(failure.output)[:_MOST_FRAMES],
            *places_in(failure.id),
            (CaseId(failure.id).place, 1),
        ]
        for printed, line in named:
            paths = [path for path in self._meant_by(printed, check, failure) if self.has(path)]
            if paths:
                return Place(max(paths, key=lambda path: _likeness(path, about)), line or 1, about)
        return None

    def _meant_by(self, printed: str, check: CheckResult, failure: Failure) -> list[str]:
        if printed.startswith("/"):
            return [path for path in self._from_root(printed) if path in self._source][:1]
        path = posixpath.normpath(posixpath.join(check.cwd or ".", printed))
        if path in self._source and not failure.packages:
            return [path]
        # Some runners print a file's name alone, or its path within its own package.
        name = posixpath.normpath(printed)
        endings = (f"/{name}", f" {name}")
        return sorted(each for each in self._source if f"/{each}".endswith(endings))

    def _from_root(self, printed: str) -> Iterator[str]:
        """A check sees the project at its own path, or in a copy of the same name."""
        path = Path(posixpath.normpath(printed))
        if path.is_relative_to(self._root):
            yield path.relative_to(self._root).as_posix()
        for number, folder in enumerate(path.parts, 1):
            if folder == self._project.name:
                yield "/".join(path.parts[number:])

    @cached_property
    def _source(self) -> frozenset[str]:
        """Without installed packages, whose frames stand between a test and its failure."""
        snapshots = Snapshots(self._project)
        return frozenset(snapshots.paths(snapshots.take()))


def _likeness(path: str, about: str) -> tuple[int, int]:
    """Among files of one name, that whose folders the test's id names, and then the shortest."""
    folders = path.split("/")[:-1]
    return len(set(folders) & set(re.split(r"[^\w-]+", about))), -len(folders)
