import json

import pytest

from support.histories import Past, pattern, untrue

GOOD, BAD = "x" + "." * 19, "xx." * 6


@pytest.fixture
def past(tmp_path):
    return Past(tmp_path / "shop")


def drift(past, *args):
    done = past.holdsup("drift", "--json", *args)
    answer = json.loads(done.stdout)
    assert answer["exit_code"] == done.returncode
    return answer | {"signals": {found["signal"]: found for found in answer["signals"]}}


def test_what_came_after_a_pin_is_set_against_it(past):
    past.session(pattern(GOOD))
    past.holdsup("pin", "before")
    assert drift(past)["status"] == "too_little_data"
    past.session(pattern(BAD))
    answer = drift(past)
    found = answer["signals"]["claimed_falsely"]
    assert (answer["exit_code"], found["shift"]) == (1, "worse")
    assert (found["baseline"], found["current"]["turns"]) == ({"turns": 20, "value": 0.05}, 18)
    assert found["interval"][0] < found["effect"] == pytest.approx(2 / 3 - 0.05)
    text = past.holdsup("drift").stdout
    assert "✗ Drift: false claims" in text
    assert "the pin before (20 verdicts)" in text


def test_two_models_are_compared_and_getting_better_is_not_drift(past):
    past.session(pattern(GOOD, model="large"))
    past.session(pattern(BAD, model="small"))
    assert drift(past, "--model", "small", "--against", "model=large")["exit_code"] == 1
    better = drift(past, "--model", "large", "--against", "agent=aider")
    assert (better["exit_code"], better["signals"]["claimed_falsely"]["shift"]) == (0, "better")
    assert better["baseline"]["turns"] == 18  # no turn counts on both sides


def test_a_difference_that_is_only_notable_among_many_tests_is_not_drift(past):
    past.session(pattern("." * 20))
    past.session(pattern("x..." * 5))  # alone, p is 0.047
    answer = drift(past)
    assert (answer["status"], answer["current"]["name"]) == ("steady", "the latest session")
    assert answer["signals"]["claimed_falsely"]["p"] > 0.2


def test_an_agent_is_set_against_its_own_past_only(past):
    past.session(pattern("." * 11), agent="codex")
    past.session(pattern("." * 12), agent="aider")
    past.session(pattern("x" * 10), agent="codex")
    past.session(pattern("."), agent="aider")
    answer = drift(past, "--agent", "codex")
    assert (answer["baseline"]["turns"], answer["current"]["turns"]) == (11, 10)
    assert drift(past)["baseline"]["turns"] == 12


def test_sizes_are_reported_but_are_never_drift(past):
    past.session(pattern("." * 12, tokens_out=100))
    past.session(pattern("." * 12, tokens_out=9000, message="All tests pass. " * 90, hedges=1))
    answer = drift(past)
    assert (answer["exit_code"], answer["signals"]["tokens"]["effect"]) == (0, 1)
    assert [answer["signals"][key]["shift"] for key in ("tokens", "hedged")] == ["changed"] * 2


def test_an_alert_within_the_only_session_is_drift(past):
    past.session(pattern("." * 20 + "xxxxx"))
    done = past.holdsup("drift")
    assert done.returncode == 1
    assert "turn 23: 3 of the last 3 claims were false; before, 0 in 20." in done.stdout


def test_too_little_data_is_said_and_is_not_green(past):
    assert past.holdsup("drift").returncode == 3
    past.session(pattern(GOOD))
    past.session(pattern("xxx"))
    done = past.holdsup("drift")
    assert done.returncode == 3
    assert "Too little data" in done.stdout


def test_old_transcripts_count_only_when_asked_for(past):
    past.add(untrue(origin="transcript", session="old"))
    assert drift(past)["current"]["turns"] == 0
    assert drift(past, "--origin", "transcript")["current"]["turns"] == 1


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--against", "nope"], "no pin nope"),
        (["--against", "colour=red"], "KEY=VALUE"),
        (["--since", "yesterday"], "is not a time"),
    ],
)
def test_a_bad_choice_gets_the_way_out(past, args, cause):
    done = past.holdsup("drift", *args)
    assert done.returncode == 2
    assert cause in done.stderr
