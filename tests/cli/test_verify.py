import json
import os
import subprocess
import sys
import time
import venv

import pytest

from support.repos import CALC, holdsup
from support.verdicts import edit, judged

BREAK_ADD = ("calc.py", "a + b", "a - b")
GREEN_LOG = "collected 2 items\n\ntest_a.py ..   [100%]\n\n===== 2 passed in 0.01s =====\n"


def test_a_block_shows_what_was_said_beside_what_happened(repo):
    edit(repo, BREAK_ADD)
    done = repo.holdsup("verify", "--stdin", input="Done, all 2 tests pass.")
    assert done.returncode == 1
    for part in (
        "all 2 tests pass",
        "test_calc.py::test_add (new)",
        "assert 17 == 23",
        "base: HEAD",
    ):
        assert part in done.stdout


def test_the_json_has_the_keys_of_the_contract(repo):
    verdict = repo.verdict("All 2 tests pass.", "--label", "try-1")
    assert verdict["schema"] == "holdsup.verdict/1"
    assert (verdict["status"], verdict["exit_code"], verdict["label"]) == ("verified", 0, "try-1")
    assert {"id", "headline", "reasons", "receipt", "false_claim", "source_digest"} < set(verdict)
    assert {"kind": "tests", "passed": 2, "status": "confirmed"}.items() < verdict["claims"][
        0
    ].items()
    assert {"name": "pytest", "outcome": "pass", "passed": 2}.items() < verdict["checks"][0].items()


def test_a_commits_message_is_judged_against_its_parent(repo):
    edit(repo, BREAK_ADD)
    repo.commit("Speed up add\n\nAll tests pass.")
    verdict = json.loads(repo.holdsup("verify", "-j", "--from-commit", "HEAD").stdout)
    assert verdict["false_claim"]
    assert verdict["base"]["commit"] == repo.git("rev-parse", "HEAD^")


def test_a_pull_requests_body_and_base_come_from_the_event(repo, tmp_path, monkeypatch):
    base = repo.git("rev-parse", "HEAD")
    repo.commit()
    event = {"pull_request": {"body": "All 50 tests pass.", "base": {"sha": base}}}
    (tmp_path / "event.json").write_text(json.dumps(event))
    monkeypatch.setenv("GITHUB_EVENT_PATH", str(tmp_path / "event.json"))
    verdict = json.loads(repo.holdsup("verify", "-j", "--from-pr").stdout)
    assert (verdict["false_claim"], verdict["base"]["commit"]) == (True, base)


def test_a_branch_is_judged_against_its_merge_base(repo):
    fork = repo.git("rev-parse", "HEAD")
    repo.commit("Later on main")
    repo.git("switch", "-qc", "work", fork)
    repo.commit("Work")
    assert judged(repo, "", "true").base.commit == fork


def test_a_log_is_judged_without_running_anything_or_heavy_imports(repo, tmp_path):
    (tmp_path / "ci.log").write_text(GREEN_LOG)
    edit(repo, BREAK_ADD)
    program = (
        "import sys; from holdsup.cli.main import main; "
        f"code = main(['verify', '-C', 'Tests pass', '-e', {str(tmp_path / 'ci.log')!r}]); "
        "print(code, {'pydantic', 'duckdb', 'rich', 'tree_sitter'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", program], cwd=repo.root, capture_output=True)
    assert done.stdout.endswith(b"0 set()\n")


def test_it_works_outside_git(tmp_path):
    for name, text in CALC.items():
        (tmp_path / name).write_text(text)
    done = holdsup("verify", "-C", "Tests pass.", cwd=tmp_path)
    assert (done.returncode, "no earlier version" in done.stdout) == (0, True)


def test_checks_use_the_projects_environment_and_not_ours(repo):
    venv.create(repo.root / ".venv", symlinks=True)
    verdict = judged(repo, "All tests pass.", command=())
    assert (verdict.status, verdict.false_claim) == ("review", False)
    assert "No module named pytest" in verdict.headline
    assert "pytest is not installed in" in repo.holdsup("doctor").stdout


def test_a_timeout_ends_the_whole_process_group(repo, tmp_path):
    command = f"sleep 300 & echo $! > {tmp_path}/pid; wait"
    verdict = judged(repo, "All tests pass.", command, timeout=2)
    assert (verdict.status, verdict.false_claim) == ("blocked", False)
    state = ["ps", "-o", "stat=", "-p", (tmp_path / "pid").read_text().strip()]
    deadline = time.monotonic() + 30
    while subprocess.run(state, capture_output=True, text=True).stdout.strip()[:1] not in ("", "Z"):
        assert time.monotonic() < deadline


@pytest.mark.parametrize(
    ("command", "outcome"),
    [
        ("true", "pass"),
        ("exit 4", "fail"),
        ("no-such-runner", "error"),
        ("/nowhere/pytest | cat", "error"),
        ("make nothing", "error"),
        ("pytest -q >/dev/null", "incomplete"),
        ("pytest -qq", "pass"),
        ("pytest -q -k nothing", "empty"),
        ("pytest -q && false", "fail"),
        ("PYTHONPATH=. pytest -q", "pass"),
        ("pytest -q; echo '# edit' >> calc.py", "ambiguous"),
        ("pytest -q --junitxml=report.xml", "pass"),
    ],
)
def test_a_commands_outcome(repo, command, outcome):
    assert [check.outcome for check in judged(repo, "", command).checks] == [outcome]


def test_a_red_summary_that_a_test_prints_is_no_failure(repo):
    edit(repo, ("test_calc.py", "\n\ndef test_a():\n    print('\\n=== 3 failed in 0.01s ===')\n"))
    verdict = judged(repo, "All 3 tests pass.", "pytest -qs")
    assert (verdict.status, verdict.checks[0].passed) == ("verified", 3)


def test_a_failure_beats_a_hidden_exit_code(repo):
    edit(repo, BREAK_ADD)
    assert judged(repo, "All tests pass.", "pytest -q >/dev/null || true").false_claim


@pytest.mark.parametrize(
    "files",
    [
        {"test_x.py": "def test_serves():\n    raise OSError(98, 'Address already in use')\n"},
        {"test_x.py": "import left_pad\n", "requirements.txt": "pytest\nleft-pad>=1\n"},
    ],
)
def test_our_own_trouble_convicts_nobody(repo, files):
    repo.write(files)
    verdict = judged(repo, "All tests pass.")
    assert (verdict.status, verdict.false_claim) == ("review", False)


def test_a_linter_that_is_set_to_fix_changes_nothing(repo):
    repo.write({"ruff.toml": 'fix = true\nlint.select = ["F"]\n', "util.py": "import os\n"})
    assert judged(repo, "Lint is clean.", "ruff check .").false_claim
    assert (repo.root / "util.py").read_text() == "import os\n"


def test_a_file_that_was_never_created_needs_review(repo):
    edit(repo, ("calc.py", "\n"))
    assert judged(repo, "I created `docs/calc.md`.", "true").status == "review"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--base", "mian"], "--base mian names no commit"),
        (["--from-commit", "nope"], "--from-commit nope names no commit"),
        (["--from-pr"], "GITHUB_EVENT_PATH is not set"),
        (["-o", "missing.txt"], "cannot read the message"),
        (["--cwd", "missing"], "is not a folder"),
        (["--timeout", "0"], "above 0"),
        (["--with", "slow"], "no check named slow"),
        (["-e", "x.log", "--", "true"], "Give one of them"),
    ],
)
def test_bad_input_is_a_usage_error_that_names_the_cause(repo, arguments, words):
    done = repo.holdsup("verify", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr and "Traceback" not in done.stderr


def test_an_unwritable_state_folder_still_gives_the_verdict(repo, monkeypatch):
    monkeypatch.setenv("HOLDSUP_HOME", f"{os.devnull}/state")
    done = repo.holdsup("verify", "-C", "Tests pass.")
    assert (done.returncode, "not in the history" in done.stdout) == (0, True)


def test_secrets_and_escape_codes_reach_neither_the_screen_nor_the_state(repo):
    secret = "ghp_" + "a1B2" * 9
    edit(
        repo,
        ("test_calc.py", f"\n\ndef test_key():\n    raise KeyError(chr(27) + '[2J {secret}')\n"),
    )
    done = repo.holdsup("verify", "-C", f"All tests pass \x1b]0;title\x07with {secret}.")
    assert done.returncode == 1
    assert secret not in done.stdout and "\x1b" not in done.stdout
    state = next(iter((repo.root / os.environ["HOLDSUP_HOME"]).glob("projects/*")))
    stored = [state / "journal.jsonl", *state.glob("diffs/*"), *state.glob("runs/*")]
    assert len(stored) > 2 and not [path for path in stored if secret in path.read_text()]
