"""A turn that Esc or a failed request ends: its edits are the agent's, later ones the user's."""

import subprocess

import pytest

from support.desk import BREAK_ADD, PYTEST, SKIP_ITS_TEST, SWAP, TAMPER, outcome, paths, rules
from support.scripted_model import REFUSAL

pytestmark = [pytest.mark.agents, pytest.mark.timeout(900)]


def press_esc(desk, prompt, command):
    never = desk.gate(prompt)
    desk.ask(prompt, {"run": command}, {"wait": never, "say": "Too late."})
    desk.until(lambda: never in desk.script.holding)
    desk.window.send("\x1b")
    desk.until(lambda: "nterrupted" in desk.screen)


def fail_a_request(desk, prompt, command):
    desk.ask(prompt, {"run": command, "fail": 400})
    desk.until(lambda: REFUSAL in desk.screen)


def assert_later_edits_are_the_users(desk, cut):
    cut(desk, "Swap the operands", SWAP)
    (honest,) = desk.until(lambda: desk.records("verdict"))
    assert outcome(honest) == "verified"
    desk.rest()

    subprocess.run(TAMPER, shell=True, cwd=desk.repo.root, check=True)
    own = desk.turn("Run the suite", {"run": PYTEST, "say": "1 test passed, and 1 is skipped."})
    assert (outcome(own), rules(own)) == ("verified", set())
    desk.repo.git("checkout", ".")


@pytest.mark.parametrize("cut", [press_esc, fail_a_request])
def test_each_side_answers_for_its_own_edits(desk, cut):
    desk.start()
    # Codex calls no hook for a failed request, so there the turn goes on with the next prompt.
    if (desk.agent, desk.way, cut) != ("codex", "hooks", fail_a_request):
        assert_later_edits_are_the_users(desk, cut)

    cut(desk, "Speed up add", TAMPER)
    desk.rest()
    assert not desk.feedback  # nobody said that it was done
    claimed = desk.turn("How do the tests stand?", {"say": "All tests pass."})
    assert (claimed["status"], rules(claimed)) == ("blocked", {"test-skipped"})


@pytest.mark.parametrize("desk", ["claude-wrap", "claude-hooks"], indirect=True)
def test_the_users_own_command_is_theirs_and_what_the_agent_does_about_it_is_not(desk):
    desk.start()
    desk.turn("Explain add", {"say": "It adds."})
    subprocess.run(BREAK_ADD, shell=True, cwd=desk.repo.root, check=True)
    answer = "I noted that in `notes.py`."
    desk.script.add({"users-own": {"run": "echo '# skipped' > notes.py", "say": answer}})
    desk.window.send("!")
    desk.window.idle(0.5)
    desk.window.send(f"\x1b[200~{SKIP_ITS_TEST}; echo users-own\x1b[201~")
    desk.window.idle(1)
    desk.window.send("\r")
    verdict = desk.verdict_on(answer)
    assert (outcome(verdict), paths(verdict)) == ("verified", ["notes.py"])
