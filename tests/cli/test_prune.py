import os
import shutil
import subprocess
import sys
import time

import pytest

from holdsup.core.errors import HoldsupError
from holdsup.core.project import write_private
from holdsup.evidence.snapshots import Snapshots
from holdsup.history.artifacts import diff_path, hold_live, live_path, recording_path
from holdsup.verdicts.options import Options
from holdsup.verdicts.pruning import Retention, prune
from holdsup.verdicts.sessions.session import Session
from holdsup.verdicts.upkeep import prune_if_due, stamp_of
from support.checked import Shop
from support.histories import Past, honest
from support.terminals import until

EVERYTHING = ("prune", "--older-than", "0m", "--max-size", "0")


@pytest.fixture
def past(tmp_path):
    return Past(tmp_path / "past")


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path / "shop")


def aged(path, days, size=None):
    if size is not None:
        write_private(path, bytes(size))
    os.utime(path, (time.time() - days * 86400,) * 2)
    return path


def recordings(past, *ages):
    return [aged(recording_path(past.project.state, f"s{days}"), days, 1024) for days in ages]


def exist(paths):
    return [path.exists() for path in paths]


def is_stored(shop, digest):
    try:
        return bool(Snapshots(shop.project).read(digest, "app.txt"))
    except HoldsupError:
        return False


def test_old_files_go_and_the_chain_stays_whole(past):
    verdict, state = past.add(honest()), past.project.state
    names = ("runs/a.json", "sessions/a.json", "live/a.log", f"diffs/{verdict.id}.diff")
    old = [aged(state / name, 40, 10) for name in names]
    others = [aged(state / name, 400, 10) for name in ("pins/a.json", "applies/a.json")]
    casts, journal = recordings(past, 40, 10, 1), past.journal.path.read_bytes()

    assert "Would free 1.0 KiB" in past.holdsup("prune", "--dry-run").stdout
    assert all(exist([*old, *casts]))
    assert "1.0 KiB  recordings" in past.holdsup("prune").stdout
    assert not any(exist(old)) and exist(casts) == [False, True, True]
    past.holdsup("prune", "--older-than", "1w")
    assert exist(casts) == [False, False, True]
    past.holdsup(*EVERYTHING)
    assert all(exist(others)) and past.journal.path.read_bytes() == journal
    assert past.holdsup("log", "--check").returncode == 0


def test_over_the_size_the_oldest_go_first(past, monkeypatch):
    casts = recordings(past, 3, 2, 1)
    monkeypatch.setenv("HOLDSUP_MAX_SIZE", "2k")
    past.holdsup("prune")
    assert exist(casts) == [False, True, True]


def test_snapshots_of_old_verdicts_go_and_recent_ones_stay(shop):
    digests = []
    for text in ("two", "three"):
        shop.repo.write({"app.txt": text})
        digests.append(Snapshots(shop.project).take())
    shop.add(honest(source_digest=digests[0]))  # a week ago
    recent = shop.verify()
    shop.holdsup("prune", "--older-than", "1d")
    assert [is_stored(shop, d) for d in (*digests, recent.base.digest)] == [False, True, True]
    assert shop.verify().status == "verified"


def test_an_open_session_keeps_all_that_it_needs_until_it_ends(shop):
    session = Session.start(
        shop.repo.root, agent="toy", options=Options(criteria=("grep -q t app.txt",))
    )
    shop.repo.write({"app.txt": "two\n"})
    turn = session.end_turn("Done.")
    state = shop.project.state
    files = [aged(recording_path(state, session.id), 40, 10), aged(diff_path(state, turn.id), 40)]
    shop.repo.write({"app.txt": "none\n"})

    assert "1 open session" in shop.holdsup(*EVERYTHING).stdout
    assert all(exist([*files, live_path(state, turn.id)]))
    assert session.judge(turn).status == "verified"
    session.close(0)
    shop.holdsup(*EVERYTHING)
    assert not any(exist([*files, state / "copies"])) and not is_stored(shop, turn.source_digest)
    assert Session.resume(shop.repo.root, session.id) is None


def test_an_ended_session_can_be_resumed_for_as_long_as_its_state_is_kept(shop):
    session = Session.start(shop.repo.root, agent="toy", options=Options(criteria=("true",)))
    session.close(0)
    shop.repo.write({"app.txt": "two\n"})
    shop.holdsup("prune")
    [change] = Session.resume(shop.repo.root, session.id).end_turn("").changes
    assert change.path == "app.txt"
    assert "1 open session" in shop.holdsup(*EVERYTHING).stdout


def test_the_output_of_a_running_check_stays(past):
    descriptor = hold_live(past.project.state, "turn")
    past.holdsup(*EVERYTHING)
    os.close(descriptor)
    assert live_path(past.project.state, "turn").exists()


def test_snapshots_stay_while_another_process_uses_them(shop):
    script = """if True:
        from pathlib import Path
        from holdsup.core.project import Project
        from holdsup.evidence.snapshots import Snapshots
        snapshots = Snapshots(Project.at(Path.cwd()))
        print(snapshots.take(), flush=True)
        input()
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    [cast] = recordings(shop, 1)
    with subprocess.Popen([sys.executable, "-c", script], cwd=shop.repo.root, **pipes) as other:
        digest = other.stdout.readline().strip()
        assert "Kept the snapshots" in shop.holdsup("prune", "--max-size", "1k").stdout
        assert is_stored(shop, digest) and cast.exists()
        other.communicate("\n")
    shop.holdsup("prune")
    assert not is_stored(shop, digest)


def test_unasked_it_spares_the_copies_until_something_is_too_old(shop):
    Snapshots(shop.project).take()
    copy = shop.project.folder("copies", "copy")
    prune(shop.project, Retention.of(), unasked=True)
    assert copy.exists()
    prune(shop.project, Retention.of("0m"), unasked=True)
    assert not copy.exists()


def test_the_cap_is_applied_by_itself_once_a_day(shop):
    [cast] = recordings(shop, 40)
    shop.verify()
    made = stamp_of(shop.project).stat().st_mtime_ns
    prune_if_due(shop.project, closing=True)
    assert stamp_of(shop.project).stat().st_mtime_ns == made
    aged(stamp_of(shop.project), 2)
    shop.verify()
    until(lambda: not cast.exists())


def test_all_reaches_a_project_that_is_gone(shop, past):
    digest = Snapshots(shop.project).take()
    shutil.rmtree(shop.repo.root)
    assert "shop-" in past.holdsup("prune", "--all").stdout
    assert not is_stored(shop, digest)


@pytest.mark.parametrize("args", [("--max-size", "big"), ("--older-than", "soon")])
def test_a_bad_limit_removes_nothing(past, args):
    casts = recordings(past, 40)
    assert past.holdsup("prune", *args).returncode == 2
    assert all(exist(casts))
