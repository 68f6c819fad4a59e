"""What `harden` found."""

from dataclasses import dataclass, field

from ...core.records import Finding, Json, as_json
from ...core.text import counted
from ..facts import Facts
from . import python
from .observations import Observations
from .python.targets import Target


@dataclass
class Report:
    cases: list[tuple[Target, Observations]] = field(
        default_factory=list[tuple[Target, Observations]]
    )
    findings: list[Finding] = field(default_factory=list[Finding])
    gaps: list[str] = field(default_factory=list[str])  # functions that nothing is known of

    @property
    def summary(self) -> str:
        calls = sum(len(seen) for _, seen in self.cases)
        if not calls and not self.gaps:
            return f"The change touches no {python.NAME} function that existed before it."
        return (
            f"Compared {counted(calls, 'call')} of {counted(len(self.cases), 'function')} with "
            f"the old code; {len(self.findings)} changed."
        )

    def to_json(self) -> Json:
        functions = [
            {"path": target.path, "name": target.name, "calls": len(seen)}
            for target, seen in self.cases
        ]
        return {
            "schema": "holdsup.harden/1",
            "summary": self.summary,
            "functions": functions,
            "findings": as_json(self.findings),
            "gaps": self.gaps,
        }

    def report_to(self, facts: Facts) -> list[Finding]:
        facts.notes += [self.summary, *self.gaps]
        if self.gaps and not self.cases:
            facts.doubts.append("--harden could compare none of the touched functions.")
        return self.findings
