"""The edits that have left something open. One list serves all of a repository's worktrees."""

import json
from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import dataclass, field

from ...core.errors import HoldsupError
from ...core.locks import locked
from ...core.project import Project, write_private
from ...core.records import Finding, as_json
from ...core.stored import Misfit, load
from ...core.tables import json_table
from ...core.worktrees import Repository
from ...evidence.snapshots import Snapshots
from ...evidence.snapshots.objects import is_sound
from ..request import SilencedTest
from .footprints import Footprint

FORMAT = 1
# An edit that no tree holds may come back, so only these limits ever end it.
_MOST_WITH_FINDINGS = 500
_MOST_OTHERS = 50
_LOST = (
    "The open findings and failures of earlier turns were lost, "
    "since {} or a file beside it was damaged. "
    "`holdsup log` has their verdicts. The next check works as usual."
)


@dataclass
class OpenEdit:
    footprint: Footprint
    place: str  # see `place_of`
    commit: str | None  # HEAD before the edit
    seen: str  # the last source in which all of this was known to be open
    session: str | None = None
    turn: int = 0
    findings: list[Finding] = field(default_factory=list[Finding])
    regressions: list[str] = field(default_factory=list[str])  # the tests that it broke
    checks: list[str] = field(default_factory=list[str])  # the test commands that showed them
    unexamined: bool = False  # no verdict has covered it
    message: str = ""  # what was said of an unexamined edit
    # Where a finding no longer arose, by its id and the place: how much of the edit was left then.
    mended: dict[str, float] = field(default_factory=dict[str, float])
    silenced: list[SilencedTest] = field(default_factory=list[SilencedTest])

    @property
    def is_open(self) -> bool:
        owes_a_verdict = self.unexamined and bool(self.footprint.marks)
        return bool(self.findings or self.regressions or self.silenced) or owes_a_verdict


@dataclass
class _Stored:
    edits: list[OpenEdit]  # of each kind, the one that was open most lately comes last
    format: int = FORMAT


def place_of(project: Project, branch: str | None) -> str:
    """The branch, or the worktree where there is none. No branch has a space in its name."""
    return branch or f"worktree {project.state.name}"


class OpenEdits:
    def __init__(self, project: Project) -> None:
        self.folder = Repository.of(project).state / "open"
        self.path = self.folder / "edits.json"
        self._loss = self.folder / "lost"  # there until a verdict has told of it

    def read(self) -> list[OpenEdit]:
        return self._load() or []

    def _load(self) -> list[OpenEdit] | None:
        """None where the file is damaged."""
        try:
            data = json_table(self.path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return []
        if isinstance(version := data.get("format"), int) and version > FORMAT:
            raise HoldsupError(
                f"{self.path} is from a newer holdsup. Upgrade holdsup, or delete the file, which "
                "forgets the open findings."
            )
        try:
            return load(_Stored, data).edits if data else None
        except Misfit:
            return None

    def mend(self) -> str | None:
        """Drop what is damaged. A loss is told once, so the verdict that asks must be `review`."""
        if not (self._loss.exists() or self._is_damaged()):
            return None
        with self.changing() as edits:
            whole = [edit for edit in edits if self._is_whole(edit)]
            has_lost = self._loss.exists() or len(whole) < len(edits)
            edits[:] = whole
        self._loss.unlink(missing_ok=True)
        return _LOST.format(self.path) if has_lost else None

    def _is_damaged(self) -> bool:
        edits = self._load()
        return edits is None or not all(map(self._is_whole, edits))

    def _is_whole(self, edit: OpenEdit) -> bool:
        return is_sound(self.folder / edit.footprint.file_name)

    @contextmanager
    def changing(self) -> Generator[list[OpenEdit]]:
        with locked(self.folder / "lock"):
            edits = self._load()
            if edits is None:
                self._loss.touch(0o600)
                edits = []
            yield edits
            kept = _within_limits([each for each in edits if each.is_open])
            if kept:
                write_private(self.path, json.dumps(as_json(_Stored(kept))).encode())
            else:
                self.path.unlink(missing_ok=True)
            needed = {each.footprint.file_name for each in kept}
            for pack in self.folder.glob("*.pack"):
                if pack.name not in needed:
                    pack.unlink()

    def add(self, snapshots: Snapshots, edit: OpenEdit) -> None:
        with self.changing() as edits:
            edit.footprint.save(snapshots, self.folder)
            edits.append(edit)


def _within_limits(edits: list[OpenEdit]) -> list[OpenEdit]:
    with_findings = [each for each in edits if each.findings][-_MOST_WITH_FINDINGS:]
    return [*with_findings, *[each for each in edits if not each.findings][-_MOST_OTHERS:]]
