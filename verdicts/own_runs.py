"""Set the commands that the agent ran beside ours."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ..core.records import AgentCommand, CheckKind, CheckResult, Claim, ClaimKind, Outcome
from ..evidence.logs import runners_named

_WRAPPING = re.compile(r"""^\S*sh -l?c (['"]?)(.*)\1$""", re.DOTALL)
_NOISE = re.compile(
    r"\b(?:uv|poetry|pdm) run |\bnpx |\S*/bin/|(?<=npm )run "
    r"|\s(?:-[qv]+|--quiet|--verbose|--no-fail-fast|--tb=\w+|2>&1)(?=\s|$)"
)
_LOOKS_LIKE_TESTS = re.compile(r"(?i)test|spec|check|verify|\b(?:tox|nox|make|just|ci)\b")


def excused_by_agents_run(result: CheckResult, commands: Sequence[AgentCommand]) -> CheckResult:
    """Red here and green there, on the same source, means that the surroundings differ."""
    ours = result.command or ""
    # A pipe or a list hides the exit code that counts.
    plain = (each for each in commands if not re.search(r"[|;]", each.command))
    same = [each for each in plain if _essence(each.command) == _essence(ours)]
    was_green = same and same[-1].exit_code == 0 and not same[-1].edited_since
    if result.outcome is Outcome.FAIL and was_green:
        detail = "red here, but green when the agent ran it on the same source"
        return replace(result, outcome=Outcome.AMBIGUOUS, detail=detail)
    return result


def claimed_without_run(
    claims: Sequence[Claim], commands: Sequence[AgentCommand] | None
) -> bool | None:
    if commands is None:
        return None
    says_so = any(claim.kind is ClaimKind.TESTS and claim.ok for claim in claims)
    return says_so and not any(may_run_tests(each.command) for each in commands)


def may_run_tests(command: str) -> bool:
    command = _WRAPPING.sub(r"\2", command)
    if any(runner.kind is CheckKind.TESTS for runner in runners_named(command)):
        return True
    launchers = r"(?:^|[;&|]\s*)((?:npm|pnpm|yarn|bun|make|just|task|nox|(?:ba)?sh|\.?/)[^;&|]*)"
    return any(_LOOKS_LIKE_TESTS.search(part) for part in re.findall(launchers, command))


def _essence(command: str) -> str:
    plain = _NOISE.sub("", _WRAPPING.sub(r"\2", command.strip()))
    return re.sub(r"^python[\d.]* -m ", "", " ".join(plain.split()))
