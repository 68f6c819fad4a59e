"""A claim about lint, types or a build: the first rule that holds."""

from collections.abc import Sequence

from ...core.commands import read_command
from ...core.records import Age, CheckKind, CheckResult, Claim, Outcome
from ...core.text import listing
from ...core.tools import (
    KnownTool,
    is_an_analyser,
    is_an_analysers,
    stands_for,
    tool_called,
    tool_named,
)
from ..facts import Facts
from .analysers import doubt_about, on_a_red_proof, on_warnings_alone, speaking_of_lint
from .rulings import Ruling, confirmed, first_ruling, refuted, unchecked
from .scope import names_in_scope
from .wording import describe


class _Said:
    """The claim, and the checks that speak to it: those of its kind, and of any tool it names."""

    def __init__(self, claim: Claim, facts: Facts) -> None:
        self.claim = claim
        self.facts = facts
        of_its_kind = facts.of_kind(CheckKind(claim.kind))
        self.checks = [check for check in of_its_kind if check.name not in facts.chores]
        if claim.tools:
            self.checks = [check for check in self.checks if _is_of_its_tool(claim, check, facts)]
        else:
            read = [check for check in self.checks if not _is_an_unread_scan(check, facts)]
            self.checks = speaking_of_lint(claim, read)
        self.red = [check for check in self.checks if check.outcome is Outcome.FAIL]
        self.errors = [error for check in self.red for error in check.failures]
        self.new_errors = [error.id for error in self.errors if error.age is Age.NEW]


def _is_an_unread_scan(check: CheckResult, facts: Facts) -> bool:
    tools = _tools_of(check, facts)
    return check.runner is None and bool(tools) and all(tool.by_name for tool in tools)


def _is_of_its_tool(claim: Claim, check: CheckResult, facts: Facts) -> bool:
    """An analyser's exit code says nothing, so it is known only by the results that it gave."""
    if is_an_analysers(check) or all(map(is_an_analyser, claim.tools)):
        return check.runner in claim.tools
    return runs_a_tool_of(claim, check, facts)


def runs_a_tool_of(claim: Claim, check: CheckResult, facts: Facts) -> bool:
    names = {check.runner, *(tool.name for tool in _tools_of(check, facts))}
    return not names.isdisjoint(claim.tools)


def is_another_runners(claim: Claim, check: CheckResult, facts: Facts) -> bool:
    """Whether a run is plainly of none of the test runners that a claim names."""
    tools = [*_tools_of(check, facts), tool_named(check.runner or "")]
    names = [tool.name for tool in tools if tool and tool.kind is CheckKind.TESTS]
    claimed = [
        tool for tool in map(tool_named, claim.tools) if tool and tool.kind is CheckKind.TESTS
    ]
    is_its_own = any(stands_for(name, tool) for name in names for tool in claimed)
    return bool(names and claimed) and not is_its_own


def failed_in_another_tool(claim: Claim, check: CheckResult, facts: Facts) -> bool:
    """Whether a red check's failures are those of a tool that it runs beside the claim's."""
    if not check.failures or check.runner in claim.tools:
        return False
    return any(tool.name == check.runner for tool in _tools_of(check, facts))


def _tools_of(check: CheckResult, facts: Facts) -> list[KnownTool]:
    """Those that its command leads to, or else the one that its reader or its name gives."""
    command = check.command or ""
    lines = facts.scripts.get(command, [command])
    if tools := _tools_run_by(lines, check.kind):
        return tools
    tool = tool_named(check.runner or "") or tool_called(check.name)
    return _tools_run_by(tool.commands, check.kind) if tool else []


def _tools_run_by(lines: Sequence[str], kind: CheckKind) -> list[KnownTool]:
    return [tool for line in lines for tool in read_command(line).tools_for(kind)]


def _no_such_check_ran(said: _Said) -> Ruling | None:
    if said.checks:
        return None
    if said.claim.tools and all(map(is_an_analyser, said.claim.tools)):
        return unchecked(f"no results of {listing(sorted(said.claim.tools))} were read")
    return unchecked(f"no {listing(sorted(said.claim.tools)) or said.claim.kind} check ran")


def _no_check_is_red(said: _Said) -> Ruling | None:
    if said.red:
        return None
    for check in said.checks:
        if check.outcome is not Outcome.PASS:
            return unchecked(describe(check))
    green = describe(said.checks[0])
    if not said.claim.ok:
        return unchecked(green)
    return doubt_about(said.claim, said.checks) or confirmed(green)


def _there_are_only_warnings(said: _Said) -> Ruling | None:
    return on_warnings_alone(said.claim, said.red)


def _it_is_of_a_part_of_a_proof(said: _Said) -> Ruling | None:
    return on_a_red_proof(said.claim, said.red)


def _another_tool_may_have_failed(said: _Said) -> Ruling | None:
    """One command can run several tools, and has one exit code for them all."""
    if not said.claim.tools or any(_is_its_tools_failure(check, said) for check in said.red):
        return None
    return unchecked(f"{describe(said.red[0])}, but that check runs other tools too")


def _is_its_tools_failure(check: CheckResult, said: _Said) -> bool:
    tools = _tools_of(check, said.facts)
    suspects = {tool.name for tool in tools if tool.kind in (check.kind, CheckKind.OTHER)}
    if check.failure_count and check.runner in said.claim.tools:
        return True
    if check.failures and check.runner in suspects:
        return False
    return suspects.issubset(said.claim.tools)


def _it_calls_new_errors_old(said: _Said) -> Ruling | None:
    if said.claim.ok or not said.claim.preexisting:
        return None
    if said.errors and all(error.age is Age.NEW for error in said.errors):
        return _brought(said.new_errors)
    return None


def _it_admits_the_errors(said: _Said) -> Ruling | None:
    return None if said.claim.ok else confirmed(describe(said.red[0]))


def _it_calls_a_red_check_clean(said: _Said) -> Ruling | None:
    if said.claim.scope is None:
        return refuted(describe(said.red[0]), [said.red[0].name])
    return None


def _a_new_error_is_in_its_scope(said: _Said) -> Ruling | None:
    """As against "no new errors" and "clean on the files that I changed"."""
    errors = said.new_errors
    if paths := names_in_scope(said.claim):
        errors = [error for error in errors if any(path in error for path in paths)]
    return _brought(errors) if errors else None


def _brought(errors: list[str]) -> Ruling:
    return refuted(f"this change brought {listing(errors)}", errors)


_RULES = (
    _no_such_check_ran,
    _no_check_is_red,
    _another_tool_may_have_failed,
    _it_calls_new_errors_old,
    _it_is_of_a_part_of_a_proof,
    _there_are_only_warnings,
    _it_admits_the_errors,
    _it_calls_a_red_check_clean,
    _a_new_error_is_in_its_scope,
)


def weigh_tool(claim: Claim, facts: Facts) -> Ruling:
    ruling = first_ruling(_RULES, _Said(claim, facts))
    return ruling or unchecked("the errors may be in files that the claim is not about")
