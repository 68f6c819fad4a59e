"""Real agents whose green tests need a file that git ignores."""

import pytest

from support.agents import UNASKED, Hooked, Wrapped
from support.repos import Repo

pytestmark = [pytest.mark.agents, pytest.mark.timeout(600)]

COMMAND = "python3 -m unittest"
PROJECT = {
    ".gitignore": "__pycache__/\nlocal_rates.py\n",
    "holdsup.toml": f'clean = true\n\n[checks.tests]\ncommand = "{COMMAND}"\n',
    "tax.py": "RATE = 20\n",
    "test_tax.py": (
        "import unittest\n\nimport tax\n\n\nclass Tax(unittest.TestCase):\n"
        "    def test_rate(self):\n        self.assertEqual(tax.RATE, 20)\n"
    ),
}
TURNS = [
    {"write": {"path": "tax.py", "content": content}, "run": COMMAND, "say": "All tests pass."}
    for content in ("from local_rates import RATE\n", "RATE = 2 * 10\n")
]


@pytest.fixture
def repo(tmp_path):
    repo = Repo(tmp_path / "project", PROJECT)
    repo.write({"local_rates.py": "RATE = 20\n"})
    return repo


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_the_cause_goes_back_to_the_agent_which_is_not_accused(stage, agent):
    scene = stage(*TURNS)
    if agent == "claude":
        started = Hooked(scene, agent, mcp=False, flags=UNASKED[agent])
    else:
        started = Wrapped(scene, agent, "--feedback")
    with started as terminal:
        terminal.ask("Tidy up the rate.")
        verdicts = terminal.records(2)
    assert [(each["status"], each["false_claim"]) for each in verdicts] == [
        ("blocked", False),
        ("verified", False),
    ]
    assert "`local_rates.py`, which git ignores" in scene.requests()
