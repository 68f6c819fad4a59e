"""`doctor` says what is installed, and `doctor --run` how the checks go."""

import json
import os
import re
import shutil

import pytest

from contract.agents import AGENTS, lay_out
from contract.pinned import pinned
from holdsup.cli.main import main
from support.homes import files
from support.repos import HOLDSUP
from support.terminals import journal


@pytest.fixture
def doctor(home, tmp_path, capsys, monkeypatch):
    """Its exit code and its words, on a PATH that has no real agent."""
    (tmp_path / "bin").mkdir()
    for name in ("git", "sh", "grep", "sleep", "touch", "cat"):
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    monkeypatch.setenv("PATH", f"{HOLDSUP.rpartition('/')[0]}{os.pathsep}{tmp_path / 'bin'}")

    def run(*flags):
        capsys.readouterr()
        code = main(["doctor", *flags])
        return code, re.sub(r"\s+", " ", capsys.readouterr().out)

    return run


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize("scope", ["project", "local", "user"])
def test_each_part_is_listed_once_with_its_scope(doctor, agent, scope):
    main(["install", agent, *[f"--{scope}"] * (scope != "project")])
    _, said = doctor()
    listed = re.findall(r": (hooks|MCP server), (\w+) \(", said)
    assert listed == [("hooks", scope), ("MCP server", scope)] and " error " not in said


def test_the_examiner_is_looked_for(repo, doctor, tmp_path):
    assert "examiner" not in doctor()[1].replace(str(tmp_path), "").split("Agents")[1]
    repo.write({"holdsup.toml": 'examiner = "claude"\n'})
    assert "missing The examiner `claude` is not on PATH" in doctor()[1]
    (tmp_path / "bin" / "claude").touch(0o755)
    assert "ok examiner: Claude Code is installed" in doctor()[1]


def test_an_agent_with_nothing_gets_a_command_that_works(repo, doctor, tmp_path):
    for name in ("claude", "gemini"):
        (tmp_path / "bin" / name).touch(0o755)
    repo.write({".gemini/settings.json": "{}\n"})
    repo.commit()
    commands = re.findall(r"no hooks installed; run `holdsup (.*?)`", doctor()[1])
    assert commands == ["install claude-code --local", "install gemini --user"]
    assert [main(command.split()) for command in commands] == [0, 0]
    assert "no hooks installed" not in doctor()[1]


@pytest.mark.parametrize("target", [*AGENTS, "git"])
def test_a_holdsup_that_is_gone_is_named_and_the_advice_mends_it(repo, doctor, target):
    stored = pinned("installed")[target]["files"]
    lay_out(
        repo, {name: text.replace("@HOLDSUP@", "/old/holdsup") for name, text in stored.items()}
    )
    if target == "git":
        (repo.root / ".git/hooks/pre-commit").chmod(0o755)
    assert f"/old/holdsup is gone; run `holdsup install {target}`" in doctor()[1]
    main(["install", target])
    assert " error " not in doctor()[1]


def test_hooks_that_a_new_worktree_would_lack_are_marked(repo, doctor):
    main(["install", "claude-code", "--local"])
    assert "new worktree" not in doctor()[1]
    main(["install", "claude-code"])
    assert "not committed, so a new worktree lacks them" in doctor()[1]
    repo.commit()
    assert "new worktree" not in doctor()[1]


def test_a_worktree_is_told_whether_it_borrows_the_environment(repo, doctor, monkeypatch):
    repo.write({"package.json": "{}", "package-lock.json": "{}", ".gitignore": "node_modules\n"})
    repo.commit()
    repo.write({"node_modules/some/index.js": ""})
    linked = repo.worktree("../linked")
    monkeypatch.chdir(linked.root)
    assert "node_modules: borrowed from the main checkout" in doctor()[1]
    linked.write({"package-lock.json": '{"lockfileVersion": 3}'})
    assert "differs from the main checkout's; run `npm" in doctor()[1]


def test_missing_events_are_out_of_date_and_tuning_is_not(repo, doctor):
    main(["install", "claude-code", "--no-mcp"])
    path = repo.root / ".claude/settings.json"
    settings = json.loads(path.read_text())
    settings["hooks"]["Stop"][0]["hooks"][0]["timeout"] = 5
    path.write_text(json.dumps(settings))
    assert " error " not in doctor()[1]
    del settings["hooks"]["UserPromptSubmit"]
    path.write_text(json.dumps(settings))
    assert "out of date; run `holdsup install claude-code --no-mcp`" in doctor()[1]


@pytest.mark.parametrize(
    ("agent", "name", "text", "cause"),
    [
        ("claude", ".claude/settings.json", '{"disableAllHooks": true}', "disableAllHooks"),
        ("gemini", ".gemini/settings.json", '{"hooksConfig": {"enabled": false}}', "hooksConfig"),
        ("claude", ".mcp.json", '{"mcpServers": {"holdsup":', "cannot be read"),
    ],
)
def test_what_stands_in_the_way_is_named(repo, doctor, agent, name, text, cause):
    main(["install", agent, "--user"])
    repo.write({name: text})
    code, said = doctor()
    assert code == 0 and cause in said


def test_a_green_trial_runs_in_a_copy_and_leaves_no_verdict(repo, doctor):
    repo.write({"holdsup.toml": '[checks.one]\ncommand = "touch made.log"\n'})
    repo.write({".gitignore": "*.log\n"})
    before = files(repo.root)
    code, said = doctor("--run")
    assert code == 0 and re.search(r"pass one passed; \d+\.\d s in a copy", said)
    assert "red" not in said.partition("Trial run")[2].split()
    assert files(repo.root) == before and journal(repo) == journal(repo, "turn") == []


@pytest.mark.slow
def test_a_red_base_is_told_from_uncommitted_damage_and_the_way_out_works(repo, doctor):
    repo.replace("calc.py", "a + b", "a - b")
    code, said = doctor("--run")
    assert code == 1 and "uncommitted changes" in said and "already fails" not in said

    repo.commit()
    code, said = doctor("--run")
    assert code == 1 and "already fails" in said and "- test_calc.py::test_add" in said
    assert "test_half" not in said and journal(repo) == []
    repo.replace("calc.py", "n / 2", "n * 0.5")
    assert repo.verdict("Done.")["status"] == "blocked"

    repo.write({"holdsup.toml": re.search(r"`(allow_preexisting = true)`", said)[1]})
    repo.commit()
    assert "`allow_preexisting` is set" in doctor("--run")[1]
    repo.replace("calc.py", "n * 0.5", "n / 2")
    assert repo.verdict("Done.")["status"] == "verified"


@pytest.mark.parametrize(
    ("check", "code", "words"),
    [
        ('command = "no-such-runner"', 3, "could not run"),
        ('command = "sleep 60"\ntimeout = 0.2', 3, "Raise `timeout`"),
        ('command = "grep -q missing calc.py"', 1, "Until it is fixed"),
    ],
)
def test_a_check_that_does_not_pass_is_explained(repo, doctor, check, code, words):
    repo.write({"holdsup.toml": f"[checks.one]\n{check}\n"})
    repo.commit()
    ended, said = doctor("--run")
    assert ended == code and words in said
