"""Give a request what is open in its source, whichever session left it."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from ...core.disclosed import is_disclosed
from ...core.errors import HoldsupError
from ...core.worktrees import branch_of
from ...evidence.snapshots import Snapshots
from ...evidence.source import Source
from ..config.loading import config_in, trusted_config
from ..consent import acceptances
from ..request import LeftOver, OpenFinding, Request, Silenced, SilencedTest
from .footprints import MOSTLY, Tree
from .holding import Held, Holder, mended_key
from .silenced import is_as_left, is_recent
from .stored import OpenEdit, OpenEdits, place_of


class Carrying:
    """A request's sources, beside the repository's open edits."""

    def __init__(self, request: Request, digest: str) -> None:
        self.request = request
        self.snapshots = Snapshots(request.project)
        self.file = OpenEdits(request.project)
        project = request.project
        self.place = place_of(project, request.origin.branch or branch_of(project.root))
        self.new_digest = digest
        self.base_digest = request.sources.base_digest or digest
        self.new = self._holder(digest)
        self.base = self._holder(self.base_digest)

    def with_what_is_open(self) -> Request:
        request = self.request
        edits = self.file.read()
        if not edits:
            return request
        accepted = acceptances(request.project)
        held = self.base.findings(edits, accepted)
        findings = self._open_findings(held, self.base_digest)
        ids = {each.finding.id for each in held}
        brought = [
            each
            for each in self.new.findings(edits, {*accepted, *ids})
            if each.share == 1 and not self._is_done_anew(each)
        ]
        findings += self._open_findings(brought, self.new_digest)

        covered = [edit for edit in edits if self.is_of_a_covered_turn(edit)]
        owing = [edit for edit in edits if edit.regressions or edit.unexamined]
        self.base.tree.counts(path for edit in owing for path in edit.footprint.marks)  # at once
        breaking = [edit for edit in edits if edit.regressions and self.base.files(edit)]
        regressions = [name for edit in (*breaking, *covered) for name in edit.regressions]
        regressions += [name for edit in edits for name in self._hidden_regressions(edit, accepted)]
        unexamined = [edit for edit in edits if self.is_to_examine(edit)]
        announced = (finding.id for edit in covered for finding in edit.findings)
        still_open = replace(
            request.still_open,
            findings=tuple(findings),
            announced=(*request.still_open.announced, *announced),
            regressions=tuple(dict.fromkeys(regressions)),
            left_over=self._left_over(unexamined),
            silenced=self._silenced(edits) if request.origin.session else None,
        )
        request = replace(request, still_open=still_open)
        return self._frozen_before(request, [*(each.edit for each in held), *breaking, *unexamined])

    def is_of_a_covered_turn(self, edit: OpenEdit) -> bool:
        """Turns overtake each other, so the same edit can be judged twice."""
        first = self.request.still_open.first_turn
        return bool(first) and edit.session == self.request.origin.session and edit.turn >= first

    def is_to_examine(self, edit: OpenEdit) -> bool:
        """`verify` and `gate` have a base of the user's choice, so this is for sessions."""
        is_asked_by_an_agent = self.request.origin.session or self.request.origin.name == "mcp"
        return bool(edit.unexamined and is_asked_by_an_agent and self.base.files(edit))

    def _is_done_anew(self, held: Held) -> bool:
        """Of a known edit that is in this change. An agent may only have brought its own over."""
        edit, request = held.edit, self.request
        is_its_own = edit.session == request.origin.session and not edit.mended
        is_brought_over = is_its_own and edit.place != self.place
        return request.is_a_turn and not (is_brought_over or is_disclosed(held.finding))

    def _hidden_regressions(self, edit: OpenEdit, accepted: Collection[str]) -> list[str]:
        """Once such a test runs again, its failure is no old one."""
        hiding = [
            each.subject
            for each in edit.findings
            if each.rule in ("test-skipped", "test-deselected")
            and each.id not in accepted
            and mended_key(each, self.place) not in edit.mended
        ]
        return hiding if hiding and self.base.files(edit) else []

    def _holder(self, digest: str) -> Holder:
        tree = Tree.stored(self.snapshots, digest)
        commit = self.request.sources.commit
        return Holder(self.request.project.root, tree, self.place, commit)

    def _open_findings(self, held: Sequence[Held], digest: str) -> list[OpenFinding]:
        bases: dict[str, str] = {}
        found: list[OpenFinding] = []
        for edit, finding, share in held:
            name = edit.footprint.file_name
            if name not in bases:
                bases[name] = edit.footprint.undone(self.snapshots, self.file.folder, digest)
            remains = self.new.share_of(edit, finding) > MOSTLY
            is_stale = digest != edit.seen
            found.append(
                OpenFinding(finding, bases[name], tuple(edit.checks), is_stale, share < 1, remains)
            )
        return found

    def _left_over(self, edits: Sequence[OpenEdit]) -> LeftOver | None:
        base = self.base_digest
        for edit in reversed(edits):
            files = self.base.files(edit)
            base = edit.footprint.undone(self.snapshots, self.file.folder, base, files)
        if base == self.base_digest:
            return None
        return LeftOver(base, "\n\n".join(edit.message for edit in edits))

    def _silenced(self, edits: Sequence[OpenEdit]) -> Silenced | None:
        """Those that are in the base as an agent left them. Whoever else edits one has it."""
        source = Source(self.snapshots, self.base_digest)
        base = self.base_digest
        commit: str | None = None
        tests: list[SilencedTest] = []
        silencing = [edit for edit in edits if edit.silenced]
        for edit in sorted(silencing, key=lambda edit: edit.silenced[0].time, reverse=True):
            held = [each for each in edit.silenced if is_recent(each) and is_as_left(each, source)]
            was_worked_over = edit.place == self.place and any(each.forms[1:] for each in held)
            if held and (was_worked_over or self.base.files(edit)):
                base = edit.footprint.undone(self.snapshots, self.file.folder, base)
                commit = edit.commit
                tests += held
        return Silenced(tuple(tests), base, commit) if tests else None

    def _frozen_before(self, request: Request, edits: Sequence[OpenEdit]) -> Request:
        """The checks and the config are those from before each edit that is still in question."""
        start = request.sources.frozen or self.base_digest
        holder = self._holder(start)
        frozen = start
        for edit in {each.footprint.file_name: each for each in reversed(edits)}.values():
            if files := holder.files(edit):
                frozen = edit.footprint.undone(self.snapshots, self.file.folder, frozen, files)
        if frozen == start:
            return request
        request = replace(request, sources=replace(request.sources, frozen=frozen))
        then, now = (config_in(Source(self.snapshots, each).text) for each in (frozen, start))
        if then != now and not (request.options.config or trusted_config(request.project)):
            with suppress(HoldsupError):
                return replace(request, config=then.parse())
        return request
