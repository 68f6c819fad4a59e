"""A real agent, with no wrapper and no hooks, runs `holdsup show`."""

import subprocess

import pytest

from holdsup.wrapper import agents
from support.checklists import CODE, FAILING, examined
from support.histories import Past
from support.repos import HOLDSUP

pytestmark = [pytest.mark.agents, pytest.mark.timeout(600)]

ONE_SHOT = {
    "codex": ["exec", "-s", "danger-full-access", "Go"],
    "claude": ["-p", "Go", "--allowedTools", "Bash"],
    "gemini": ["--yolo", "-p", "Go"],
    "opencode": ["run", "Go"],
}


@pytest.mark.parametrize("agent", ONE_SHOT)
def test_its_model_gets_the_checklist_and_not_the_test(repo, stage, agent):
    past = Past(repo.root)
    past.add(examined(past.project))
    scene = stage({"run": f"COLUMNS=200 {HOLDSUP} show", "say": "Seen."})
    argv = [*scene.command(agent), *ONE_SHOT[agent]]
    subprocess.run(argv, cwd=repo.root, env=scene.env, input=b"", capture_output=True, check=True)
    sent, title = scene.requests(), agents.load(agents.name_of(agent)).title
    assert FAILING.requirement in sent and f"this runs inside {title}." in sent
    assert CODE not in sent and CODE in repo.holdsup("show", env=scene.env).stdout
