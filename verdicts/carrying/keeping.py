"""After a verdict: note what it left open, and what it showed to be mended."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...core.records import CheckKind, Finding, Severity
from ...evidence.reflog import stashes
from ..consent import acceptances
from ..facts import Facts
from ..request import OpenFinding, Silenced, StillOpen
from .bringing import Carrying
from .footprints import Footprint
from .holding import committed, mended_key
from .silenced import is_recent
from .stored import OpenEdit


@dataclass
class Keeping:
    carrying: Carrying
    before: StillOpen
    after: StillOpen
    facts: Facts
    is_examined: bool

    def keep(self) -> None:
        """Only an agent's turn adds to the list. Any verdict on the tree may close something."""
        request, file = self.carrying.request, self.carrying.file
        after = self.after
        leaves_something = bool(after.findings or after.regressions or after.newly_silenced)
        adds = request.is_a_turn and leaves_something
        is_a_proposal = request.sources.is_candidate and not request.is_a_turn
        if is_a_proposal or not (adds or file.path.exists()):
            return
        with file.changing() as edits:
            accepted = acceptances(request.project)
            for edit in edits:
                edit.findings = [each for each in edit.findings if each.id not in accepted]
                self._update(edit)
            if adds:
                self._add_to(edits)
            edits.sort(key=lambda edit: edit.seen == self.carrying.new_digest)

    def _update(self, edit: OpenEdit) -> None:
        for finding in list(edit.findings):
            self._update_finding(edit, finding)
        if not (self.is_examined and self.carrying.request.is_a_turn):
            return
        if edit.silenced:
            self._update_silenced(edit)
        if edit.unexamined:
            self._strike_what_was_examined(edit)
        if edit.regressions and self._was_tested_here(edit):
            edit.regressions = [name for name in edit.regressions if name in self.after.regressions]

    def _update_silenced(self, edit: OpenEdit) -> None:
        """One that was not brought is on another branch, in a stash, restored, or the user's."""
        carrying = self.carrying
        brought = self.before.silenced.tests if self.before.silenced else ()
        still = self.after.silenced.tests if self.after.silenced else ()
        updated = {(each.name, each.time): each for each in still}
        may_come_back = (
            edit.place != carrying.place
            or carrying.is_of_a_covered_turn(edit)
            or stashes(carrying.request.project.root)
        )
        away = [each for each in edit.silenced if each not in brought and may_come_back]
        here = [updated.get((each.name, each.time)) for each in edit.silenced if each in brought]
        edit.silenced = [each for each in (*away, *here) if each and is_recent(each)]

    def _was_tested_here(self, edit: OpenEdit) -> bool:
        """Where the edit is away, as in a stash, its tests pass without being mended."""
        carrying = self.carrying
        if edit.place != carrying.place or not set(edit.checks) <= set(self._test_commands):
            return False
        return bool(carrying.base.files(edit) or carrying.new.files(edit))

    def _update_finding(self, edit: OpenEdit, finding: Finding) -> None:
        carrying = self.carrying
        is_a_turn = carrying.request.is_a_turn
        key = mended_key(finding, carrying.place)
        share = edit.footprint.share_in(carrying.new.tree, finding.path)
        if now := next((each for each in self._open if each.id == finding.id), None):
            if is_a_turn:
                edit.findings[edit.findings.index(finding)] = now
            if self.is_examined and share == 1:
                edit.mended.pop(key, None)
                edit.seen = carrying.new_digest
            return
        was_brought = any(each.finding.id == finding.id for each in self.before.findings)
        is_in_the_change = is_a_turn and share == 1 and not carrying.base.share_of(edit, finding)
        if not self.is_examined or not (was_brought or is_in_the_change):
            return
        if share == 1 and self._is_only_a_note(finding):
            if is_a_turn:
                edit.findings.remove(finding)
        elif (was_brought or key not in edit.mended) and not self._is_stashed(edit, finding):
            edit.mended[key] = edit.footprint.share_in(carrying.new.tree)

    def _is_stashed(self, edit: OpenEdit, finding: Finding) -> bool:
        """Then it is away, and not mended."""
        share_in, root = edit.footprint.share_in, self.carrying.request.project.root
        if share_in(self.carrying.new.tree, finding.path) == 1:
            return False
        return any(
            share_in(committed(root, each), finding.path) == 1 for each in stashes(root)[-1:]
        )

    def _is_only_a_note(self, finding: Finding) -> bool:
        """As an edited test is, once a message has explained the edit."""
        notes = self.facts.findings_of(Severity.NOTE)
        return any(each.id == finding.id for each in notes)

    def _strike_what_was_examined(self, edit: OpenEdit) -> None:
        carrying = self.carrying
        in_the_base = set(carrying.base.files(edit))
        examined = set(carrying.new.files(edit))
        if self.before.left_over is None:
            examined -= in_the_base
        marks = {path: each for path, each in edit.footprint.marks.items() if path not in examined}
        edit.footprint = replace(edit.footprint, marks=marks)

    def _add_to(self, edits: list[OpenEdit]) -> None:
        carrying = self.carrying
        by_base: dict[str, list[Finding]] = defaultdict(list)
        for each in self.after.findings:
            if not any(self._stands_for(edit, each) for edit in edits):
                by_base[each.base].append(each.finding)
        added = {base: self._edit_since(base, found) for base, found in by_base.items()}

        here = [edit for edit in edits if edit.regressions and carrying.new.files(edit)]
        listed = {name for edit in here for name in edit.regressions}
        for name in self.after.regressions:
            if name not in listed:
                base = self._base_of_regression(name)
                added[base] = added.get(base) or self._edit_since(base, ())
                added[base].regressions.append(name)
        silencing = [self._edit_that_silenced(each, edits) for each in self.after.newly_silenced]
        for edit in (*added.values(), *silencing):
            edit.footprint.save(carrying.snapshots, carrying.file.folder)
            edits.append(edit)

    def _edit_that_silenced(self, silenced: Silenced, edits: Sequence[OpenEdit]) -> OpenEdit:
        edit = self._edit_since(silenced.base, ())
        for other in edits:  # the same edit can be judged twice
            if other.footprint.file_name == edit.footprint.file_name:
                other.silenced = []
        return replace(edit, commit=silenced.commit, silenced=list(silenced.tests))

    def _stands_for(self, edit: OpenEdit, found: OpenFinding) -> bool:
        """Once the edit has been worked over, the finding needs the footprint that it has now."""
        if all(each.id != found.finding.id for each in edit.findings):
            return False
        return self.carrying.new.share_of(edit, found.finding) == 1

    def _base_of_regression(self, name: str) -> str:
        hiding = (each.base for each in self.before.findings if each.finding.subject == name)
        left_over = self.before.left_over
        return next(hiding, left_over.base if left_over else self.carrying.base_digest)

    def _edit_since(self, base: str, findings: Sequence[Finding]) -> OpenEdit:
        carrying, request = self.carrying, self.carrying.request
        paths = [each.path for each in findings if each.path]
        commits = {carrying.base_digest: request.sources.commit_before}
        if silenced := self.before.silenced:
            commits[silenced.base] = silenced.commit
        return OpenEdit(
            Footprint.of(carrying.snapshots, base, carrying.new_digest, paths),
            carrying.place,
            commits.get(base),
            carrying.new_digest,
            request.origin.session,
            request.origin.turn or 0,
            list(findings),
            checks=self._test_commands,
        )

    @property
    def _open(self) -> list[Finding]:
        return [each.finding for each in self.after.findings]

    @property
    def _test_commands(self) -> list[str]:
        kinds = (CheckKind.TESTS, CheckKind.OTHER)
        commands = {check.command for check in self.facts.checks if check.kind in kinds}
        return sorted(filter(None, commands))
