"""Under a terminal, the agent behaves as it does bare."""

import hashlib
import os
import signal
import sys
import termios

import pytest

from support.repos import HOLDSUP, needs
from support.terminals import Terminal, until

RAW = "import os, sys, tty; tty.setraw(0); os.write(1, b'ready')\n"


def wrapped(repo, script):
    return Terminal([HOLDSUP, "wrap", "--", sys.executable, "-Sc", script], repo.root)


def test_every_byte_passes_unchanged_both_ways(repo):
    echo = "got = b''\nwhile len(got) < 256: got += os.read(0, 256)\nos.write(1, b'<' + got + b'>')"
    with wrapped(repo, RAW + echo) as terminal:
        terminal.expect("ready")
        terminal.send(bytes(range(256)))
        assert terminal.finish() == 0
    assert b"ready<" + bytes(range(256)) + b">" in terminal.output


def test_a_megabyte_paste_reaches_an_agent_that_echoes_it(repo):
    paste = b"".join(b"line %07d of the paste\r" % number for number in range(40_400))
    echo = (
        "import hashlib; got = bytearray()\n"
        f"while len(got) < {len(paste)}:\n"
        "    more = os.read(0, 4096); got += more\n"
        "    sys.stdout.buffer.write(more); sys.stdout.flush()\n"
        "print(hashlib.sha256(got).hexdigest())"
    )
    with wrapped(repo, RAW + echo) as terminal:
        terminal.expect("ready")
        terminal.send(paste)
        assert terminal.finish() == 0
    assert paste + hashlib.sha256(paste).hexdigest().encode() in terminal.output


def test_the_last_output_arrives_and_the_exit_code_is_the_agents(repo):
    with wrapped(
        repo, "print('x' * 300_000 + 'END', end='', flush=True); raise SystemExit(42)"
    ) as t:
        assert t.finish() == 42
    assert b"x" * 300_000 + b"END" in t.output


def test_the_size_in_pixels_is_passed_on_without_a_word_from_us(repo):
    resize = "import fcntl, os, sys, termios; fcntl.ioctl(0, termios.TIOCSWINSZ, b'(\\0x\\0AABB')\n"
    start = resize + "os.execv(sys.argv[1], sys.argv[1:])"
    report = "import fcntl, termios; print(fcntl.ioctl(0, termios.TIOCGWINSZ, bytes(8))[4:])"
    python = [sys.executable, "-Sc"]
    with Terminal([*python, start, HOLDSUP, "wrap", "--", *python, report], repo.root) as terminal:
        assert terminal.finish() == 0
    shown = terminal.text.splitlines()
    assert [line for line in shown if not line.startswith("holdsup:")] == ["b'AABB'"]


def test_the_agent_starts_at_the_terminals_size_and_follows_a_resize(repo):
    script = (
        "import os, signal\nsignal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGWINCH])\n"
        "while True: print(*os.get_terminal_size(), flush=True); signal.sigwait([signal.SIGWINCH])"
    )
    with wrapped(repo, script) as terminal:
        terminal.expect("120 40")
        terminal.child.setwinsize(33, 77)
        terminal.expect("77 33")


@pytest.mark.parametrize("end", ["ctrl-c", "terminated", "killed"])
def test_we_die_of_the_agents_signal_with_the_terminal_restored(repo, end):
    script = (
        "import os, signal, time; signal.signal(2, signal.SIG_DFL)\n"
        "print('\\x1b[?1049h\\x1b[?25lpid', os.getpid(), 'ready'); time.sleep(600)"
    )
    with wrapped(repo, script) as terminal:
        terminal.expect("ready")
        assert not termios.tcgetattr(terminal.child.child_fd)[3] & termios.ICANON
        if end == "ctrl-c":
            terminal.send("\x03")
        elif end == "terminated":
            terminal.child.kill(signal.SIGTERM)
        else:
            os.kill(int(terminal.text.split()[-2]), signal.SIGKILL)
        expected = {"ctrl-c": signal.SIGINT, "terminated": signal.SIGTERM, "killed": signal.SIGKILL}
        assert terminal.finish() == -expected[end]
        assert termios.tcgetattr(terminal.child.child_fd)[3] & termios.ICANON
        assert "holdsup:" in terminal.text
        assert terminal.screen.modes == {1049: False, 25: True}


@needs("bash")
def test_ctrl_z_returns_to_the_shell_and_fg_to_the_agent(repo):
    repo.write({"agent.py": "print('ready' * 2)\nprint(input().upper())\nraise SystemExit(7)"})
    shell = ["bash", "--norc", "--noediting", "+o", "history"]
    with Terminal(shell, repo.root, os.environ | {"PS1": "shell$ "}) as terminal:
        terminal.send("holdsup wrap -- python agent.py\n")
        terminal.expect("readyready")
        terminal.send("\x1a")
        terminal.expect("Stopped")
        terminal.send("echo $((6 * 7))nd; fg; echo code=$?\n")
        terminal.expect("42nd")
        terminal.until(lambda: not termios.tcgetattr(terminal.child.child_fd)[3] & termios.ICANON)
        terminal.send("back again\r")
        terminal.expect("BACK AGAIN")
        terminal.expect("code=7")


def test_closing_the_terminal_hangs_up_the_agent(repo, tmp_path):
    script = (
        "import os, signal, time\n"
        f"signal.signal(1, lambda *_: (open({str(tmp_path / 'hup')!r}, 'w'), os._exit(0)))\n"
        "os.write(1, b'ready')\n"
        "for _ in range(6000): time.sleep(0.1)"
    )
    with wrapped(repo, script) as terminal:
        terminal.expect("ready")
        terminal.child.ptyproc.fileobj.close()
        until((tmp_path / "hup").exists)
        until(lambda: not terminal.child.isalive())


@needs("bash")
def test_redirections_ignored_signals_and_odd_names_are_as_they_are_bare(repo, tmp_path):
    agent = tmp_path / "my 'agent'"
    agent.write_text("#!/bin/sh\ncat <&5; echo oops >&2; yes | head -1; kill -HUP $$; echo alive\n")
    agent.chmod(0o755)
    line = f'trap "" HUP; holdsup wrap -- "$0" 5< <(echo from-five) 2> {tmp_path}/errors'
    with Terminal(["bash", "-c", line, agent], repo.root) as terminal:
        assert terminal.finish() == 0
    assert terminal.text.split() == ["from-five", "y", "alive"]
    errors = (tmp_path / "errors").read_text().splitlines()
    assert [line for line in errors if not line.startswith("holdsup:")] == ["oops"]
