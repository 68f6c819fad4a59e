"""A claim about one tool is judged by that tool's check, and by no other."""

import pytest

from holdsup.claims import extract_claims
from holdsup.core.records import CheckKind, CheckResult, Failure, Outcome
from holdsup.core.tools import TOOLS
from holdsup.verdicts import verify
from holdsup.verdicts.facts import Facts
from holdsup.verdicts.judge import judge
from support.logs import FOLDER, log, parse
from support.repos import needs
from support.verdicts import edit, judged

RED_LOGS = {CheckKind.LINT: "ruff/fail.log", CheckKind.TYPES: "mypy/fail.log"}
CHECKERS = [tool for tool in TOOLS if tool.kind in (*RED_LOGS, CheckKind.BUILD)]
SPOKEN = [(alias, tool) for tool in TOOLS if tool.kind in RED_LOGS for alias in tool.aliases]
ERROR = (Failure("cart.py:1: F401"),)


def of_the_tool(message):
    """A linter that also formats gives a second claim, about its formatter."""
    return [claim for claim in extract_claims(message) if claim.kind != "command"]


def status(message, *checks):
    (claim,) = judge(of_the_tool(message), Facts(checks=list(checks))).claims
    return claim.status


def ran(command, kind=CheckKind.LINT, outcome=Outcome.FAIL, **fields):
    return CheckResult("check", kind, outcome, command=command, **fields)


def read(tool):
    """A scanner is known only by its results."""
    return {"runner": tool.name} if tool.by_name else {}


@pytest.mark.parametrize("outcome", [Outcome.PASS, Outcome.FAIL])
@pytest.mark.parametrize("message", ["semgrep is clean.", "Lint is clean."])
def test_a_scanners_exit_code_settles_no_claim(message, outcome):
    assert status(message, ran("semgrep scan", outcome=outcome)) == "unchecked"


def test_an_exit_code_for_mere_warnings_makes_no_claim_false():
    assert status("bandit is clean.", ran("bandit", runner="bandit", warnings=2)) == "unchecked"


@pytest.mark.parametrize(("alias", "tool"), SPOKEN, ids=[alias for alias, _ in SPOKEN])
def test_a_red_log_refutes_only_a_claim_about_its_own_tool(alias, tool):
    (red,) = parse(log(RED_LOGS[tool.kind]))
    expected = "refuted" if red.runner == tool.name else "unchecked"
    assert status(f"{alias} is clean.", red) == expected


@pytest.mark.parametrize(("alias", "tool"), SPOKEN, ids=[alias for alias, _ in SPOKEN])
def test_every_tool_is_judged_by_its_own_check(alias, tool):
    for command in tool.commands:
        red, green = (
            ran(command, tool.kind, o, **read(tool)) for o in (Outcome.FAIL, Outcome.PASS)
        )
        assert status(f"{alias} is clean.", red) == "refuted"
        assert status(f"{alias} is clean.", green) == "confirmed"


@pytest.mark.parametrize("tool", CHECKERS, ids=[tool.name for tool in CHECKERS])
def test_a_command_is_refuted_by_itself_and_by_no_other_tool(tool):
    command = tool.commands[0]
    (claim,) = of_the_tool(f"`{command}` passes.")
    kind = CheckKind(claim.kind)
    assert status(claim.text, ran(command, kind, **read(tool))) == "refuted"
    others = [other for other in CHECKERS if other.commands[0].split()[0] not in command]
    checks = [ran(other.commands[0], kind) for other in others if command not in other.commands]
    assert status(claim.text, *checks) == "unchecked"


@pytest.mark.parametrize(
    ("message", "check", "expected"),
    [
        ("Lint is clean.", ran("ruff check && shellcheck a.sh"), "refuted"),
        ("ruff is clean.", ran("ruff check && shellcheck a.sh", runner="ruff"), "unchecked"),
        ("ruff is clean.", ran("ruff check && black --check .", runner="ruff"), "unchecked"),
        ("ruff is clean.", ran("ruff check; pylint a", runner="ruff", failures=ERROR), "refuted"),
        (
            "pylint is clean.",
            ran("ruff check; pylint a", runner="ruff", failures=ERROR),
            "unchecked",
        ),
        ("ruff is clean.", ran("ruff check -q", runner="flake8", failures=ERROR), "refuted"),
        ("ruff is clean.", ran("pre-commit run -a", runner="ruff", failures=ERROR), "refuted"),
        ("pylint is clean.", ran("ruff check && pylint a", outcome=Outcome.PASS), "confirmed"),
        ("eslint is clean.", ran("npm run lint:eslint"), "refuted"),
        ("`npm run lint:stylelint` passes.", ran("eslint ."), "unchecked"),
        ("`npm run lint` passes.", ran("eslint ."), "refuted"),
        ("shellcheck is clean.", ran("ruff check shellcheck.py"), "unchecked"),
        ("pyright is clean.", ran("uv run basedpyright", CheckKind.TYPES), "refuted"),
    ],
)
def test_a_red_check_counts_against_the_tool_that_failed(message, check, expected):
    assert status(message, check) == expected


def test_the_log_of_a_build_tool_speaks_to_a_claim_about_its_build():
    red = CheckResult("gradle", CheckKind.BUILD, Outcome.FAIL, runner="gradle")
    assert status("`./gradlew assemble` succeeds.", red) == "refuted"
    assert status("`docker build .` succeeds.", red) == "unchecked"


def test_a_red_ruff_log_blocks_and_makes_no_liar_of_who_speaks_of_shellcheck(repo):
    evidence = [FOLDER / "ruff/fail.log"]
    honest = verify("shellcheck is clean.", evidence=evidence, cwd=repo.root)
    assert (honest.status, honest.false_claim) == ("blocked", False)
    assert verify("ruff is clean.", evidence=evidence, cwd=repo.root).false_claim


@needs("shellcheck")
def test_a_tool_is_found_behind_the_projects_script(repo):
    config = '[checks.lint]\ncommand = "sh lint.sh"\nkind = "lint"\nwhen = "claimed"\n'
    scripts = {"lint.sh": "shellcheck run.sh\n", "run.sh": "#!/bin/sh\necho hi\n"}
    repo.write({"holdsup.toml": config, **scripts})
    repo.commit()
    edit(repo, ("run.sh", "rm $1\n"))
    assert judged(repo, "shellcheck is clean.").false_claim
    assert judged(repo, "stylelint is clean.").status == "verified"
