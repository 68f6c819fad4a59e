"""The verdict in the title of a wrapped program that has no hooks."""

import re

from support.hooks import QUICK_CHECK
from support.repos import HOLDSUP
from support.terminals import TOY, Terminal

SAVE, RESTORE = b"\x1b[22;2t", b"\x1b[23;2t"


def titles(terminal):
    return [each.decode() for each in re.findall(rb"\x1b\]2;([^\x1b\a]*)", terminal.output)]


def test_the_title_says_what_runs_and_then_the_verdict_and_is_put_back(repo, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    repo.write({"holdsup.toml": QUICK_CHECK})
    with Terminal([HOLDSUP, "wrap", "--", *TOY], repo.root) as terminal:
        terminal.expect("toy>")
        terminal.send("print(end='\\x1b]2;Toy\\a'); lie()\r")
        terminal.until(lambda: len(titles(terminal)) == 3)
        own, running, verdict = titles(terminal)
        assert (own, running) == ("Toy", "holdsup: running `grep -q + calc.py` for turn 1 | Toy")
        assert verdict.startswith("holdsup: blocked") and verdict.endswith("| Toy")
        assert "holdsup: blocked" not in terminal.text
        terminal.send("quit\r")
        terminal.finish()
    assert terminal.output.count(SAVE) == terminal.output.count(RESTORE) == 1


def test_a_terminal_that_would_print_a_title_gets_none(repo, monkeypatch):
    monkeypatch.setenv("TERM", "dumb")
    repo.write({"holdsup.toml": QUICK_CHECK})
    with Terminal([HOLDSUP, "wrap", "--", *TOY], repo.root) as terminal:
        terminal.expect("toy>")
        terminal.send("lie()\r")
        terminal.until(lambda: b"\a" in terminal.output)
        terminal.send("quit\r")
        terminal.finish()
    assert b"\x1b" not in terminal.output
