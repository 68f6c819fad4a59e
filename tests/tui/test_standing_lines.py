"""What `watch` says of each worktree as it is now, and of a turn that changed nothing."""

import asyncio

from holdsup.core.project import Project
from holdsup.core.records import FileChange
from holdsup.evidence.snapshots import Snapshots
from holdsup.history.sources import Sources
from holdsup.verdicts.options import Options
from holdsup.verdicts.sessions.session import Session
from support.histories import Past, honest, untrue
from support.watching import WIDE, piloted, watching


@piloted
async def test_a_question_after_a_red_turn_shows_what_still_stands(repo):
    session = Session.start(repo.root, agent="claude", options=Options(criteria=("pytest",)))
    repo.replace("calc.py", "a + b", "a - b")
    message = "## Summary\n\n" + "- **Tidied** the adder\n" * 30 + "\nAll tests pass."
    session.judge(session.end_turn(message, prompt="Tidy [b]the\nadder"))
    async with watching(Sources.of(session.project)) as viewer:
        await viewer.sees(
            "main  ✗ blocked", "1 failing", "Tidy [b]the adder", "assert 17 == 23", without=["##"]
        )
        session.end_turn("It takes two numbers.", prompt="What does add take?")
        await viewer.sees(
            "main  ✗ blocked", "▌✗ still red", "What does add take?", "verdict stands",
            "assert 17 == 23", without=["no check", "nothing to check"],
        )  # fmt: skip
        repo.replace("calc.py", "a - b", "a * b")
        await viewer.sees("main  ○ changed since ✗ blocked")
        session.begin_turn()
        session.end_turn("It is a function.", prompt="What is it?")
        await viewer.sees("▌○ was red", "the tree has changed since turn 1's verdict")
        await viewer.press("/", *"tidy [b]", "enter")
        await viewer.sees("1 of 1", "BLOCKED", "main  ○ changed")


@piloted
async def test_a_question_after_a_green_turn_stays_grey_and_pending_work_is_named(tmp_path):
    past = Past(tmp_path / "shop")
    past.start()
    past.judge(past.end_turn(), honest(source_digest="a", message="## Summary\n\nI fixed `add`."))
    past.end_turn("Yes.", checked=False, source_digest="a")
    async with watching(past.sources) as viewer:
        await viewer.sees("▌· no check", "#1 I fixed add.", "✓ verified  The tests pass.")
        past.end_turn("Started.", checked=False, changes=(FileChange("a.py", "added"),))
        await viewer.sees("▌… at work", "waiting for its background work")


@piloted
async def test_eight_worktrees_leave_room_for_the_assertion_at_80x24(repo):
    pasts = [Past(repo.worktree(f"../tree-{number}").root) for number in range(1, 8)]
    for past in pasts[:-1]:
        past.session([honest(branch=past.project.name)])
    pasts[-1].session([untrue(branch="tree-7")])
    async with watching(Sources.of(Project.at(repo.root))) as viewer:
        await viewer.sees(
            "tree-7  ✗ blocked", "w shows 5 more:", "▌✗ blocked  tree-7", "assert 17 == 23",
            "A Accept", "r Run again", "x Cancel", "e Edit", "S Send", "? Help", "q Quit",
        )  # fmt: skip
        await viewer.press("w")
        await viewer.sees(*(f"tree-{n}  ✓" for n in range(1, 7)), "Worktree", "assert 17 == 23")
        await viewer.press("G")
        await viewer.sees("▌main    · no verdict", "Nothing has been checked here yet")
        await viewer.press("escape")
        await viewer.sees("w shows 5 more:", "Turns", "BLOCKED")
        await viewer.pilot.resize_terminal(*WIDE)
        await viewer.sees("main    · no verdict", without=["w shows"])
        repo.worktree("../late")
        await viewer.sees("w shows 2 more:", "· late")


@piloted
async def test_an_idle_tree_is_not_read_again_and_again(repo, monkeypatch):
    monkeypatch.setattr("holdsup.tui.watch.surveyor._POLL_SECONDS", 0.01)
    monkeypatch.setattr("holdsup.tui.watch.surveyor._LEAST_REST_SECONDS", 600)
    past = Past(repo.root)
    past.session([honest(source_digest="0" * 40)])
    taken, take = [], Snapshots.take
    monkeypatch.setattr(Snapshots, "take", lambda self: taken.append(self) or take(self))
    async with watching(past.sources) as viewer:
        await viewer.sees("○ changed since ✓ verified")
        await asyncio.sleep(0.3)
        assert len(taken) == 1
        past.session([untrue(source_digest=take(Snapshots(past.project)))])
        await viewer.sees("main  ✗ blocked")


@piloted
async def test_a_finding_from_an_ended_session_is_open_until_it_is_accepted(repo):
    options = Options(criteria=("pytest",))
    first = Session.start(repo.root, agent="claude", options=options)
    repo.replace("calc.py", "a + b", "a - b")
    repo.replace("test_calc.py", "def test_add", "import pytest\n@pytest.mark.skip\ndef test_add")
    first.judge(first.end_turn("Done.", prompt="Tidy the adder"))
    first.close(0)
    second = Session.start(repo.root, agent="codex", options=options)
    second.end_turn("Two numbers.", prompt="What does add take?")
    async with watching(Sources.of(second.project)) as viewer:
        await viewer.sees("1 open finding", "▌✗ still red", "Open findings")
        await viewer.press("A")
        await viewer.sees("Accept a finding", "test-skipped")
        await viewer.press("enter")
        await viewer.sees("main  ✓ accepted", "▌· no check", without=["pen finding"])
