import pexpect

from support.histories import Past, honest, untrue
from support.repos import HOLDSUP


def watch(past):
    return pexpect.spawn(HOLDSUP, ["watch"], cwd=past.project.root, timeout=90, encoding="utf-8")


def test_a_verdict_appears_in_a_real_terminal_which_is_restored_on_quit(tmp_path):
    past = Past(tmp_path / "shop")
    with watch(past) as terminal:
        terminal.expect_exact("No turns in shop yet")
        past.add(untrue())
        terminal.expect_exact("BLOCKED")
        terminal.send("/quiz/1")  # typed ahead, none of it may act as a key
        terminal.expect_exact("/quiz/1")
        terminal.sendcontrol("q")
        terminal.expect_exact("\x1b[?1049l")
        terminal.expect(pexpect.EOF)
        assert terminal.wait() == 0


def test_a_newer_journal_ends_watch_with_the_way_out(tmp_path):
    past = Past(tmp_path / "shop")
    past.add(honest())
    with past.journal.path.open("a") as file:
        file.write('{"v":2}\n')
    with watch(past) as terminal:
        terminal.expect(pexpect.EOF)
        assert "Upgrade holdsup" in terminal.before.rpartition("\x1b[?1049l")[2]
        assert terminal.wait() == 2


def test_without_a_terminal_it_points_to_log(tmp_path):
    done = Past(tmp_path / "shop").holdsup("watch")
    assert done.returncode == 2
    assert "holdsup log" in done.stderr
