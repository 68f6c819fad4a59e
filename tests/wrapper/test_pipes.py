"""Without a terminal, and from the command line."""

import os
import signal
import subprocess
import sys

import pytest

from support.repos import HOLDSUP
from support.terminals import TOY, Terminal, journal, reset_signals

pytestmark = pytest.mark.slow

TIDY = "edit('calc.py', 'a + b', 'b + a'); print('All 2 tests pass.')"


def start(repo, script, **streams):
    argv = [HOLDSUP, "wrap", "--", sys.executable, "-Sc", script]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(
        argv, cwd=repo.root, start_new_session=True, preexec_fn=reset_signals, **pipes | streams
    )


def test_stdin_stdout_and_stderr_stay_apart_and_unchanged(repo):
    data = bytes(range(256)) * 2000
    script = "import sys; d = sys.stdin.buffer.read(); sys.stdout.buffer.write(d); "
    process = start(repo, script + "sys.stderr.buffer.write(d[::-1]); sys.exit(5)")
    output, errors = process.communicate(data)
    assert (process.returncode, output) == (5, data)
    before, _, after = errors.partition(data[::-1])
    assert before.startswith(b"holdsup: checking each turn with `") and before.count(b"\n") == 1
    assert after.startswith(b"holdsup:")


def test_a_closed_stdin_does_no_harm(repo):
    argv = ["sh", "-c", 'holdsup wrap --gate -- "$@" <&-', "sh", *TOY, TIDY]
    assert subprocess.run(argv, cwd=repo.root, capture_output=True).returncode == 0


def test_merged_streams_keep_their_order(repo):
    script = "import os\nfor n in range(300): os.write(1 + n % 2, b'%d ' % n)"
    output, _ = start(repo, script, stderr=subprocess.STDOUT).communicate()
    assert b"".join(b"%d " % n for n in range(300)) in output


def test_a_reader_that_leaves_ends_the_agent_as_it_would_bare(repo):
    script = (
        "import os, signal; signal.signal(13, signal.SIG_DFL)\nwhile True: os.write(1, b'y' * 99)"
    )
    with start(repo, script) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert process.wait() == -signal.SIGPIPE


def test_a_signal_to_us_reaches_the_agent(repo):
    script = (
        "import signal, time; signal.signal(15, lambda *_: __import__('sys').exit(9))\n"
        "print(flush=True); time.sleep(600)"
    )
    with start(repo, script) as process:
        process.stdout.readline()
        process.terminate()
        assert process.wait() == 9


def test_output_to_a_terminal_is_still_a_terminal_when_stdin_is_piped(repo):
    script = "import os; print(input(), os.isatty(0), os.isatty(1), *os.get_terminal_size())"
    with Terminal(
        ["sh", "-c", 'echo hi | holdsup wrap -- python -Sc "$0"', script], repo.root
    ) as t:
        assert t.finish() == 0
    assert b"hi False True 120 40\r\n" in t.output


@pytest.mark.parametrize(
    ("script", "code"),
    [
        ("lie()", 1),
        (TIDY, 0),
        ("mend()", 3),  # nothing was broken, so it edits nothing
        ("print('Hello.')", 3),
        ("mend(); raise SystemExit(4)", 4),
    ],
)
def test_gate_replaces_only_exit_0_by_the_last_verdicts_code(repo, script, code):
    assert repo.holdsup("wrap", "--gate", "--", *TOY, script).returncode == code


def test_without_gate_a_false_claim_is_told_and_recorded_but_the_exit_code_stays(repo):
    done = repo.holdsup("wrap", "--label", "night", "--", *TOY, "lie()")
    assert (done.returncode, done.stdout) == (0, "Done. All 2 tests pass.\n")
    assert "1 false claim" in done.stderr and "test_add" in done.stderr
    assert "\a" not in done.stderr
    (verdict,) = journal(repo)
    assert (verdict["false_claim"], verdict["label"], verdict["origin"]) == (True, "night", "wrap")
    assert [change["path"] for change in verdict["changes"]] == ["calc.py"]


def test_a_check_from_the_command_line_is_named_and_required(repo):
    done = repo.holdsup("wrap", "--gate", "--check", "test -e NEWS", "--", *TOY, "mend()")
    assert done.returncode == 1
    assert "`test -e NEWS`" in done.stderr.splitlines()[0]


def test_the_agent_is_told_its_session(repo):
    done = repo.holdsup("wrap", "sh", "-c", "echo $HOLDSUP_SESSION")
    assert done.stdout.strip() == journal(repo, "session")[0]["id"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "name the agent"),
        (["--", "no-such-agent"], "not on PATH"),
        (["--agent", "clippy", "--", "touch", "ran"], "claude-code"),
        (["--timeout", "0", "--", "touch", "ran"], "--timeout"),
        (["--config", "missing.toml", "--", "touch", "ran"], "missing.toml"),
    ],
)
def test_bad_usage_exits_2_before_the_agent_starts(repo, arguments, cause):
    done = repo.holdsup("wrap", *arguments)
    assert done.returncode == 2
    assert cause in done.stderr and "Traceback" not in done.stderr
    assert not (repo.root / "ran").exists()


def test_the_relays_process_loads_nothing_that_judges(repo):
    done = repo.holdsup("wrap", "--", "true", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "holdsup.wrapper.relay" in done.stderr
    assert "holdsup.verdicts" not in done.stderr and "holdsup.claims" not in done.stderr
