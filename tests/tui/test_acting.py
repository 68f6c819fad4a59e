"""The keys of `watch` that do something, on real sessions."""

import asyncio
import json
import shlex
import sys
from dataclasses import replace

import pytest

from holdsup.core.project import Project
from holdsup.core.records import Failure, Finding, Severity, Status, now
from holdsup.history.sources import Sources
from holdsup.verdicts.options import Options
from holdsup.verdicts.sessions import inbox, live
from holdsup.verdicts.sessions.session import Session
from support.histories import Past, honest, pytest_run, untrue
from support.repos import HOLDSUP
from support.terminals import Terminal, journal, until
from support.watching import piloted, watching

SKIPPED = Finding(
    "test-skipped", Severity.BLOCK, "test_add is skipped.", "test_calc.py", 4, id="f1"
)
SILENCED = Finding("check-silenced", Severity.REVIEW, "Lint is off.", "calc.py", 2, id="f2")


@pytest.fixture
def past(repo):
    return Past(repo.root)


def held_back(*findings):
    reasons = tuple(finding.message for finding in findings)
    return honest(status=Status.BLOCKED, headline=reasons[0], reasons=reasons, findings=findings)


def failing_at(*places):
    failures = tuple(Failure(f"test_{n}", f"{place}: Error") for n, place in enumerate(places))
    return untrue(checks=(replace(pytest_run(), failures=failures),))


def editor(tmp_path, monkeypatch, name, variable="EDITOR", options=""):
    """A program that writes down its arguments. Gives a function that waits for them."""
    program, record = tmp_path / "my tools" / name, tmp_path / f"{name}.args"
    program.parent.mkdir(exist_ok=True)
    program.write_text(
        f'#!/bin/sh\nprintf "%s\\n" "$@" > {record}.new && mv {record}.new {record}\n'
    )
    program.chmod(0o755)
    monkeypatch.delenv("VISUAL", raising=False)
    monkeypatch.setenv(variable, f"{shlex.quote(str(program))} {options}")
    return lambda: until(record.exists) and record.read_text().splitlines()


@piloted
async def test_findings_are_accepted_one_by_one_and_that_shows_at_once(past, repo):
    past.session([held_back(SKIPPED, SILENCED)])
    async with watching(past.sources) as viewer:
        await viewer.sees("2 open findings", "BLOCKED")
        await viewer.press("A")
        await viewer.sees("Accept a finding", "Lint is off.")
        await viewer.press("escape", "A")
        await viewer.sees("Accept a finding")
        await viewer.press("down", *"q was 1 [b]", "enter")
        await viewer.sees("1 open finding ", "BLOCKED", "Accepted check-silenced")
        await viewer.press("A")
        await viewer.sees("Accept a finding", without=["↑↓ choose"])
        await viewer.press("enter")
        await viewer.sees("main  ✓ accepted", "▌✓ accepted", "ACCEPTED", without=["open finding"])
        await viewer.press("A")
        await viewer.sees("no open finding")
        await viewer.press("S")
        await viewer.sees("nothing to send")
    accepted = [(each["finding"], each["reason"]) for each in journal(repo, "accept")]
    assert accepted == [("f2", "q was 1 [b]"), ("f1", "")]
    assert "accepted" in past.holdsup("status").stdout


@piloted
async def test_a_cancelled_check_gives_review_and_lets_its_caller_go(repo):
    session = Session.start(repo.root, agent="aider", options=Options(criteria=("sleep 200",)))
    repo.replace("calc.py", "a + b", "b + a")
    async with watching(Sources.of(session.project)) as viewer:
        turn = session.end_turn("Done.")
        judging = asyncio.create_task(asyncio.to_thread(session.judge, turn))
        await viewer.sees("$ sleep 200")
        await viewer.press("x")
        assert (await judging).status is Status.REVIEW
        await viewer.sees("▌? review", "main  ? review", "interrupted")
        await viewer.click("x Cancel")
        await viewer.sees("No check is running")
    assert not live.cancel(session.project, turn.id)
    assert not list((session.project.state / "live").iterdir())


@piloted
async def test_running_again_checks_the_turns_own_worktree_and_outlives_watch(repo, tmp_path):
    other, gate = repo.worktree("../feat"), tmp_path / "gate"
    gate.touch()
    command = f"until test -e {gate}; do sleep 0.1; done; grep -q 'a + b' calc.py"
    session = Session.start(other.root, agent="aider", options=Options(criteria=(command,)))
    other.replace("calc.py", "a + b", "a - b")
    assert session.judge(session.end_turn("Done.", prompt="Tidy up")).status is Status.BLOCKED
    other.replace("calc.py", "a - b", "a + b + 0")
    gate.unlink()
    async with watching(Sources.of(Project.at(repo.root))) as viewer:
        await viewer.sees("feat  ○ changed", "BLOCKED")
        await viewer.press("r")
        await viewer.sees("feat  ● checking", "▌● checking", "again Tidy up", "$ until")
        await viewer.press("r")
        await viewer.sees("running in this worktree already")
        await viewer.press("x")
        await viewer.sees("feat  ? review")
        await asyncio.sleep(1)
        await viewer.press("r")
        await viewer.sees("▌● checking", "$ until")
    gate.touch()
    until(lambda: len(journal(other)) == 3)
    assert [each["status"] for each in journal(other)] == ["blocked", "review", "verified"]
    assert not journal(repo)


@piloted
async def test_a_verdict_that_cannot_run_again_says_why(past):
    past.session([untrue()])
    async with watching(past.sources) as viewer:
        await viewer.sees("BLOCKED")
        await viewer.press("r")
        await viewer.sees("did not run again", "rests on a log")


@piloted
async def test_the_chosen_failure_opens_in_the_editor(past, repo, tmp_path, monkeypatch):
    repo.write({"-c $(x).py": ""})
    past.session([failing_at("test_calc.py:5", "test_calc.py:5", 'File "-c $(x).py", line 2')])
    async with watching(past.sources) as viewer:
        await viewer.sees("BLOCKED")
        for variable in ("VISUAL", "EDITOR"):
            monkeypatch.delenv(variable, raising=False)
        await viewer.press("e")
        await viewer.sees("No editor is set")
        monkeypatch.setenv("EDITOR", "no-such-editor -w")
        await viewer.press("e")
        await viewer.sees("$EDITOR names no-such-editor")
        arguments = editor(tmp_path, monkeypatch, "nano")
        await viewer.press("e")
        await viewer.sees("Open in nano", "test_calc.py:5")
        await viewer.press("down", "enter")
        assert await asyncio.to_thread(arguments) == ["+2", f"{repo.root}/-c $(x).py"]


@piloted
async def test_a_finding_opens_in_its_worktree_in_the_form_of_the_editor(
    repo, tmp_path, monkeypatch
):
    other = Past(repo.worktree("../feat").root)
    other.session([held_back(SKIPPED)])
    monkeypatch.setenv("EDITOR", "false")
    arguments = editor(tmp_path, monkeypatch, "code", "VISUAL", "--wait")
    async with watching(Sources.of(Project.at(repo.root))) as viewer:
        await viewer.sees("BLOCKED")
        await viewer.press("e")
        await viewer.sees("Opened test_calc.py:4 in code")
    assert arguments() == ["--wait", "-g", f"{other.project.root}/test_calc.py:4"]


def test_a_terminal_editor_gets_the_terminal_and_gives_it_back(past, repo, tmp_path, monkeypatch):
    past.session([failing_at("test_calc.py:5")])
    script = "import sys; print('editing', sys.argv[1], flush=True); sys.exit(int(input()))"
    monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "-c", script]))
    with Terminal([HOLDSUP, "watch"], repo.root, size=(80, 24)) as watch:
        watch.expect("BLOCKED")
        watch.send("e")
        watch.expect("editing +5")
        watch.send("7\r")
        watch.expect("ended with exit code 7")
        watch.send("q")
        assert watch.finish() == 0


@piloted
async def test_sending_says_whether_the_agent_has_it_now_later_or_never(past, monkeypatch):
    monkeypatch.setattr("holdsup.tui.watch.actions._PICK_UP_SECONDS", 0.2)
    [verdict] = past.session([untrue()], agent="claude")
    woken, is_awake = [], False

    def wake(session):
        for id in inbox.waiting(past.project, session) if is_awake else ():
            woken.append(id)
            inbox.remove(past.project, session, id)

    async with watching(past.sources, wake=wake) as viewer:
        await viewer.sees("BLOCKED")
        await viewer.press("S")
        await viewer.sees("claude gets the failure with your next prompt")
        assert inbox.is_waiting(past.project, verdict.session, verdict.id)
        is_awake = True
        await viewer.press("S")
        await viewer.sees("Sent the failure to claude")
        assert (woken, viewer.app.clipboard) == ([verdict.id], "")

        past.journal.append("session_end", {"id": verdict.session, "time": now()})
        past.add(untrue(receipt="By hand."))
        await viewer.sees("1 of 2")
        await viewer.press("S")
        await viewer.sees("has no session", "Copied")
        assert viewer.app.clipboard == "By hand."
        await viewer.press("j", "S")
        await viewer.sees("session of claude has ended")
        assert viewer.app.clipboard == verdict.receipt
    assert not inbox.is_waiting(past.project, verdict.session, verdict.id)


@piloted
async def test_a_history_from_elsewhere_or_a_removed_worktree_is_only_read(past, repo, tmp_path):
    other = Past(repo.worktree("../feat").root)
    [verdict] = other.session([held_back(SKIPPED)])
    (tmp_path / "verdict.json").write_text(json.dumps(verdict.to_json()))
    Sources.of(past.project).current_states()
    repo.git("worktree", "remove", "--force", "../feat")
    for sources, refusal in (
        (Sources.at([tmp_path / "verdict.json"]), "read with --from"),
        (Sources.at([other.project.state]), "read with --from"),
        (Sources.of(past.project), "is gone"),
    ):
        async with watching(sources) as viewer:
            await viewer.sees("BLOCKED")
            for key in "ArxeS":
                viewer.app.clear_notifications()
                await viewer.sees(without=[refusal])
                await viewer.press(key)
                await viewer.sees(refusal)
    assert not list(other.journal.read("accept"))
