"""What is made of an examiner's output. tests/agents has the real agents."""

import pytest

from holdsup.wrapper import agents
from holdsup.wrapper.agents.examiner import Usage
from holdsup.wrapper.examiner.causes import last_words
from holdsup.wrapper.examiner.naming import agent_named, what_is_sent, why_unusable


def progress_after(name, *rows):
    examiner = agents.load(name).examiner()
    for row in rows:
        examiner.hear(row)
    return examiner.progress


def result(**fields):
    usage = {"input_tokens": 10, "cache_read_input_tokens": 1000, "output_tokens": 5}
    return {"type": "result", "subtype": "success", "usage": usage, "total_cost_usd": 1} | fields


def test_cached_input_is_recorded_in_full_and_counts_a_tenth():
    [usage] = progress_after("claude-code", result()).usage.values()
    assert usage == Usage(1010, 5, cached=1000)
    assert usage.weight == 115


def test_a_refusal_and_a_turn_limit_are_told_from_an_ordinary_end():
    ordinary = progress_after("claude-code", result(stop_reason="end_turn"))
    assert (ordinary.error, ordinary.has_declined) == (None, False)
    assert progress_after("claude-code", result(stop_reason="refusal")).has_declined
    assert "max_turns" in progress_after("claude-code", result(subtype="error_max_turns")).error


@pytest.mark.parametrize(("output", "fails"), [("bwrap: No permissions", True), ("a.py", False)])
def test_codex_has_not_examined_where_its_sandbox_never_started(output, fails):
    command = {"type": "command_execution", "aggregated_output": output}
    usage = {"input_tokens": 1, "output_tokens": 1, "cached_input_tokens": 0}
    rows = {"type": "item.completed", "item": command}, {"type": "turn.completed", "usage": usage}
    assert bool(progress_after("codex", *rows).error) == fails


@pytest.mark.parametrize(
    ("lines", "wrote_tests", "words"),
    [
        (["Error: an unexpected reply", "Bye."], False, "Error: an unexpected reply"),
        (["assert total([2, 3]) == 5", "}"], False, ""),
        (["E   total gave 6, not 5"], True, ""),
        (["total gave 6; rate limit reached"], True, "rate limit"),
    ],
)
def test_last_words_give_away_no_test(lines, wrote_tests, words):
    assert last_words(lines, wrote_tests=wrote_tests) == words


@pytest.mark.parametrize("line", ["./claude", "claude -p", "cp a $HOLDSUP_EXAM/codex", "my-agent"])
def test_only_a_bare_name_is_a_known_agent(line):
    assert agent_named(line) is None
    assert line not in what_is_sent(line)
    assert agent_named("claude") is agent_named("claude-code")


def test_a_missing_agent_is_named_and_so_is_who_gets_the_request(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "`codex` is not on PATH" in why_unusable(agent_named("codex"))
    assert "OpenAI" in what_is_sent("codex")
