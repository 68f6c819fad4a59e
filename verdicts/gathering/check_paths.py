"""Leave out the checks whose `paths` a change does not touch, where nothing else calls for them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...core.records import OF_CHECKS, CheckKind, Claim, ClaimKind, ScopeKind
from ...evidence.change import Change
from ...evidence.checks import Check
from ...evidence.source import is_under
from ..config.values import matcher
from ..facts import Facts
from ..request import OpenFinding, Request
from .selection import kind_in, runs_a_tool_of
from .suite_notes import RedChecks

_NAMES_SOMETHING = (ScopeKind.NAMED, ScopeKind.SELECTED, ScopeKind.TOPIC)


@dataclass
class PathFilter:
    request: Request
    change: Change
    change_since: Callable[[str], Change]
    facts: Facts

    def kept(self, checks: Sequence[Check], claims: Sequence[Claim]) -> list[Check]:
        """The others are entered in the facts."""
        kept = [check for check in checks if self._must_run(check)]
        for claim in claims:
            if claim.kind in OF_CHECKS:
                kept += self._needed_for(claim, checks, kept)
        for check in checks:
            if check not in kept:
                self.facts.left_out[check.name] = kind_in(check, self.change.new)
        if {CheckKind.TESTS, CheckKind.OTHER} & set(self.facts.left_out.values()):
            self.facts.partial = True
        return [check for check in checks if check in kept]

    def _must_run(self, check: Check) -> bool:
        if not check.paths or check.name in self.request.options.checks:
            return True
        matches = matcher(check.paths)
        if any(map(matches, self.change.paths)):
            return True
        # As with a typo, or one of pre-commit's regular expressions: it would never run.
        if not any(map(matches, self.change.new.paths)):
            self.facts.notes.append(
                f"No file matches the paths of {check.name}, so it runs for every change. "
                "Write them as in .gitignore, from the project's root."
            )
            return True
        findings = self.request.still_open.findings
        return self._may_be_red(check) or any(self._may_show(each, check) for each in findings)

    def _may_be_red(self, check: Check) -> bool:
        """What an earlier turn broke is in this turn's base, and so in no change."""
        if not self.request.origin.session:
            return False
        red = RedChecks(self.request.project).names
        return check.name in red or (bool(self.request.still_open.regressions) and not red)

    def _may_show(self, earlier: OpenFinding, check: Check) -> bool:
        """A finding that is not found again passes for mended."""
        path = earlier.finding.path
        if path is None or is_under(path, check.cwd):
            return True
        return any(map(matcher(check.paths), self.change_since(earlier.base).paths))

    def _needed_for(
        self, claim: Claim, checks: Sequence[Check], kept: Sequence[Check]
    ) -> list[Check]:
        """Those that a claim names. Where none that runs speaks to it, all that do."""
        able = self._speaking_to(claim, checks)
        others = [check for check in able if check not in kept]
        if len(others) == len(able):
            return others
        return [check for check in others if self._is_named_by(claim, check)]

    def _speaking_to(self, claim: Claim, checks: Sequence[Check]) -> list[Check]:
        source = self.change.new
        able = [check for check in checks if kind_in(check, source).value == claim.kind.value]
        if not able and claim.kind is ClaimKind.TESTS:
            return [check for check in checks if kind_in(check, source) is CheckKind.OTHER]
        return [check for check in able if runs_a_tool_of(claim, check, source)] or able

    def _is_named_by(self, claim: Claim, check: Check) -> bool:
        """By the check's own name, or by a part of a path among its `paths`."""
        if check.name.lower() in claim.text.lower().replace("`", " ").split():
            return check.name != claim.kind.value
        if claim.covers is None or claim.covers.kind not in _NAMES_SOMETHING:
            return False
        terms = [term.partition("::")[0].lower() for term in claim.covers.terms]
        own = filter(matcher(check.paths), self.change.new.paths)
        return any(term in path.lower() for path in own for term in terms)
