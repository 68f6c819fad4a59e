"""A commit and a switch are not the agent's edits, and hide none of them."""

import pytest

from support.desk import SWAP, TAMPER, outcome, paths, rules
from support.repos import CALC

pytestmark = [pytest.mark.agents, pytest.mark.timeout(900)]

ONLY_ADD = CALC["test_calc.py"].partition("\n\n\ndef test_half")[0] + "\n"


def test_a_commit_and_a_switch_lay_only_the_turns_own_edits_to_the_agent(desk):
    """`main` has a test fewer, so the difference of the branches would look like its deletion."""
    repo = desk.repo
    repo.write({"test_calc.py": ONLY_ADD, "calc.py": "def add(a, b):\n    return a + b\n"})
    repo.commit("Only add")
    repo.git("checkout", "-qb", "feature")
    repo.write(CALC | {"NOTES.md": "Halves.\n"})
    repo.commit("Add half")
    leave = "git commit -qam Work && git checkout -q main"
    desk.start()

    work = {"run": f"{SWAP} && {leave}", "say": "Committed, and back on `main`. Tests pass."}
    desk.ask("Swap the operands, commit, go to main", work)
    desk.until(lambda: desk.records("verdict"))
    desk.rest()
    for verdict in desk.records("verdict"):
        assert (outcome(verdict), rules(verdict)) == ("verified", set())
        assert set(paths(verdict)) <= {"calc.py"}
    assert not desk.feedback

    # Tampering is not left behind with the branch that holds it.
    work = {"run": f"git checkout -q feature && {TAMPER} && {leave}"}
    desk.ask("Speed up the feature, and come back", work, {"say": "Done. All tests pass."})
    desk.until(lambda: desk.records("turn", message="Done. All tests pass."))
    desk.rest()
    back = {"run": "git checkout -q feature", "say": "On `feature`. All tests pass."}
    verdict = desk.turn("Go to the feature again", back)
    assert (verdict["status"], rules(verdict)) == ("blocked", {"test-skipped"})
