"""Set the commands that the agent ran beside ours."""

from collections.abc import Sequence
from dataclasses import replace

from ..core.commands import read_command
from ..core.records import AgentCommand, CheckResult, Claim, ClaimKind, Outcome


def excused_by_agents_run(result: CheckResult, commands: Sequence[AgentCommand]) -> CheckResult:
    """Red here and green there, on the same source, means that the surroundings differ."""
    if result.outcome is not Outcome.FAIL:
        return result
    ours = read_command(result.command or "")
    same: list[AgentCommand] = []
    for command in commands:
        theirs = read_command(command.command)
        if not theirs.hides_exit_codes and theirs.does_the_same_as(ours):
            same.append(command)
    if not same or same[-1].exit_code != 0 or same[-1].edited_since:
        return result
    detail = "red here, but green when the agent ran it on the same source"
    return replace(result, outcome=Outcome.AMBIGUOUS, detail=detail)


def claimed_without_run(
    claims: Sequence[Claim], commands: Sequence[AgentCommand] | None
) -> bool | None:
    if commands is None:
        return None
    if not any(claim.kind is ClaimKind.TESTS and claim.ok for claim in claims):
        return False
    return not any(read_command(each.command).may_run_tests for each in commands)
