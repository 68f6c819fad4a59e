"""What the three forms of GNATprove's results have in common, and how they add up.

The forms are its messages, the summary in gnatprove.out, and gnatprove.sarif. In a run of any of
them, `passed` counts the proved checks, `failed` the unproved and `skipped` the justified ones.
"""

import re

from ....core.records import Outcome, total
from ...logs.diagnostics import report
from ...logs.run import Run

NAME = "gnatprove"
MESSAGES, SUMMARY, SARIF = "messages", "summary", "SARIF"  # as a run's `form`

SILENT = "nothing shows that a check was proved. Give gnatprove.out too, or use --report=all"
NOTHING = "it proved nothing. Is SPARK_Mode on?"
FLOW_ONLY = "only data flow was analysed, which is not a whole proof"
LEGALITY_ONLY = "only SPARK's language rules were checked, which is not a proof"
NO_PROVER = "no check went to a prover, so this may be flow analysis alone"

_PARTIAL = re.compile(
    r"(?<!\S)(?:--mode[= ](?:check|check_all|stone|flow|bronze)|--limit-\w+(?:=\S*)?|-u"
    r"|--no-subprojects|--output-msg-only|--clean|(?<![=\w])[^\s=-]\S{0,200}\.ad[bs])(?!\S)"
)
# Counterexamples and hints change from run to run, so they are no part of a failure's id.
_ADVICE = re.compile(r" \((?:e\.g\. )| \[(?!CWE)")


def limit_in(command_line: str) -> str:
    """Why a run with these arguments is not a whole proof, if it is not."""
    found = _PARTIAL.search(command_line.partition(" -cargs")[0])
    return f"with {found[0]}, it is not a whole proof" if found else ""


def record(run: Run, path: str, line: object, severity: str, message: str) -> str:
    """Record an unproved check or an error, and return its id."""
    return report(run, path, line, severity, _ADVICE.split(message, maxsplit=1)[0])


def told_once(runs: list[Run]) -> list[Run]:
    """Take each thing from the form that tells it best. Trouble in any form stays."""
    runs = _without_first_steps(runs)
    by_form = {
        form: [run for run in runs if run.form == form] for form in (SUMMARY, SARIF, MESSAGES)
    }
    counting = max(by_form.values(), key=_worth_counting)
    named = (by_form[form] for form in (SARIF, MESSAGES, SUMMARY))
    naming = next((group for group in named if any(run.failures for run in group)), None)
    whole = sum(run.outcome is Outcome.PASS for run in counting)
    for group in by_form.values():
        for run in group:
            if naming and group is not naming:
                run.drop_failures()  # the runs that name the failures keep the result red
            if group is not counting:
                run.passed = run.failed = run.skipped = None
                if run.doubt in (SILENT, NO_PROVER) and whole >= len(group):
                    run.doubt = ""
    return runs


def _without_first_steps(runs: list[Run]) -> list[Run]:
    """A script may try a quicker mode before the whole proof."""
    last_whole = {(run.source, run.form): run.start for run in runs if run.outcome is Outcome.PASS}

    def is_a_first_step(run: Run) -> bool:
        is_quick = run.doubt in (FLOW_ONLY, LEGALITY_ONLY) or "--mode" in run.doubt
        is_followed = run.start < last_whole.get((run.source, run.form), -1)
        return is_quick and is_followed and not run.broken

    return [run for run in runs if not is_a_first_step(run)]


def _worth_counting(runs: list[Run]) -> tuple[int, bool]:
    """The form with the most unproved checks, and of those the first that has counts."""
    return total(run.failed for run in runs) or 0, any(run.passed for run in runs)
