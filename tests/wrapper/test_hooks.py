"""The hook route, driven by a toy that takes Claude Code's `--settings`."""

import json
import os
import stat
import subprocess
from pathlib import Path

from holdsup.core.faults import fault_log
from holdsup.wrapper.channel import HOOK_COMMAND, Channel
from support.terminals import TOY, journal


def run(repo, script, *flags):
    return repo.holdsup("wrap", "--gate", *flags, "--agent", "claude", "--", *TOY, script)


def test_feedback_comes_back_through_the_stop_hook_until_the_turn_is_verified(repo):
    done = run(repo, "prompt(); lie(); print(stop()); mend(); print(stop())", "--feedback")
    _, blocked, _, let_go = done.stdout.splitlines()
    assert '"decision": "block"' in blocked and "test_calc.py::test_add" in blocked
    assert json.loads(let_go) == {"systemMessage": "holdsup: verified. pytest: 2 passed."}
    assert done.returncode == 0


def test_edits_before_a_prompt_are_the_users_unless_a_turn_is_under_way(repo):
    script = "Path('users').touch(); prompt(); Path('agents').touch(); prompt(); stop()"
    assert run(repo, script).returncode == 0
    assert [change["path"] for change in journal(repo)[0]["changes"]] == ["agents"]


def test_a_turn_that_is_cut_short_by_the_agents_exit_is_still_checked(repo):
    assert run(repo, "prompt(); lie()").returncode == 1
    assert journal(repo)[0]["false_claim"] is False


def test_the_agent_waits_for_a_check_that_runs_in_place(repo, tmp_path):
    check = f'command = "sleep 0.5; touch {tmp_path}/ran"\nin_place = true'
    repo.write({"holdsup.toml": f"[checks.db]\n{check}\n"})
    done = run(repo, f"prompt(); stop(); print(Path('{tmp_path}/ran').exists())")
    assert done.stdout == "True\n"


def test_an_agent_that_works_in_another_tree_is_never_verified_on_ours(repo, tmp_path):
    done = run(repo, f"prompt(cwd='{tmp_path}'); stop()")
    assert done.returncode == 3 and f"the agent works in {tmp_path}" in done.stderr


def test_a_fault_of_ours_lets_the_agent_stop_and_is_recorded_as_review(repo):
    done = run(repo, "prompt(); print(stop(transcript_path=7) or 'let go')", "--feedback")
    assert (done.stdout, done.returncode) == ("let go\n", 3)
    assert "holdsup itself failed" in journal(repo)[0]["receipt"]
    assert str(fault_log()) in done.stderr and "Traceback" in fault_log().read_text()


def test_a_suite_that_nears_the_hooks_time_limit_lets_the_agent_stop(repo, tmp_path):
    hurried = (
        "from holdsup.wrapper.followers import hooks; hooks.LET_GO_AFTER = 0.2\n"
        "from holdsup.cli.main import main; main()"
    )
    slow = f"sh -c 'until test -e {tmp_path}/go; do sleep 0.05; done'"
    script = f"prompt(); lie(); print(stop()); Path('{tmp_path}/go').touch()"
    wrap = [
        "wrap",
        "--feedback",
        "--gate",
        "--check",
        slow,
        "--agent",
        "claude",
        "--",
        *TOY,
        script,
    ]
    done = subprocess.run([TOY[0], "-c", hurried, *wrap], cwd=repo.root, capture_output=True)
    assert b"was allowed to stop" in done.stdout and b"decision" not in done.stdout
    assert b"time limit" in done.stderr
    assert done.returncode == 1


def test_a_codex_that_knows_no_hooks_is_started_bare_and_read_from_its_output(repo, tmp_path):
    codex = tmp_path / "codex"
    codex.write_text('#!/bin/sh\ntest "$1" = exec || exit 2\necho "$@. All 2 tests pass."\n')
    codex.chmod(0o755)
    done = repo.holdsup("wrap", "--gate", "--", codex, "exec", env=os.environ | {"HOME": tmp_path})
    assert (done.stdout, done.returncode) == ("exec. All 2 tests pass.\n", 0)
    assert "read from the screen" in done.stderr


def test_a_start_up_script_that_drops_its_arguments_is_run_only_once(repo, tmp_path):
    (tmp_path / "start.sh").write_text(f"echo started >> {tmp_path}/log")
    env = os.environ | {"HOME": tmp_path}
    repo.holdsup("wrap", "--agent", "codex", "--", "sh", tmp_path / "start.sh", env=env)
    assert (tmp_path / "log").read_text() == "started\n"


def test_the_channel_is_private_and_the_hook_is_silent_once_it_has_gone():
    channel = Channel()
    assert stat.S_IMODE(Path(channel.address).parent.stat().st_mode) == 0o700
    channel.close()
    env = {"HOLDSUP_CHANNEL": channel.address}
    done = subprocess.run(HOOK_COMMAND, shell=True, env=env, input=b"{}", capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
