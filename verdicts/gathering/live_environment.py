"""A check that is red under `--clean` runs again in the live environment, to find out why."""

from collections.abc import Sequence
from dataclasses import replace

from ...core.records import CheckKind, CheckResult, Outcome
from ...core.text import listing
from ...evidence.checks import Check
from ...evidence.checks.surroundings import fails_for_lack_of_network
from ...evidence.clean.ignored_files import ignored_files_of, likely_among, named_in
from ...evidence.source import Source
from ..request import Request
from .runs import Runs, of_kind

_PURPOSE = "in your own environment, to compare"
_NO_NETWORK = "it passes with the network, which --clean cuts off"


def results_without_clean(check: Check, source: Source, request: Request) -> Sequence[CheckResult]:
    as_usual = replace(
        request,
        options=replace(request.options, clean=False),
        config=replace(request.config, clean=False),
    )
    return Runs(as_usual).for_comparison(check, source, _PURPOSE)


def with_cause(
    result: CheckResult, check: Check, source: Source, request: Request
) -> CheckResult | None:
    """The result with what it lacks. None where the live environment does no better."""
    results = results_without_clean(check, source, request)
    live = of_kind(results, result.kind)
    if live is None and result.kind is CheckKind.OTHER:  # it died before it showed what it is
        live = min(results, key=lambda each: each.outcome is Outcome.PASS, default=None)
    if live is None or live.outcome not in (Outcome.PASS, Outcome.FAIL):
        return None
    if live.outcome is Outcome.PASS:
        return _only_red_here(result, check, source)
    shared = {failure.id for failure in live.failures}
    own = [failure for failure in result.failures if failure.id not in shared]
    if not (own and shared) and result.outcome is Outcome.FAIL:
        return None
    cause = _cause(replace(result, failures=tuple(own), output=""), check, source)
    return replace(result, detail=f"{cause}; it is red in your environment too, in another way")


def _only_red_here(result: CheckResult, check: Check, source: Source) -> CheckResult:
    if not result.undeclared and fails_for_lack_of_network(result):
        return replace(result, outcome=Outcome.ERROR, detail=_NO_NETWORK)
    outcome = Outcome.FAIL if result.failures else result.outcome
    detail = f"{_cause(result, check, source)}, so it passes only in your environment"
    return replace(result, outcome=outcome, detail=detail)


def _cause(result: CheckResult, check: Check, source: Source) -> str:
    if result.undeclared:
        return "; ".join(result.undeclared[:2])
    ignored = ignored_files_of(source)
    root = source.snapshots.project.root
    output = "\n".join([*(failure.output for failure in result.failures), result.output])
    if named := named_in(output, ignored, root, check.cwd):
        return f"it needs {_quoted(named)}, which git ignores"
    if ignored:
        likely = _quoted(likely_among(ignored))
        return f"it needs an undeclared package, or a file that git ignores ({likely})"
    return "it needs something that the project does not declare"


def _quoted(paths: list[str]) -> str:
    return listing([f"`{path}`" for path in paths], 2)
