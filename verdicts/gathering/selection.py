"""Choose the checks for a request."""

from collections.abc import Sequence
from pathlib import Path

from ...core.commands import read_command
from ...core.records import OF_TOOLS, CheckKind, Claim, ClaimKind
from ...core.tools import is_an_analyser
from ...evidence.checks import Check
from ...evidence.checks.expansion import expand, kind_of
from ...evidence.checks.narrowing import is_narrowed
from ...evidence.detection import detect_checks
from ...evidence.detection.nearest import nearest_checks
from ...evidence.source import Source
from ..config.model import Config
from ..request import Request


def available_checks(
    config: Config, frozen: Source, source: Source, root: Path, *, clean: bool = False
) -> list[Check]:
    """Configured checks, and detected ones of each kind that the config leaves out."""
    configured_kinds = {
        kind_in(check, frozen) for check in config.named_checks if not _only_analyses(check, frozen)
    }
    if any(check.when == "always" for check in config.named_checks):
        configured_kinds.add(CheckKind.TESTS)
    found = _detected(frozen, source, root, clean=clean)
    detected = [c for c in found if c.kind not in configured_kinds]
    return [*config.named_checks, *detected]


def _detected(frozen: Source, source: Source, root: Path, *, clean: bool) -> list[Check]:
    detected = detect_checks(frozen, root, clean=clean)
    has_tests = any(check.kind is CheckKind.TESTS for check in detected)
    # A package that the change adds has no checks in the base, and must not escape for that.
    # Nor must one that it takes out of a workspace's command.
    may_drop_one = frozen.digest != source.digest and any(each.also_runs for each in detected)
    if source.paths - frozen.paths or may_drop_one or not has_tests:
        known = {(check.cwd, check.kind) for check in detected}
        # What a project writes down about its tests is read from the base alone.
        added = detect_checks(source, root, written=False, clean=clean)
        run = {folder for each in detected if each.written_in for folder in each.also_runs}
        known |= {(folder, CheckKind.TESTS) for folder in run}
        detected += [check for check in added if (check.cwd, check.kind) not in known]
    return detected


def choose_checks(
    request: Request,
    claims: Sequence[Claim],
    frozen: Source,
    source: Source,
    changed: Sequence[str],
) -> tuple[list[Check], bool]:
    """The checks to run, and whether they leave some of the project's tests out."""
    given = request.given_check
    chosen = [given, *request.criteria] if given else request.criteria
    unanswered = _unanswered(claims, chosen, source)
    if given and not unanswered:
        return chosen, is_narrowed(given, source)

    configured = request.config.named_checks
    root, clean = request.project.root, request.confinement.clean
    available = available_checks(request.config, frozen, source, root, clean=clean)
    detected = [check for check in available if check not in configured]
    near = [*configured, *nearest_checks(detected, request.cwd, changed, (frozen, source))]
    extra = [check for check in near if check in detected and check.when == "requested"]
    if not given:
        chosen = [*_usual(near, request, source), *chosen]
        chosen += _named_suites(extra, claims, chosen, source)
    for check in near:
        if check not in chosen and _is_asked_for(check, request, unanswered, source):
            chosen.append(check)
    left_out = [check for check in detected if check not in near]
    left_out += [check for check in extra if check not in chosen]
    if guessed := [c for c in chosen if c in detected and c.kind is not CheckKind.TESTS]:
        from ...evidence.detection.lint_paths import on_written_paths

        narrowed = {c: on_written_paths(c, frozen, request.project.root) for c in guessed}
        chosen = [narrowed.get(check, check) for check in chosen]
    return chosen, _leaves_tests_out(chosen, left_out, source)


def notes_on_unrun_tests(
    request: Request, claims: Sequence[Claim], chosen: Sequence[Check], source: Source
) -> list[str]:
    """The config keeps some suites for `--with`, and "all tests pass" was not checked for them."""
    if not any(claim.kind is ClaimKind.TESTS and claim.ok for claim in claims):
        return []
    return [
        f"The check {check.name} did not run. To run it, add `--with {check.name}`."
        for check in request.config.named_checks
        if check.when == "requested"
        and check not in chosen
        and kind_in(check, source) is CheckKind.TESTS
    ]


def _unanswered(claims: Sequence[Claim], chosen: Sequence[Check], source: Source) -> list[Claim]:
    """The claims about lint, types and builds that none of these checks speaks to."""
    runners = [runner for check in chosen for runner in expand(check, source).runners]
    kinds = {runner.kind.value for runner in runners if not is_an_analyser(runner.name)}

    def is_answered(claim: Claim) -> bool:
        if claim.tools and all(map(is_an_analyser, claim.tools)):
            return any(runs_a_tool_of(claim, check, source) for check in chosen)
        return claim.kind.value in kinds

    return [each for each in claims if each.kind in OF_TOOLS and not is_answered(each)]


def _only_analyses(check: Check, source: Source) -> bool:
    """A scanner or a prover does not stand in for the project's linter."""
    tools = [step.tool for step in expand(check, source).steps if step.tool]
    return bool(tools) and all(tool.by_name for tool in tools)


def _named_suites(
    extra: Sequence[Check], claims: Sequence[Claim], chosen: Sequence[Check], source: Source
) -> list[Check]:
    """Those whose runner a claim about tests names, where no chosen check runs it."""
    named: list[Check] = []
    for claim in claims:
        if claim.kind is not ClaimKind.TESTS:
            continue
        if not any(runs_a_tool_of(claim, check, source) for check in (*chosen, *named)):
            named += [check for check in extra if runs_a_tool_of(claim, check, source)]
    return named


def _usual(near: Sequence[Check], request: Request, source: Source) -> list[Check]:
    always = [check for check in near if check.when == "always"]
    return [check for check in always if not _is_repeated(check, request, source)]


def _is_repeated(check: Check, request: Request, source: Source) -> bool:
    """Whether one of the request's criteria already runs all that a usual check would."""
    runners = expand(check, source).runners
    is_detected = check not in request.config.named_checks
    for other in request.criteria:
        if other.cwd != check.cwd:
            continue
        if other.command == check.command:
            return True
        has_same_runners = bool(runners) and expand(other, source).runners == runners
        if is_detected and has_same_runners and not is_narrowed(other, source):
            return True
    return False


def _is_asked_for(check: Check, request: Request, claims: Sequence[Claim], source: Source) -> bool:
    if check.name in request.options.checks:
        return True
    is_detected = check not in request.config.named_checks
    for claim in claims:
        if claim.kind.value != kind_in(check, source).value:
            continue
        if claim.tools and not runs_a_tool_of(claim, check, source):
            continue
        # Naming its tool is asking for a detected check. One in the config waits for --with.
        if check.when != "requested" or (claim.tools and is_detected):
            return True
    return False


def runs_a_tool_of(claim: Claim, check: Check, source: Source) -> bool:
    lines = map(read_command, expand(check, source).commands)
    kind = CheckKind(claim.kind)
    return any(tool.name in claim.tools for line in lines for tool in line.tools_for(kind))


def _leaves_tests_out(chosen: Sequence[Check], left_out: Sequence[Check], source: Source) -> bool:
    if any(check.kind is CheckKind.TESTS for check in left_out):
        return True
    tests = [check for check in chosen if kind_in(check, source) is CheckKind.TESTS]
    return all(is_narrowed(check, source) for check in tests)


def kind_in(check: Check, source: Source) -> CheckKind:
    return kind_of(check, expand(check, source))
