import shlex

import pytest

from holdsup.evidence.workspaces import AgentSandbox
from holdsup.wrapper.agents import recognise
from holdsup.wrapper.agents.agent import AgentRun
from holdsup.wrapper.agents.other import Other


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("codex ^ exec hi", "codex"),
        ("/opt/tools/bin/claude ^ -p hi", "claude-code"),
        ("npx -y @openai/codex@0.177.3 ^ exec", "codex"),
        ("npx -p @google/gemini-cli gemini ^", "gemini"),
        ("npm exec @anthropic-ai/claude-code -- ^ -p hi", "claude-code"),
        ("pnpm dlx opencode-ai@latest ^ run", "opencode"),
        ("uvx --from aider-chat==0.86.2 --python 3.12 aider ^ a.py", "aider"),
        ("uv tool run aider-chat ^", "aider"),
        ("env A=1 python3.11 -m aider ^ a.py", "aider"),
        ("node /lib/node_modules/@openai/codex/bin/codex.js ^", "codex"),
        ("python agent.py ^ codex", None),
        ("echo ^ codex", None),
        ("sh ^ -c codex", None),
        ("npx ^", None),
    ],
)
def test_an_agent_is_known_behind_a_path_or_launcher_and_so_is_where_flags_go(line, name):
    agent, command = recognise([word for word in shlex.split(line) if word != "^"], None)
    assert (None if isinstance(agent, Other) else agent.name) == name
    assert command.adding("^") == shlex.split(line)


def test_the_agent_flag_overrides_the_programs_name():
    assert recognise(["./start.sh"], "claude")[0].name == "claude-code"
    assert isinstance(recognise(["codex"], "other")[0], Other)


OPEN = 'sandbox_mode = "danger-full-access"'
WIDE = (
    'sandbox_mode = "workspace-write"\n'
    '[sandbox_workspace_write]\nnetwork_access = true\nwritable_roots = ["/data"]'
)


@pytest.mark.parametrize(
    ("flags", "config", "sandbox"),
    [
        ("", "", AgentSandbox()),
        ("", "not toml [", AgentSandbox()),
        ("", OPEN, None),
        ("-s read-only", OPEN, AgentSandbox()),
        ("exec --ignore-user-config", OPEN, AgentSandbox()),
        ("exec --sandbox=danger-full-access", "", None),
        ("-c sandbox_mode=danger-full-access", "", None),
        ("exec -- --yolo", "", AgentSandbox()),
        ("", WIDE, AgentSandbox(network=True, writable=("/data",))),
    ],
)
def test_codexs_sandbox_is_read_from_flags_and_config(
    tmp_path, monkeypatch, flags, config, sandbox
):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path))
    (tmp_path / "config.toml").write_text(config)
    agent, command = recognise(["codex", *flags.split()], None)
    assert agent.sandbox(AgentRun(tmp_path, command)) == sandbox
