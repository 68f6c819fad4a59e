import subprocess

import pytest

from contract import agents
from contract.outputs import PROJECT
from contract.pinned import lost, pinned, run
from support.repos import Repo

INSTALLED = pinned("installed")


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize("agent", agents.AGENTS)
def test_the_hook_command_in_an_agents_settings_still_answers(tmp_path, agent):
    files = INSTALLED[agent]["files"]
    answer = agents.answer_to_a_false_claim(tmp_path / "project", agent, files)
    assert lost(INSTALLED[agent]["answer"], answer) == []


@pytest.mark.parametrize("target", INSTALLED)
def test_what_the_release_installed_is_recognised_and_removed(tmp_path, target):
    repo = Repo(tmp_path / "project")
    files = INSTALLED[target]["files"]
    agents.lay_out(repo, files)
    assert run(repo.root, "uninstall", target).code == 0
    left = [repo.root / name for name in files if (repo.root / name).exists()]
    assert [path for path in left if "holdsup" in path.read_text()] == []


def test_the_git_hook_still_gates_a_commit(tmp_path):
    repo = Repo(tmp_path / "project", PROJECT)
    agents.lay_out(repo, INSTALLED["git"]["files"])
    (repo.root / ".git/hooks/pre-commit").chmod(0o755)
    repo.replace("calc.py", "a + b", "a - b")
    done = subprocess.run(
        ["git", "commit", "-am", "Subtract"], cwd=repo.root, capture_output=True, text=True
    )
    assert done.returncode == 1 and "BLOCKED" in done.stdout + done.stderr
