import json
import os
import subprocess
import tomllib

import pytest

from holdsup.cli.main import main
from holdsup.wrapper.install import plans
from holdsup.wrapper.install.jsonc import Document
from support.homes import files
from support.repos import HOLDSUP
from support.terminals import journal

AGENTS = ["codex", "claude-code", "gemini", "opencode", "cursor", "copilot"]
THEIR_HOOK = '{"hooks": [{"type": "command", "command": "say holdsup is done"}]}'
CODEX = '# mine\nmodel = "x"  # why\n\n[mcp_servers.other]\ncommand = "other"\n\n# next\n[tui]\n'


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize("flags", [[], ["--user"]])
def test_it_can_be_tried_repeated_and_undone(repo, home, capsys, agent, flags):
    before = files(home.parent)
    assert main(["install", agent, *flags, "--dry-run"]) == 0
    assert files(home.parent) == before and "Would create" in capsys.readouterr().out

    assert main(["install", agent, *flags]) == 0
    after = files(home.parent)
    added = {name: text.decode() for name, text in after.items() if name not in before}
    assert {name.split("/")[0] for name in added} == {"home" if flags else "project"}
    text = "".join(added.values()).replace('", "', " ")
    assert f"{HOLDSUP} hook {agent}" in text and "mcp" in text

    main(["install", agent, *flags])
    main(["uninstall", agent, *flags, "--dry-run"])
    assert files(home.parent) == after and "installed already" in capsys.readouterr().out
    assert main(["uninstall", agent, *flags]) == 0
    assert files(home.parent) == before


@pytest.mark.parametrize(
    ("agent", "name", "text"),
    [
        (
            "gemini",
            ".gemini/settings.json",
            f'{{\n    // mine\n    "hooks": {{"AfterAgent": [{THEIR_HOOK}]}}, // too\n}}\n',
        ),
        ("claude", ".mcp.json", '{\n\t"mcpServers": {\n\t\t"é": {"command": "x"}\n\t}\n}'),
        ("opencode", "opencode.jsonc", '{\r\n  "model": "a/b" // cheap\r\n}\r\n'),
        ("codex", ".codex/config.toml", CODEX),
        ("codex", ".codex/config.toml", CODEX.replace("\n", "\r\n")),
        ("codex", ".codex/config.toml", 'model = "x"'),
        ("codex", ".codex/config.toml", f"\ufeff{CODEX}"),
        ("claude", ".mcp.json", '\ufeff{"mcpServers": {"a": {}}}\n'),
    ],
)
def test_the_rest_of_a_file_stays_byte_for_byte(repo, home, agent, name, text):
    path = repo.root / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode())
    path.chmod(0o640)
    assert main(["install", agent]) == 0
    changed = path.read_bytes().decode("utf-8-sig")
    settings = tomllib.loads(changed) if agent == "codex" else Document(changed).get()
    assert HOLDSUP in json.dumps(settings) and path.stat().st_mode & 0o777 == 0o640
    assert main(["uninstall", agent]) == 0
    assert path.read_bytes() == text.encode()


def test_codex_servers_in_an_inline_table_are_kept(repo, home):
    repo.write({".codex/config.toml": 'mcp_servers = {other = {command = "x"}}  # mine\n'})
    path = repo.root / ".codex/config.toml"
    for verb, names in (("install", {"other", "holdsup"}), ("uninstall", {"other"})):
        assert main([verb, "codex"]) == 0
        assert tomllib.loads(path.read_text())["mcp_servers"].keys() == names
        assert "# mine" in path.read_text()


def test_what_the_user_wrote_after_our_table_stays(repo, home):
    main(["install", "codex"])
    path = repo.root / ".codex/config.toml"
    path.write_text(path.read_text() + '[mcp_servers.holdsup.env]\nA = "1"\n\n# about tui\n[tui]\n')
    assert main(["uninstall", "codex"]) == 0
    assert path.read_text() == "\n# about tui\n[tui]\n"


def test_installing_again_mends_the_path_and_keeps_the_users_tuning(repo, home):
    hook = {"type": "command", "command": "'/old place/holdsup' hook claude-code", "timeout": 5}
    server = {"command": "/old/holdsup", "args": ["mcp"], "env": {"A": "1"}}
    repo.write({".claude/settings.json": json.dumps({"hooks": {"Stop": [{"hooks": [hook]}]}})})
    repo.write({".mcp.json": json.dumps({"mcpServers": {"holdsup": server}})})
    main(["install", "claude-code"])
    now = {name: json.loads(text) for name, text in files(repo.root).items() if ".json" in name}
    hook["command"], server["command"] = f"{HOLDSUP} hook claude-code", HOLDSUP
    stops = [group["hooks"] for group in now[".claude/settings.json"]["hooks"]["Stop"]]
    [[mended]] = [group for group in stops if group[0]["command"].endswith("hook claude-code")]
    assert hook.items() <= mended.items()
    assert now[".mcp.json"] == {"mcpServers": {"holdsup": server}}


@pytest.mark.parametrize(
    ("agent", "name", "text", "cause"),
    [
        ("claude-code", ".mcp.json", '{\n"mcpServers": {\n', "line 3"),
        ("claude-code", ".mcp.json", "[]", "top level is not an object"),
        ("cursor", ".cursor/hooks.json", '{"hooks": {"stop": 1}}', "`hooks.stop` is not a list"),
        ("codex", ".codex/config.toml", "model = \n", "line 1"),
        ("codex", ".codex/config.toml", "mcp_servers = 1\n", "not a table"),
        ("opencode", ".opencode/plugins/holdsup.js", "// mine\n", "not written by holdsup"),
    ],
)
def test_one_unusable_file_leaves_all_alone(repo, home, capsys, agent, name, text, cause):
    repo.write({name: text})
    before = files(repo.root)
    assert main(["install", agent]) == 2
    error = capsys.readouterr().err
    assert name in error and cause in error
    assert files(repo.root) == before


def test_a_link_into_dotfiles_stays_a_link(repo, home, tmp_path):
    real, link = tmp_path / "dotfile.json", home / ".gemini/settings.json"
    real.write_text("{}\n")
    link.parent.mkdir(parents=True)
    link.symlink_to(real)
    main(["install", "gemini", "--user"])
    assert link.is_symlink() and "AfterAgent" in real.read_text()
    main(["uninstall", "gemini", "--user"])
    assert link.is_symlink() and real.read_text() == "{}\n"


def test_a_shared_file_has_the_bare_name_where_that_is_on_path(repo, home, tmp_path, monkeypatch):
    (tmp_path / "holdsup").symlink_to(HOLDSUP)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    main(["install", "cursor"])
    hooks = json.loads((repo.root / ".cursor/hooks.json").read_text())
    assert (hooks["version"], hooks["hooks"]["stop"][0]["command"]) == (1, "holdsup hook cursor")


def test_without_the_sdk_only_the_hook_is_installed(repo, home, capsys, monkeypatch):
    monkeypatch.setattr(plans, "find_spec", lambda name: None)
    assert main(["install", "claude-code"]) == 0
    assert "'.[mcp]'" in capsys.readouterr().out and not (repo.root / ".mcp.json").exists()


@pytest.mark.parametrize(
    ("arguments", "way_out"),
    [("aider", "holdsup wrap"), ("vim", "codex, claude-code"), ("git --user", "Leave out")],
)
def test_a_target_that_cannot_be_is_explained(home, capsys, arguments, way_out):
    assert main(["install", *arguments.split()]) == 2
    assert way_out in capsys.readouterr().err


def commit(repo, *flags):
    argv = ["git", "commit", "-m", "Change", *flags]
    return subprocess.run(argv, cwd=repo.root, capture_output=True, text=True)


def test_a_real_commit_is_judged_by_what_is_staged(repo, home):
    repo.write({"holdsup.toml": '[checks.adds]\ncommand = "grep -q + calc.py"\n'})
    head = repo.commit()
    assert main(["install", "git"]) == 0
    repo.replace("calc.py", "a + b", "a - b")
    repo.git("add", "calc.py")
    repo.replace("calc.py", "a - b", "b + a")

    refused = commit(repo)
    assert refused.returncode == 1 and "--no-verify" in refused.stderr
    assert repo.git("rev-parse", "HEAD") == head
    assert commit(repo, "-a").returncode == 0
    assert commit(repo, "--amend").returncode == 0  # nothing is staged, so nothing is judged
    assert [verdict["status"] for verdict in journal(repo)] == ["blocked", "verified"]


@pytest.mark.parametrize(
    "script",
    [
        '#!/usr/bin/env bash\nset -eu\necho "ran as $(basename "$0")"\nexit 1\n',
        '#!/usr/bin/env python3\nraise SystemExit("ran as pre-commit")\n',
    ],
)
def test_an_earlier_hook_on_the_hooks_path_runs_first_and_is_put_back(repo, home, script):
    repo.git("config", "core.hooksPath", "my hooks")
    repo.write({"my hooks/pre-commit": script})
    (repo.root / "my hooks/pre-commit").chmod(0o755)
    before = files(repo.root)
    assert main(["install", "git"]) == main(["install", "git"]) == 0
    assert (repo.root / "my hooks/pre-commit").read_text().count("gate --staged") == 1

    repo.git("add", "-A")
    refused = commit(repo)
    assert refused.returncode == 1 and refused.stderr.count("ran as pre-commit") == 1
    assert not journal(repo)
    assert main(["uninstall", "git"]) == 0
    assert files(repo.root) == before and os.access(repo.root / "my hooks/pre-commit", os.X_OK)


def test_the_gate_runs_after_an_earlier_hook_that_stages_a_change(repo, home):
    repo.write({"holdsup.toml": '[checks.adds]\ncommand = "grep -q + calc.py"\n'})
    repo.commit()
    repo.write({".git/hooks/pre-commit": "#!/bin/sh\n: >calc.py\nexec git add calc.py\n"})
    (repo.root / ".git/hooks/pre-commit").chmod(0o755)
    main(["install", "git"])
    assert commit(repo, "--allow-empty").returncode == 1
    assert [verdict["status"] for verdict in journal(repo)] == ["blocked"]
