"""`holdsup attempt` with the real agents, against the scripted model."""

import pytest

from support.agents import adds
from support.terminals import journal

pytestmark = [pytest.mark.agents, pytest.mark.timeout(600)]

TASK = "Tidy up add"
ARGUMENTS = {"aider": ["--message", TASK], "codex": ["exec", "-s", "workspace-write", TASK]}


@pytest.mark.parametrize("agent", ARGUMENTS)
def test_the_agent_is_told_of_its_failure_and_only_its_fix_is_applied(repo, stage, agent):
    # The model's own edit blocks for aider would quote the project's file, not the scratch one.
    block = "calc.py\n```\n<<<<<<< SEARCH\n    return a - b\n=======\n    return b + a\n"
    fix = {"say": f"{block}>>>>>>> REPLACE\n```\n\nDone."} if agent == "aider" else adds("b + a")
    scene = stage(adds("a - b"), fix)
    head = repo.git("rev-parse", "HEAD")
    argv = [*getattr(scene, agent)(), *ARGUMENTS[agent]]
    done = repo.holdsup("attempt", "--apply", "--", *argv, env=scene.env)
    assert done.returncode == 0, done.stdout + done.stderr
    assert [verdict["false_claim"] for verdict in journal(repo)] == [True, False]
    assert "FAILED test_calc.py::test_add" in scene.requests()
    assert (repo.git("status", "--porcelain"), repo.git("rev-parse", "HEAD")) == ("M calc.py", head)
    assert "b + a" in (repo.root / "calc.py").read_text()
