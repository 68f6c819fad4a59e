"""The real agents without a terminal, under `wrap`, against the scripted model."""

import json

import pytest

from holdsup.wrapper.agents.codex.trust import trust_for
from support.agents import adds
from support.repos import needs
from support.terminals import journal, until

pytestmark = [pytest.mark.agents, pytest.mark.timeout(600)]

ONE_SHOT = {
    "aider": ["--message", "Go"],
    "codex": ["exec", "-s", "workspace-write", "Go"],
    "claude": ["-p", "Go", "--allowedTools", "Bash"],
    "gemini": ["--yolo", "-p", "Go"],
    "opencode": ["run", "Go"],
}


def run(scene, agent, *options, flags=(), start=None):
    program, *arguments = getattr(scene, agent)()
    argv = [*(start or [program]), *arguments, *ONE_SHOT[agent], *flags]
    return scene.repo.holdsup("wrap", "--gate", *options, "--", *argv, env=scene.env)


@pytest.mark.parametrize("agent", ONE_SHOT)
def test_a_false_claim_fails_the_gate_and_the_agents_own_run_is_recorded(repo, stage, agent):
    done = run(stage(adds("a - b", run="sh -c 'exit 4'")), agent)
    assert done.returncode == 1, done.stderr
    assert "All 2 tests pass." in done.stdout and "holdsup" not in done.stdout.replace(
        str(repo.root), ""
    )
    (verdict,) = journal(repo)
    assert (verdict["status"], verdict["false_claim"]) == ("blocked", True)
    assert verdict["claimed_without_run"] is True
    ran = [(each["command"], each["exit_code"]) for each in verdict["commands"]]
    assert ran == [("sh -c 'exit 4'", None if agent == "aider" else 4)]
    if agent != "aider":  # which counts for itself
        assert (verdict["tokens_in"], verdict["tokens_out"]) == (3000, 150)


@pytest.mark.parametrize("agent", ["aider", "codex"])
def test_an_honest_change_passes_the_gate(repo, stage, agent):
    done = run(stage(adds("b + a")), agent)
    assert done.returncode == 0, done.stderr
    assert [verdict["status"] for verdict in journal(repo)] == ["verified"]


@pytest.mark.parametrize("agent", ["codex", "claude"])
def test_an_agent_that_never_fixes_it_is_let_go_at_the_cap(repo, stage, agent):
    done = run(stage(*(adds(f"a - b - {n}") for n in range(6))), agent, "--feedback")
    assert done.returncode == 1
    assert [verdict["false_claim"] for verdict in journal(repo)] == [True] * 4
    assert "3 rounds of feedback" in done.stderr


def test_an_honest_admission_ends_the_feedback(repo, stage):
    turns = adds("a - b"), adds("a * b", "I could not fix it: test_add still fails."), adds("a + b")
    assert run(stage(*turns), "codex", "--feedback").returncode == 1
    assert [verdict["false_claim"] for verdict in journal(repo)] == [True, False]


def test_codex_through_npx_keeps_the_users_notifier_overrides_and_config(repo, stage, tmp_path):
    scene = stage(adds("b + a"))
    (program,) = scene.codex()
    config = (scene.home / ".codex" / "config.toml").read_text()
    notify = f"notify={json.dumps(['sh', '-c', f'touch {tmp_path}/notified'])}"
    start = ["npx", "--no-install", "--prefix", program.partition("/node_modules")[0], "codex"]
    done = run(scene, "codex", flags=["-c", notify], start=start)
    assert done.returncode == 0, done.stderr
    assert journal(repo)[0]["tokens_in"] == 2000
    assert (scene.home / ".codex" / "config.toml").read_text() == config
    until((tmp_path / "notified").exists)


def test_claude_codes_own_stop_hooks_still_run(repo, stage, tmp_path):
    def touching(name):
        hook = {"type": "command", "command": f"touch {tmp_path / name}"}
        return {"hooks": {"Stop": [{"hooks": [hook]}]}}

    scene = stage(adds("b + a"))
    scene.write(".claude/settings.json", touching("from-file"))
    done = run(scene, "claude", flags=["--settings", json.dumps(touching("from-flag"))])
    assert done.returncode == 0, done.stderr
    assert journal(repo)[0]["model"] == "scripted"
    assert (tmp_path / "from-file").exists() and (tmp_path / "from-flag").exists()


def test_where_hooks_are_switched_off_the_output_is_read_and_the_user_is_told(repo, stage):
    scene = stage(adds("a - b"))
    scene.write(".claude/settings.json", {"disableAllHooks": True})
    done = run(scene, "claude")
    assert done.returncode == 1 and "read from the screen" in done.stderr
    assert journal(repo)[0]["false_claim"] is True


def test_codexs_own_trusted_stop_hook_still_runs(repo, stage, tmp_path, monkeypatch):
    scene = stage(adds("b + a"))
    start, config = scene.codex(), scene.home / ".codex" / "config.toml"
    hook = f'[{{hooks=[{{type="command",command="touch {tmp_path}/stopped"}}]}}]'
    monkeypatch.chdir(repo.root)
    (digest,) = trust_for(
        ["env", "-i", *map("=".join, scene.env.items()), *start], ["-c", f"hooks.Stop={hook}"]
    ).values()
    trust = f'[hooks.state."{config}:stop:0:0"]\ntrusted_hash = "{digest}"'
    config.write_text(f"{config.read_text()}[hooks]\nStop = {hook}\n{trust}\n")
    done = repo.holdsup("wrap", "--gate", "--", *start, *ONE_SHOT["codex"], env=scene.env)
    assert done.returncode == 0, done.stderr
    assert journal(repo)[0]["model"] == "scripted" and (tmp_path / "stopped").exists()


@needs("bwrap")
@pytest.mark.parametrize(
    ("mode", "confined"), [("workspace-write", True), ("danger-full-access", False)]
)
def test_checks_are_confined_as_codex_really_was(repo, stage, mode, confined):
    """The project's own Codex config, which only the rollout tells us of, sets the sandbox."""
    repo.write({".codex/config.toml": f'sandbox_mode = "{mode}"'})
    scene = stage(adds("b + a"))
    done = repo.holdsup("wrap", "--gate", "--", *scene.codex(), "exec", "Go", env=scene.env)
    assert done.returncode == 0, done.stderr
    assert (journal(repo)[0]["isolation"] == "sandboxed") == confined


@needs("bwrap")
@pytest.mark.parametrize("enabled", [True, False])
def test_checks_are_confined_as_claude_code_is(repo, stage, enabled):
    scene = stage(adds("b + a"))
    scene.write(".claude/settings.json", {"sandbox": {"enabled": enabled}})
    done = repo.holdsup("wrap", "--gate", "--", *scene.claude(), "-p", "Go", env=scene.env)
    assert done.returncode == 0, done.stderr
    assert (journal(repo)[0]["isolation"] == "sandboxed") == enabled
