"""`log`, `show` and `status`."""

import json
import os
import re
import subprocess
import sys

import pytest

from holdsup.history.artifacts import hold_live
from holdsup.history.lookup import matching
from holdsup.history.selection import Selection
from support.checked import Shop
from support.histories import Past, honest, pattern, untrue
from support.repos import FIXTURES


@pytest.fixture
def past(tmp_path):
    return Past(tmp_path / "shop")


def logged(past, *args):
    return [json.loads(line)["id"] for line in past.holdsup("log", "-j", *args).stdout.splitlines()]


def short(past):
    done = past.holdsup("status", "--short")
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


def test_log_filters_and_keeps_the_oldest_first(past):
    a, b, c = (each.id for each in past.session(pattern("x.x"), "aider"))
    d, e = (each.id for each in past.session(pattern(".x"), "codex"))
    assert logged(past) == [a, b, c, d, e]
    assert logged(past, "--status", "verified") == [b, d]
    assert logged(past, "--false-claims", "--agent", "aider") == [a, c]
    assert logged(past, "--false-claims", "-n", "2") == [c, e]
    assert past.holdsup("log", "-n", "0").returncode == 2


def test_log_selects_what_sql_selects(past):
    first = past.session(pattern("..x"), "aider", "old")
    past.session(pattern("x."), "codex")
    past.add(honest())
    history, middle = past.load(), first[1].time
    for text in (
        f"since={middle}",
        f"until={middle}",
        f"session={first[0].session[:4]}",
        "label=old,status=blocked",
        "origin=verify,since=30d",
    ):
        chosen = Selection.parse(text)
        ours = [verdict["id"] for verdict in matching(chosen, past.journal.read("verdict"))]
        assert ours == [verdict["id"] for verdict in history.verdicts(chosen)] != []


def test_an_empty_log_says_what_to_do_on_stderr_alone(past):
    done = past.holdsup("log", "--json")
    assert (done.returncode, done.stdout, "holdsup verify" in done.stderr) == (0, "", True)
    past.add(honest())
    assert "matches agent=codex" in past.holdsup("log", "--agent", "codex").stderr


def test_log_check_has_a_json_form(past):
    verdict = past.add(untrue())
    assert json.loads(past.holdsup("log", "--check", "-j").stdout) == {"records": 1, "broken": None}
    past.journal.path.write_text(past.journal.path.read_text().replace("blocked", "verified"))
    done = past.holdsup("log", "--check", "-j")
    assert (done.returncode, json.loads(done.stdout)["broken"]["record"]) == (1, verdict.id)


def test_stored_text_cannot_drive_the_terminal(past):
    past.add(honest(headline="[bold]x\x1b]0;title\x07 $(id)", message="\x1b[2J"))
    for verb in ("log", "show", "status"):
        out = past.holdsup(verb).stdout
        assert "[bold]x" in out and "\x1b" not in out
    assert short(past) == "✓ verified"


def test_show_takes_the_start_of_an_id(past):
    for id in ("abc", "abc123", "abd456"):
        past.add(untrue(id=id))
    past.add(honest(id="fff", message='"id":"abd"'))

    def shown(*id):
        return json.loads(past.holdsup("show", "--json", *id).stdout)["id"]

    assert [shown(), shown("abd"), shown("abc"), shown("abc1")] == [
        "fff",
        "abd456",
        "abc",
        "abc123",
    ]
    assert "test_calc.py::test_add" in past.holdsup("show", "abd").stdout
    assert "several" in past.holdsup("show", "ab").stderr
    assert "no verdict 9" in past.holdsup("show", "9").stderr


def test_show_finds_a_verdict_megabytes_back(past):
    first = past.add(honest())
    for _ in range(3):
        past.add(honest(message="a" * 700_000))
    assert json.loads(past.holdsup("show", "-j", first.id).stdout)["message"] == first.message


def test_show_adds_the_diff_while_it_is_kept(past):
    past.start()
    diff = "diff --git a/a.py b/a.py\n@@ -1 +1 @@\n-old = 1\n+new = 2\n"
    past.judge(past.end_turn(), honest(), diff)
    assert "new = 2" in past.holdsup("show", "--diff").stdout
    past.add(honest())
    assert "no diff" in past.holdsup("show", "--diff").stderr


def test_a_transcript_is_never_the_latest_verdict(past):
    ours = past.add(untrue())
    past.add(honest(origin="transcript"))
    assert short(past) == "✗ false claim"
    assert json.loads(past.holdsup("show", "-j").stdout)["id"] == ours.id
    assert "verified" not in past.holdsup("log").stdout


def test_status_follows_the_latest_turn(past):
    assert short(past) == ""
    past.session([honest()])
    past.end_turn("Just talk.", checked=False)
    assert short(past) == "✓ verified"
    slow, latest = past.end_turn(), past.end_turn()
    checking = hold_live(past.project.state, latest.id)
    past.judge(slow, honest())
    assert short(past) == "● checking"
    os.close(checking)
    assert short(past) == "! interrupted"
    past.judge(latest, untrue(false_claim=False))
    assert short(past) == "✗ blocked"


def test_status_says_when_the_source_has_moved_on(tmp_path):
    shop = Shop(tmp_path / "shop")
    shop.verify()
    assert "No file has changed" in shop.holdsup("status").stdout
    shop.repo.write({"app.txt": "two\n"})
    assert "Files have changed" in shop.holdsup("status").stdout


def test_damage_is_passed_over_and_a_newer_format_is_named(past):
    past.add(honest())
    past.journal.append("verdict", {"id": "bad"})
    with past.journal.path.open("a") as file:
        file.write('garbage\n{"v":1,"seq":9,"prev":"0","type":"verdict","data":{"id":"to')
    assert len(past.holdsup("log").stdout.splitlines()) == 2
    assert short(past) == "? review"
    assert "cannot be read" in past.holdsup("show").stderr
    past.journal.path.write_text('{"v":2,"data":{"id":"a"}}\n')
    assert short(past) == ""
    assert "newer holdsup" in past.holdsup("show").stderr


def test_the_quick_verbs_load_no_heavy_library(past):
    past.add(honest())
    script = """if True:
        import sys
        from holdsup.cli.main import main
        import holdsup.tui.report.markdown
        for args in (["status", "-s"], ["log", "--since", "30d"], ["show", "-j"]):
            assert main(args) == 0
        assert not {"duckdb", "rich", "pydantic", "opentelemetry"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", script], cwd=past.project.root, check=True)


def test_the_docs_name_a_sample_of_every_stored_format():
    page = (FIXTURES.parent / "docs" / "history.md").read_text()
    samples = re.findall(r"`fixtures/([^`]+)`", page)
    assert len(samples) > 10 and all((FIXTURES / sample).exists() for sample in samples)
