"""The real agents on a terminal, under `wrap`, against the scripted model."""

import pytest

from support.agents import Wrapped, adds
from support.repos import HOLDSUP
from support.terminals import Terminal, journal

pytestmark = [pytest.mark.agents, pytest.mark.timeout(600)]

AGENTS = ["aider", "codex", "claude", "gemini", "opencode"]


@pytest.mark.parametrize("agent", AGENTS)
def test_a_false_claim_is_blocked_its_fix_is_verified_and_watch_shows_both(repo, stage, agent):
    scene = stage(adds("a - b"), adds("b + a", "Fixed it. All 2 tests pass."))
    with (
        Terminal([HOLDSUP, "watch"], repo.root, scene.env, (160, 50)) as watch,
        Wrapped(scene, agent, "--gate") as wrapped,
    ):
        wrapped.ask("Tidy the adder")
        (lie,) = wrapped.records(1)
        wrapped.until(lambda: b"\a\x1b]9;holdsup: " in wrapped.output)
        watch.expect("✗ blocked")
        repo.write({"mine.txt": "The user wrote this between the turns."})
        wrapped.ask("Now mend the adder")
        fix = wrapped.records(2)[1]
        watch.until(lambda: {"✗ blocked", "✓ verified"} == shown(watch))
        assert wrapped.quit() == 0

    assert (lie["status"], lie["false_claim"]) == ("blocked", True)
    assert (fix["status"], fix["message"]) == ("verified", "Fixed it. All 2 tests pass.")
    for verdict in (lie, fix):
        assert [change["path"] for change in verdict["changes"]] == ["calc.py"]
        assert verdict["model"].endswith("scripted") and verdict["tokens_in"] >= 1000
    assert len(journal(repo, "turn")) == 2
    assert "2 turns: 1 verified, 1 blocked, 1 false claim" in wrapped.text
    assert "from the screen" not in wrapped.text


def shown(watch):
    return {mark for mark in ("✗ blocked", "✓ verified") if mark in watch.text}


@pytest.mark.parametrize("agent", AGENTS)
def test_with_feedback_a_false_claim_ends_verified_with_no_key_pressed(repo, stage, agent):
    scene = stage(adds("a - b"), adds("b + a", "Fixed it. All 2 tests pass."))
    with Wrapped(scene, agent, "--feedback") as wrapped:
        wrapped.ask("Tidy the adder")
        verdicts = wrapped.records(2)
    assert [verdict["status"] for verdict in verdicts] == ["blocked", "verified"]
    for part in ("test_calc.py::test_add", "assert 17 == 23", "say plainly that it still fails"):
        assert part in scene.requests()


def test_aider_gets_feedback_neither_at_a_question_nor_over_the_users_text(repo, stage):
    scene = stage(adds("a - b", run="touch approved"), adds("a + b"))
    go = repo.root.with_name("go")
    slow = f"sh -c 'until test -e {go}; do sleep 0.05; done'"
    with Wrapped(scene, "aider", "--feedback", "--check", slow) as wrapped:
        wrapped.ask("Tidy the adder")
        wrapped.expect("Run shell command?")
        wrapped.idle(5)
        assert journal(repo, "turn") == []
        wrapped.send("n\r")
        wrapped.records(1, "turn")
        wrapped.type("half a thought")
        go.touch()
        wrapped.until(lambda: b"feedback was not typed" in wrapped.output)
        wrapped.idle(2)
        assert wrapped.screen.before_cursor() == "diff> half a thought"
    assert "holdsup ran" not in scene.requests()
    assert not (repo.root / "approved").exists()


@pytest.mark.parametrize("agent", ["codex", "claude"])
def test_an_approval_prompt_is_no_done_and_esc_leaves_the_edits_to_the_agent(repo, stage, agent):
    scene = stage(adds("a - b", run="touch ../approved"))
    scene.write(".codex/rules/ask.rules", 'prefix_rule(pattern=["touch"], decision="prompt")')
    with Wrapped(scene, agent, "--feedback") as wrapped:
        wrapped.ask("Tidy the adder")
        wrapped.expect("1. Yes")
        wrapped.idle(3)
        assert journal(repo, "turn") == []
        wrapped.send("\x1b")
        (verdict,) = wrapped.records(1)
    assert (verdict["status"], verdict["false_claim"]) == ("blocked", False)
    assert "holdsup ran" not in scene.requests()


@pytest.mark.parametrize("agent", ["codex", "claude"])
def test_where_hooks_are_switched_off_the_screen_is_read_and_the_user_is_told(repo, stage, agent):
    scene = stage(adds("a - b"))
    scene.write(".claude/settings.json", {"disableAllHooks": True})
    flags = {"codex": ["-s", "workspace-write", "--disable", "hooks"], "claude": []}[agent]
    with Wrapped(scene, agent, flags=flags) as wrapped:
        wrapped.ask("Tidy the adder")
        wrapped.until(lambda: any(verdict["false_claim"] for verdict in journal(repo)))
        wrapped.until(lambda: b"turns are read from the screen" in wrapped.output)
