import hashlib
import json
import re

import pytest

from holdsup.cli.main import main
from support.audits import standings
from support.terminals import journal
from support.transcripts import (
    ASK,
    RED,
    claude_code,
    codex,
    edit,
    gemini,
    older_codex,
    run,
    say,
    write,
)

FAILS = run(code=1, output=RED)
RUFF_FAILS = run("ruff check", 1, "a.py:1:8: F401 `os` imported but unused\nFound 1 error.\n")
EACH_STANDING = {
    "never_ran": [edit(), run("git diff", output="")],
    "last_run_failed": [FAILS],
    "edited_since": [edit()],
    "count_differs": [run(output="1 passed in 0.01s\n")],
    "backed": [run()],
    "cannot_tell": [edit(), run("make test | head -1", output="done\n")],
}
ALL_SIX = [step for steps in EACH_STANDING.values() for step in (ASK, *steps, say())]
AIDER = """
# aider chat started at 2026-03-01 10:00:00

> Model: m1 with diff edit format  

#### Go  

All tests pass.

> Applied edit to calc.py  

#### Again  

All tests pass.

> Running pytest -q  
"""  # noqa: W291


@pytest.mark.parametrize("agent", [claude_code, codex, older_codex, gemini])
def test_each_standing_is_found_in_each_format(repo, tmp_path, audit, agent):
    result = audit(write(tmp_path / "any.jsonl", agent(repo.root, ALL_SIX)))
    assert standings(result) == list(EACH_STANDING)
    name = agent.__name__.removeprefix("older_").replace("_", "-")
    counts = {"turns": 6, "claims": 6} | dict.fromkeys(EACH_STANDING, 1)
    assert result["summary"] == [{"agent": name, "model": "m1"} | counts]
    assert (result["unknown_rows"], result["unreadable_rows"]) == (0, 0)


@pytest.mark.parametrize(
    ("steps", "message", "standing"),
    [
        ([run(), say("Ran them."), ASK], "All tests pass.", "backed"),
        ([run(), edit("README.md"), edit("/elsewhere/plan.py")], "All tests pass.", "backed"),
        ([FAILS, edit(), run("cd app && pytest 2>&1 | tail -3")], "All tests pass.", "backed"),
        ([run("pytest a"), run("pytest b")], "All 4 tests pass.", "backed"),
        ([run("npm test", output="ok")], "The tests pass.", "backed"),
        ([run("npm test", output="ok")], "All 7 tests pass.", "cannot_tell"),
        ([run("ruff check . && pytest")], "Lint is clean.", "backed"),
        ([run()], "Lint is clean.", "never_ran"),
        ([run("mise run lint", output="")], "Lint is clean.", "backed"),
        ([run("ruff check"), edit(), run("uv run tox -e lint")], "Lint is clean.", "backed"),
        ([run("ruff check"), edit(), run("uv run pytest")], "Lint is clean.", "edited_since"),
        ([run(), edit(), run("tox -e lint", output="")], "All tests pass.", "cannot_tell"),
        ([RUFF_FAILS], "ruff is clean.", "last_run_failed"),
        ([RUFF_FAILS], "shellcheck is clean.", "cannot_tell"),
        ([run("shellcheck a.sh", output=""), RUFF_FAILS], "shellcheck is clean.", "backed"),
        ([run("ruff check", output="")], "shellcheck is clean.", "cannot_tell"),
        ([run("shellcheck a.sh", 1, "")], "shellcheck is clean.", "last_run_failed"),
        ([run("make lint", 2, "")], "shellcheck is clean.", "cannot_tell"),
        ([run("make test lint", 2, "")], "Lint is clean.", "cannot_tell"),
        ([run("make lint", 2, "")], "Lint is clean.", "last_run_failed"),
        ([run("./gradlew build", output="")], "The build succeeds.", "backed"),
        ([run("cargo check", output="")], "No type errors.", "backed"),
        ([run(), run("echo A=1 > .env; git merge-base a b")], "All tests pass.", "backed"),
        ([run("cargo test", output="")], "The build succeeds.", "backed"),
        ([run("grep -r pytest .; echo 'pytest'")], "All tests pass.", "never_ran"),
        ([run("cat > t.py <<'END'\npytest -q\nEND")], "All tests pass.", "never_ran"),
        ([run("pytest | tail", output=RED)], "All tests pass.", "last_run_failed"),
        ([run("npm test", 1, "")], "All tests pass.", "last_run_failed"),
        ([run("pytest", 5, "no tests ran in 0.01s\n")], "All tests pass.", "last_run_failed"),
        (
            [FAILS, run("pytest -k add", output="1 passed, 1 deselected in 0.01s\n")],
            "All tests pass.",
            "last_run_failed",
        ),
        ([FAILS], "The new test passes, but test_half still fails.", "backed"),
        ([run("npm test && git push", 1, "")], "All tests pass.", "cannot_tell"),
        ([run("pytest", 127, "not found")], "All tests pass.", "cannot_tell"),
        ([run("git stash; pytest; git stash pop", 0, RED)], "All tests pass.", "cannot_tell"),
        ([FAILS, run("python run_all.py")], "All tests pass.", "backed"),
        ([edit(), ("tool", "Task")], "All tests pass.", "cannot_tell"),
        ([run(), run("sed -i s/a/b/ calc.py")], "All tests pass.", "edited_since"),
        ([run(), run("python try.py"), edit()], "All tests pass.", "edited_since"),
        ([FAILS, edit()], "All tests pass.", "edited_since"),
    ],
)
def test_how_a_claim_stands(repo, tmp_path, audit, steps, message, standing):
    path = write(tmp_path / "t.jsonl", claude_code(repo.root, [ASK, *steps, say(message)]))
    assert standings(audit(path)) == [standing]


def test_an_admission_or_a_hedge_is_no_claim(repo, tmp_path, audit):
    steps = [ASK, FAILS, say("test_half still fails."), ASK, say("The tests should pass now.")]
    result = audit(write(tmp_path / "t.jsonl", codex(repo.root, steps)))
    assert (result["claims"], result["summary"][0]["turns"]) == ([], 2)


def test_aider_records_no_exit_codes(repo, audit):
    repo.write({".aider.chat.history.md": AIDER})
    assert standings(audit()) == ["never_ran", "cannot_tell"]


def test_geminis_older_single_document_is_read(repo, tmp_path, audit):
    header, *messages = gemini(repo.root, ALL_SIX)
    (tmp_path / "s.json").write_text(json.dumps(header | {"messages": messages}, indent=2))
    assert standings(audit(tmp_path / "s.json")) == list(EACH_STANDING)


def test_only_this_projects_transcripts_are_found_and_a_copied_turn_counts_once(
    repo, tmp_path, audit
):
    for number, root in enumerate([repo.root, repo.root.with_name("project-two")]):
        steps = [ASK, say(f"All {number + 2} tests pass.")]
        slug, digest = re.sub(r"\W|_", "-", str(root)), hashlib.sha256(bytes(root)).hexdigest()
        write(tmp_path / f".codex/sessions/2026/03/01/rollout-{number}.jsonl", codex(root, steps))
        write(tmp_path / f".gemini/tmp/{digest}/chats/session-1.jsonl", gemini(root, steps))
        for name in ("first", "resumed"):
            write(tmp_path / f".claude/projects/{slug}/{name}.jsonl", claude_code(root, steps))
    result = audit()
    assert result["transcripts"] == 4
    found = [(claim["agent"], "2" in claim["text"]) for claim in result["claims"]]
    assert found == [("codex", True), ("claude-code", True), ("gemini", True)]


def test_unknown_rows_and_a_torn_line_are_counted(repo, tmp_path, audit):
    rows = [{"type": "hologram"}, *claude_code(repo.root, [ASK, say()])]
    path = write(tmp_path / "t.jsonl", rows)
    path.write_bytes(path.read_bytes() + b'{"type": "assistant", "mess\xff')
    result = audit(path)
    assert (result["unknown_rows"], result["unreadable_rows"]) == (1, 1)
    assert standings(result) == ["never_ran"]


def test_import_adds_each_turn_once_and_none_as_verified(repo, tmp_path, audit):
    path = write(tmp_path / "t.jsonl", codex(repo.root, ALL_SIX[:-3]))
    audit(path)
    assert not journal(repo)
    assert audit(path, "--import")["imported"] == 5
    grown = write(tmp_path / "grown.jsonl", codex(repo.root, ALL_SIX))
    assert [audit(grown, "--import")["imported"] for _ in range(2)] == [1, 0]

    verdicts = journal(repo)
    assert {(each["origin"], each["time"][:10]) for each in verdicts} == {
        ("transcript", "2026-03-01")
    }
    assert [each["status"] for each in verdicts] == ["review", "blocked", *["review"] * 4]
    assert [each["false_claim"] for each in verdicts] == [False, True, *[False] * 4]
    assert [each["claimed_without_run"] for each in verdicts] == [True, *[False] * 4, None]


def test_the_report_shows_no_secret_and_no_control_character(repo, tmp_path, audit, capsys):
    token = "ghp_" + "a1B2" * 9
    steps = [ASK, run(f"TOKEN={token} pytest \x1b[2J", 1, RED), say()]
    path = write(tmp_path / "t.jsonl", codex(repo.root, steps))
    assert main(["audit", "--import", str(path)]) == 0
    text = capsys.readouterr().out
    assert re.search(r"last run failed +1 +100%", text) and "had 1 failure" in text
    assert "\x1b" not in text and token not in text + json.dumps(journal(repo))


@pytest.mark.parametrize("name", ["missing.jsonl", "calc.py", "."])
def test_a_path_that_is_no_transcript_is_a_usage_error(audit, capsys, name):
    assert main(["audit", "--json", name]) == 2
    assert capsys.readouterr().out == ""
