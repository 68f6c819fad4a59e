"""The edits that have left something open. One list serves all of a repository's worktrees."""

import json
from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import dataclass, field

from ...core.errors import HoldsupError
from ...core.project import Project, write_private
from ...core.records import Finding, as_json
from ...core.stored import load
from ...core.worktrees import Repository
from ...evidence.snapshots import Snapshots
from ...evidence.snapshots.store import locked
from ..request import SilencedTest
from .footprints import Footprint

FORMAT = 1
# An edit that no tree holds may come back, so only these limits ever end it.
_MOST_WITH_FINDINGS = 500
_MOST_OTHERS = 50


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

    def read(self) -> list[OpenEdit]:
        try:
            stored = load(_Stored, json.loads(self.path.read_bytes()))
        except (FileNotFoundError, NotADirectoryError):
            return []
        except ValueError:
            stored = None
        if stored is None or stored.format > FORMAT:
            raise HoldsupError(
                f"{self.path} is damaged, or from a newer holdsup. Upgrade holdsup, or delete the "
                "file, which forgets the open findings."
            )
        return stored.edits

    @contextmanager
    def changing(self) -> Generator[list[OpenEdit]]:
        with locked(self.folder / "lock"):
            edits = self.read()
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
