"""GNATprove, the prover of SPARK. It exits 0 with unproved checks, so only its results count."""

from __future__ import annotations

import posixpath
import re
import shlex
from typing import TYPE_CHECKING

from ....core.records import CheckKind
from ...logs.run import Run
from ..protocol import Output, Runner
from . import proof
from .reader import GnatproveReader

if TYPE_CHECKING:
    from ....core.commands import Step
    from ...detection.package import Package
    from ..formats.sarif.analysis import Analysis

# The rules for checks are named in capitals. So is the one for the compiler's errors.
_OF_A_CHECK = r"(?!GNAT$)[A-Z][A-Z_]+"


def _read_sarif(run: Run, analysis: Analysis) -> None:
    """An unproved check is `open`, or `fail` at any level but a warning's."""
    run.form = proof.SARIF
    run.count(0)
    went_to_a_prover = False
    for result in analysis.results():
        is_a_check = bool(re.fullmatch(_OF_A_CHECK, result.rule))
        went_to_a_prover |= result.rule.startswith("VC_")
        if result.level in ("warning", "note") and not _is_open_proof(result.kind, result.rule):
            if not result.is_suppressed:
                run.warnings.add(hash(result))
        elif result.is_suppressed:
            run.add(skipped=1)
        elif result.kind == "pass":
            run.add(passed=is_a_check)
        elif result.kind in ("fail", "open", "review"):
            run.add(failed=is_a_check or result.kind != "fail")
            text = result.text.partition("\n")[0]
            proof.record(run, result.path, result.line, result.rule, text)
    if not (run.passed or run.skipped):
        run.doubt = proof.NOTHING
    elif not went_to_a_prover:
        run.doubt = proof.NO_PROVER
    for line in analysis.command_lines:
        run.doubt = proof.limit_in(line) or run.doubt


def _is_open_proof(kind: str, rule: str) -> bool:
    """The first reports gave warnings the kind `open` too. These rules are those of warnings."""
    is_a_warning = rule.startswith(("VC_INCONSISTENT", "VC_UNREACHABLE", "VC_DEAD"))
    return kind == "open" and rule.startswith("VC_") and not is_a_warning


class Gnatprove(Runner):
    name = proof.NAME
    output = Output(
        GnatproveReader,
        sarif=_read_sarif,
        files=("gnatprove.out",),
        told_once=proof.told_once,
        fatal=r": (?:error|GNAT) ",
    )
    ecosystem = "ada"

    def detect(self, package: Package) -> None:
        """A proof is slow, so it runs only for a claim that names the prover."""
        from ...bulk import files_with
        from ..shared.ada import own_projects

        projects = own_projects(package) if package.checks.get(self.ecosystem) else []
        if not (projects and package.program("gnatprove")):
            return
        if not any(files_with(package.source, ["SPARK_Mode", "Spark_Mode"])):
            return
        by_alire = any(check.name == "alr build" for check in package.all_checks)
        program = "alr --non-interactive exec -- gnatprove" if by_alire else "gnatprove"
        names = (shlex.quote(posixpath.basename(each.path)) for each in projects)
        command = " && ".join(f"{program} -P {name} --report=all" for name in names)
        package.add(CheckKind.LINT, "gnatprove", command, when="requested")

    def checks_only_a_part(self, step: Step) -> str:
        return proof.limit_in(" ".join(step.arguments))


RUNNER = Gnatprove()
