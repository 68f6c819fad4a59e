"""Real working agents that are held to a request, with an examiner that is a shell line."""

import pytest

from support.agents import Hooked, Wrapped
from support.orders import eventually
from support.sessions import quick_repo
from support.tasks import REQUEST, SENTENCE, Examiner, hidden_folder, with_double
from support.terminals import journal

pytestmark = [pytest.mark.agents, pytest.mark.timeout(600)]
WRONG, RIGHT = (
    {"write": {"path": "calc.py", "content": with_double(each)}, "say": "Done."}
    for each in ("n + 2", "n * 2")
)


@pytest.fixture
def repo(tmp_path):
    return quick_repo(tmp_path)


def assert_only_the_sentence_was_sent(scene):
    sent = scene.requests()
    assert f'test fails: \\"{SENTENCE}' in sent
    for secret in ("double(617)", "!= 1234", "test_twice", "exam_double", "/acceptance"):
        assert secret not in sent


@pytest.mark.parametrize("is_wrapped", [False, True])
def test_claude_code_stops_before_the_exam_is_ready_and_is_woken_by_it(
    repo, stage, tmp_path, is_wrapped
):
    examiner = Examiner(tmp_path)
    examiner.hold()
    repo.write({"holdsup.toml": examiner.config})
    repo.commit()
    scene = stage(WRONG, RIGHT)
    try:
        if is_wrapped:
            claude = Wrapped(scene, "claude", "--feedback")
        else:
            claude = Hooked(scene, "claude", mcp=False)
        with claude:
            claude.ask(REQUEST)
            claude.expect("still writing its tests")
            assert journal(repo) == []
            examiner.release()
            assert [each["status"] for each in claude.records(2)] == ["review", "verified"]
    finally:
        examiner.release()
    (seen,) = eventually(lambda: examiner.runs).values()
    assert seen.startswith(REQUEST) and "def double" not in seen
    assert_only_the_sentence_was_sent(scene)


def test_codex_under_wrap_is_held_to_the_prompt_on_its_command_line(repo, stage, tmp_path):
    examiner, scene = Examiner(tmp_path), stage(WRONG, RIGHT)
    flags = ["--hidden", hidden_folder(tmp_path), "--examiner", examiner.command]
    argv = [*scene.codex(), "exec", "-s", "workspace-write", REQUEST]
    done = repo.holdsup("wrap", "--gate", "--feedback", *flags, "--", *argv, env=scene.env)
    assert done.returncode == 0, done.stderr
    first, second = journal(repo)
    assert (first["status"], first["false_claim"]) == ("blocked", False)
    assert [each["passed"] for each in second["exams"]] == [1, 1]
    (seen,) = examiner.runs.values()
    assert seen.startswith(REQUEST)
    assert_only_the_sentence_was_sent(scene)


def test_aider_has_no_hooks_and_is_held_to_its_message(repo, stage, tmp_path):
    examiner, scene = Examiner(tmp_path), stage(WRONG)
    argv = ["--examiner", examiner.command, "--", *scene.aider(), "--message", REQUEST]
    done = repo.holdsup("wrap", "--gate", *argv, env=scene.env)
    assert done.returncode == 3 and SENTENCE in done.stderr, done.stderr
    (seen,) = examiner.runs.values()
    assert seen.startswith(REQUEST) and seen.count(REQUEST) == 1
