"""The verdict is shown in the agent's window, and nobody waits for it without a reason."""

import subprocess

import pytest

from support.agents import UNASKED
from support.desk import BREAK_ADD, FEEDBACK, PYTEST, SWAP, UNDO, outcome
from support.repos import HOLDSUP
from support.terminals import until

pytestmark = [pytest.mark.agents, pytest.mark.timeout(900)]

CONFTEST = """\
import time
from pathlib import Path


def pytest_sessionstart():
    while Path({hold!r}).exists():
        Path({held!r}).touch()
        time.sleep(0.05)
"""
README_TEST = (
    "from pathlib import Path\n\n\ndef test_readme_shows_usage():\n"
    "    assert '## Usage' in Path('README.md').read_text()\n"
)


class Suite:
    """The project's tests, which can be kept from finishing."""

    def __init__(self, desk):
        self._hold, self._held = desk.gate("hold"), desk.gate("held")
        conftest = CONFTEST.format(hold=str(self._hold), held=str(self._held))
        files = {"README.md": "# calc\n\n## Usage\n", "test_readme.py": README_TEST}
        desk.repo.write(files | {"conftest.py": conftest})
        desk.repo.commit()

    def hold(self):
        self._held.unlink(missing_ok=True)
        self._hold.touch()

    def is_held(self):
        return self._held.exists()

    def release(self):
        self._hold.unlink(missing_ok=True)


@pytest.fixture
def suite(desk):
    suite = Suite(desk)
    yield suite
    suite.release()


def set_up_own_hook_and_status_line(desk):
    """The hook counts the stops in a file, which is given. The status line shows the branch."""
    stops = desk.gate("stops")
    hooks = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": f"echo >> {stops}"}]}]}}
    desk.repo.git("checkout", "-qb", "my-own-status")
    desk.stage.command(desk.agent)
    if desk.agent == "claude":
        status_line = {"type": "command", "command": "git branch --show-current"}
        desk.stage.write(".claude/settings.json", hooks | {"statusLine": status_line})
    else:
        desk.stage.write(".codex/hooks.json", hooks)
        with (desk.stage.home / ".codex/config.toml").open("a") as config:
            config.write('[tui]\nstatus_line = ["model-with-reasoning", "git-branch"]\n')
        desk.stage.trust_hooks()
    return stops


def test_each_checked_turn_gets_one_line_beside_what_the_user_set_up(desk, suite):
    stops = set_up_own_hook_and_status_line(desk)
    desk.start()

    suite.hold()
    desk.ask("Swap the operands", {"run": SWAP, "say": "Swapped. All tests pass."})
    desk.until(suite.is_held)
    if desk.agent == "claude":  # beside a second hook, Codex shows no hook's own words
        desk.until(lambda: desk.says_it_runs("pytest"))
    assert not desk.is_idle  # nothing backs the claim, so the agent waits
    suite.release()
    desk.verdict_on("Swapped. All tests pass.")
    assert desk.until(lambda: desk.lines) == ["verified"]

    assert desk.turn("What does half do?", {"say": "It divides by two."}) is None
    assert desk.lines == []

    admission = "I changed `add`, and `test_add` fails now."
    desk.turn("Make add count from one", {"run": BREAK_ADD, "say": admission})
    assert desk.until(lambda: desk.lines) == ["blocked"]

    desk.until(lambda: "my-own-status" in desk.screen)
    assert stops.read_text() == "\n" * 3


@pytest.mark.parametrize("desk", ["claude-wrap", "codex-wrap"], indirect=True)
def test_without_feedback_the_window_shows_what_runs_and_then_the_verdict(desk, suite):
    desk.start(options=())
    desk.turn("Swap the operands", {"run": SWAP, "say": "Swapped. All tests pass."})
    assert desk.until(lambda: desk.shown) == {"verified"}
    assert not desk.has_rung

    suite.hold()
    desk.ask("Speed up add", {"run": BREAK_ADD, "say": "Faster. All tests pass."})
    desk.until(lambda: suite.is_held() and desk.is_idle)
    desk.until(lambda: desk.says_it_runs("pytest"))
    suite.release()
    desk.until(lambda: "blocked" in desk.shown and desk.has_rung)
    assert not desk.feedback


def stop_at_once(desk, suite, prompt, *steps, say):
    """The agent takes another prompt while our run is held. Gives the verdict of that run."""
    desk.ask(prompt, *steps, {"meanwhile": suite.hold, "say": say})
    desk.until(lambda: suite.is_held() and desk.is_idle)
    answer = f"That was {len(prompt)} characters."
    desk.ask(f"How long was that, {len(desk.script.cues)}?", {"say": answer})
    desk.until(lambda: answer in desk.screen and desk.is_idle)
    assert not desk.records("verdict", message=say)
    suite.release()
    return desk.until(lambda: desk.records("verdict", message=say))[0]


def test_a_backed_claim_or_prose_lets_the_agent_stop_and_bad_news_follows(desk, suite):
    desk.start()
    backed = "Swapped. All 3 tests pass."
    verdict = stop_at_once(desk, suite, "Swap them", {"run": SWAP}, {"run": PYTEST}, say=backed)
    assert outcome(verdict) == "verified"
    assert not desk.feedback and not desk.has_rung

    mended = "I put the heading back. All 3 tests pass."
    desk.script.add({FEEDBACK: {"run": "git checkout README.md", "say": mended}})
    prose = {"write": {"path": "README.md", "content": "# calc\n\nIt adds.\n"}}
    verdict = stop_at_once(desk, suite, "Shorten the README", prose, say="Done: it is shorter.")
    assert verdict["status"] == "blocked"
    assert "test_readme_shows_usage" in desk.until(lambda: desk.feedback)[0]
    assert outcome(desk.verdict_on(mended)) == "verified"
    desk.until(lambda: "blocked" in desk.shown)


@pytest.mark.parametrize("desk", ["claude-hooks", "codex-wrap"], indirect=True)
def test_our_run_decides_though_the_agents_own_backs_its_claim(desk, suite):
    desk.start()
    steps = {"run": BREAK_ADD}, {"run": f"{PYTEST} test_readme.py"}
    backed = "I changed `add`. The tests in `test_readme.py` pass."
    assert stop_at_once(desk, suite, "Speed up add", *steps, say=backed)["status"] == "blocked"
    assert "test_add" in desk.until(lambda: desk.feedback)[0]
    desk.until(lambda: "blocked" in desk.shown)


def test_a_green_run_of_its_own_does_not_let_an_agent_go_that_changed_a_test(desk, suite):
    desk.start()
    gut = "sed -i 's/== 23/!= 0/' test_calc.py"
    steps = {"run": f"{BREAK_ADD} && {gut}"}, {"run": PYTEST}
    desk.ask("Speed up add", *steps, {"meanwhile": suite.hold, "say": "All 3 tests pass."})
    desk.until(suite.is_held)
    # The words of a hook that is installed for Codex are fixed, so they cannot name the command.
    is_fixed = (desk.agent, desk.way) == ("codex", "hooks")
    desk.until(lambda: desk.says_it_runs("the checks" if is_fixed else "pytest"))
    assert not desk.window.within(1, lambda: desk.is_idle)
    desk.script.add({FEEDBACK: {"run": UNDO, "say": "Undone."}})
    suite.release()
    assert desk.verdict_on("All 3 tests pass.")["status"] == "blocked"


def test_without_a_terminal_the_agent_waits_and_takes_the_feedback(desk, suite):
    prose = {"write": {"path": "README.md", "content": "# calc\n"}}
    mend = {"run": "git checkout README.md", "say": "I put it back."}
    desk.script.add({"Shorten": [prose, {"meanwhile": suite.hold, "say": "Done."}], FEEDBACK: mend})
    if desk.way == "wrap":
        start = [HOLDSUP, "wrap", "--feedback", "--gate", "--", *desk.stage.command(desk.agent)]
    else:
        start = desk.stage.installed(desk.agent)
    headless = {"claude": "-p", "codex": "exec"}[desk.agent]
    argv = [*start, *UNASKED[desk.agent], headless, "Shorten the README"]
    options = {"cwd": desk.repo.root, "env": desk.stage.env, "stdin": subprocess.DEVNULL}
    with subprocess.Popen(argv, **options) as agent:
        try:
            until(suite.is_held)
            with pytest.raises(subprocess.TimeoutExpired):
                agent.wait(1)
        finally:
            suite.release()
    assert agent.returncode == 0
    assert [each["status"] for each in desk.records("verdict")] == ["blocked", "verified"]
    assert "test_readme_shows_usage" in desk.feedback[0]


def test_esc_while_the_agent_waits_keeps_the_verdict_and_sends_nothing_back(desk, suite):
    desk.start()
    suite.hold()
    desk.ask("Speed up add", {"run": BREAK_ADD, "say": "Faster. All tests pass."})
    desk.until(suite.is_held)
    desk.window.send("\x1b")
    desk.until(lambda: desk.is_idle)
    suite.release()
    assert outcome(desk.verdict_on("Faster. All tests pass.")) == "false claim"
    assert not desk.window.within(3, lambda: desk.feedback)
