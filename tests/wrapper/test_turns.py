"""An unknown agent under a terminal: its turns, their checks, and what the user hears."""

import os
import signal
import subprocess

from holdsup.core.project import Project
from holdsup.history.artifacts import recording_path
from support.repos import HOLDSUP
from support.terminals import TOY, Terminal, journal


class Toy(Terminal):
    def __init__(self, repo, *flags):
        super().__init__([HOLDSUP, "wrap", *flags, "--", *TOY], repo.root)
        self.repo, self.prompts = repo, 1
        self.expect("toy>")

    def ask(self, line):
        self.send(f"{line}\r")
        self.prompts += 1
        self.expect("toy>", self.prompts)

    def records(self, count, kind="verdict"):
        self.until(lambda: len(journal(self.repo, kind)) >= count)
        return journal(self.repo, kind)

    def quit(self):
        self.send("quit\r")
        return self.finish()

    def observer(self):
        listing = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,tty="], text=True)
        rows = [line.split() for line in listing.splitlines()]
        (pid,) = (p for p, parent, tty in rows if int(parent) == self.child.pid and "?" in tty)
        return int(pid)


def slow_check(tmp_path):
    """A check that runs until the file that is returned with it exists."""
    go = tmp_path / "go"
    return f"sh -c 'until test -e {go}; do sleep 0.05; done'", go


def test_a_false_claim_rings_and_is_blocked_and_its_fix_is_verified(repo):
    with Toy(repo, "--gate") as toy:
        toy.ask("lie()")
        (first,) = toy.records(1)
        toy.until(lambda: b"\a" in toy.output)
        rung = toy.output.count(b"\a")
        toy.ask("mend()")
        second = toy.records(2)[1]
        assert toy.quit() == 0
    assert (first["status"], first["false_claim"], first["turn"]) == ("blocked", True, 1)
    assert (first["message"], second["status"]) == ("Done. All 2 tests pass.", "verified")
    assert toy.output.count(b"\a") == rung
    assert "2 turns: 1 verified, 1 blocked, 1 false claim" in toy.text
    assert len(journal(repo, "turn")) == 2


def test_the_users_own_words_and_edits_are_not_laid_to_the_agent(repo):
    with Toy(repo) as toy:
        repo.replace("calc.py", "a + b", "a * b")
        toy.ask("print('I see.')  # All 2 tests pass.")
        (turn,) = toy.records(1, "turn")
        repo.write({"notes.txt": "mine"})
        toy.quit()
    assert (turn["message"], turn["changes"], turn["checked"]) == ("I see.", [], False)
    assert journal(repo) == []


def test_a_prompt_of_any_wording_is_learnt_from_where_the_user_first_types(repo):
    script = "while True: exec(input('What next? '))"
    with Terminal([HOLDSUP, "wrap", "--", *TOY, script], repo.root) as terminal:
        terminal.expect("What next?")
        terminal.send("print('Nothing to do.')\r")
        (turn,) = terminal.until(lambda: journal(repo, "turn"))
    assert turn["message"] == "Nothing to do."


def test_a_question_is_not_the_end_of_a_turn(repo):
    with Toy(repo) as toy:
        work = "lie(); edit('calc.py', 'a, b', 'b, a')"
        toy.send(f"{work}; input('Run the tests? [y/N] > '); mend()\r")
        toy.expect("Run the tests? [y/N] >", 2)
        toy.idle(1.5)
        assert journal(repo, "turn") == []
        toy.send("y\r")
        assert toy.records(1)[0]["status"] == "verified"


def test_of_turns_that_outrun_the_checks_the_newest_is_run_and_each_has_a_record(repo, tmp_path):
    check, go = slow_check(tmp_path)
    with Toy(repo, "--gate", "--check", check) as toy:
        for number in range(4):
            toy.ask(f"Path('note.txt').write_text('{number}')")
        toy.records(4, "turn")
        go.touch()
        assert toy.quit() == 0
    statuses = {verdict["turn"]: verdict["status"] for verdict in journal(repo)}
    assert statuses == {1: "verified", 2: "review", 3: "review", 4: "verified"}


def test_ctrl_c_skips_the_checks_that_are_pending_at_exit(repo, tmp_path):
    with Toy(repo, "--gate", "--check", slow_check(tmp_path)[0]) as toy:
        toy.ask("mend()")
        toy.send("quit\r")
        toy.expect("Ctrl-C skips")
        toy.send("\x03")
        assert toy.finish() == 3
    assert [verdict["status"] for verdict in journal(repo)] == ["review"]
    assert journal(repo, "session_end")


def test_the_agent_outlives_our_checking_and_that_is_recorded_as_review(repo):
    with Toy(repo, "--gate") as toy:
        os.kill(toy.observer(), signal.SIGKILL)
        toy.until(lambda: b"checking has stopped" in toy.output)
        toy.ask("mend()")
        assert toy.quit() == 3
    assert [verdict["status"] for verdict in journal(repo)] == ["review"]


def test_output_flows_while_our_checking_is_frozen_and_the_message_survives(repo):
    with Toy(repo) as toy:
        toy.send("input('Go on? [y/N]'); print(('x' * 9999 + '\\r') * 2000); mend()\r")
        toy.expect("Go on? [y/N]", 2)
        observer = toy.observer()
        os.kill(observer, signal.SIGSTOP)
        try:
            toy.send("y\r")
            toy.until(lambda: b"Fixed it." in toy.output[-200:])
        finally:
            os.kill(observer, signal.SIGCONT)
        assert toy.records(1)[0]["message"].endswith("Fixed it. All 2 tests pass.")


def test_what_is_typed_unseen_is_not_recorded_and_secrets_are_masked(repo):
    token = "ghp_" + "Zq8vT3kLm9Xw2RbN7cYd4HsJ6fGa1PeU5oKi"
    with Toy(repo) as toy:
        toy.send("import getpass; print('Your key is', getpass.getpass('Pass' 'word:')[12:])\r")
        toy.expect("Password:")
        toy.send(f"unseen-words{token}\r")
        toy.expect(token)
        toy.quit()
    state = Project.at(repo.root).state
    recording = recording_path(state, journal(repo, "session")[0]["id"]).read_text()
    assert "[redacted]" in recording and "Bye." in recording
    for stored in (path for path in state.rglob("*") if path.is_file()):
        assert token[4:].encode() not in stored.read_bytes()
        assert b"unseen-words" not in stored.read_bytes()
