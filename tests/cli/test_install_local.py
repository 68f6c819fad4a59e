"""`install --local` changes nothing that git sees, and `--no-mcp` leaves the server out."""

import json

import pytest

from holdsup.cli.main import main
from support.homes import files
from support.repos import HOLDSUP

AGENTS = ["codex", "claude-code", "gemini", "opencode", "cursor", "copilot"]
LOCAL = ".claude/settings.local.json"


def status(repo):
    return repo.git("status", "--porcelain", "--untracked-files=all")


def everything(repo):
    return files(repo.root.parent), (repo.root / ".git/info/exclude").read_text()


@pytest.mark.parametrize("agent", AGENTS)
def test_git_sees_nothing_and_it_can_be_repeated_and_undone(repo, home, capsys, agent):
    linked = repo.worktree("../linked")
    before = everything(repo)
    assert main(["install", agent, "--local"]) == 0
    after = everything(repo)
    written = b"".join(after[0].values()).decode().replace('", "', " ")
    assert f"{HOLDSUP} hook {agent}" in written and "mcp" in written
    assert status(repo) == status(linked) == ""

    main(["install", agent, "--local"])
    main(["uninstall", agent])
    assert everything(repo) == after and "installed already" in capsys.readouterr().out
    assert main(["uninstall", agent, "--local"]) == 0
    assert everything(repo) == before


def test_claude_code_gets_it_in_the_main_checkout_from_any_worktree(repo, home, monkeypatch):
    theirs = {"projects": {str(repo.root): {"allowedTools": []}, "/other": {}}}
    home.mkdir()
    (home / ".claude.json").write_text(json.dumps(theirs))
    linked = repo.worktree("../linked")
    monkeypatch.chdir(linked.root)
    main(["install", "claude", "--local"])
    assert (repo.root / LOCAL).exists() and not (linked.root / ".claude").exists()
    ours = json.loads((home / ".claude.json").read_text())["projects"][str(repo.root)]
    assert ours["mcpServers"] == {"holdsup": {"command": HOLDSUP, "args": ["mcp"]}}
    main(["uninstall", "claude", "--local"])
    assert (home / ".claude.json").read_text() == json.dumps(theirs)


def test_other_agents_get_it_in_each_worktree(repo, home, capsys):
    linked = repo.worktree("../linked")
    main(["install", "gemini", "--local"])
    assert all((each.root / ".gemini/settings.json").exists() for each in (repo, linked))
    assert "new worktree" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("agent", "committed"),
    [
        ("gemini", {".gemini/settings.json": "{}\n"}),
        ("claude", {LOCAL: "{}\n"}),
        ("codex", {".gitignore": "!.codex/*.json\n"}),
    ],
)
def test_a_file_that_git_shares_is_refused_with_the_way_out(repo, home, capsys, agent, committed):
    repo.write(committed)
    repo.commit()
    before = everything(repo)
    assert main(["install", agent, "--local"]) == 2
    assert "--user" in capsys.readouterr().err and everything(repo) == before


def test_a_link_does_not_lead_into_a_tracked_file(repo, home):
    repo.write({"shared/settings.json": "{}\n"})
    (repo.root / ".gemini").symlink_to("shared")
    repo.commit()
    assert main(["install", "gemini", "--local"]) == 2 and status(repo) == ""


def test_where_only_the_servers_file_is_tracked_the_hooks_are_installed(repo, home, capsys):
    repo.write({".codex/config.toml": 'model = "x"\n'})
    repo.commit()
    assert main(["install", "codex", "--local"]) == 0
    assert "MCP server was left out" in capsys.readouterr().out
    assert (repo.root / ".codex/hooks.json").exists() and status(repo) == ""


@pytest.mark.parametrize("is_committed", [False, True])
def test_the_projects_own_installation_is_not_undone(repo, home, is_committed):
    main(["install", "codex"])
    if is_committed:
        repo.commit()
    before = everything(repo)
    assert main(["uninstall", "codex", "--local"]) == 0 and everything(repo) == before


def test_a_private_file_does_not_pass_for_a_shared_one(repo, home, capsys):
    main(["install", "codex", "--local"])
    assert main(["install", "codex"]) == 2
    assert "uninstall codex --local" in capsys.readouterr().err


def test_settings_that_came_into_our_file_stay_private(repo, home):
    main(["install", "claude", "--local"])
    repo.replace(LOCAL, '{\n  "hooks"', '{\n  "model": "x",\n  "hooks"')
    main(["uninstall", "claude", "--local"])
    assert json.loads((repo.root / LOCAL).read_text()) == {"model": "x"} and status(repo) == ""


def test_a_file_that_git_saw_before_is_seen_again(repo, home):
    repo.write({LOCAL: '{"model": "x"}\n', ".git/info/exclude": "mine"})
    repo.write({"mine": ""})
    main(["install", "claude", "--local"])
    assert status(repo) == ""
    main(["uninstall", "claude", "--local"])
    assert status(repo) == f"?? {LOCAL}"


def test_gits_hook_is_local_unless_the_hooks_are_among_the_files(repo, home):
    assert main(["install", "git", "--local"]) == 0
    repo.git("config", "core.hooksPath", "hooks")
    assert main(["install", "git", "--local"]) == 2 and status(repo) == ""


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize("scope", [[], ["--local"], ["--user"]])
def test_the_server_can_be_left_out_and_taken_out(repo, home, agent, scope):
    main(["install", agent, *scope, "--no-mcp"])
    hooks_only = files(home.parent)
    written = b"".join(hooks_only.values())
    assert b"holdsup" in written and b'"mcp"' not in written
    main(["install", agent, *scope])
    assert files(home.parent) != hooks_only
    main(["install", agent, *scope, "--no-mcp"])
    assert files(home.parent) == hooks_only
