"""Each shell, with the script in its start-up file and Tab pressed in a terminal."""

import os
import subprocess

import pexpect
import pytest

from holdsup.cli.main import main
from support.repos import needs

LINES = {
    "holdsup wr": "holdsup wrap",
    "holdsup verify --fail": "holdsup verify --fail-fast",
    "holdsup verify --format sar": "holdsup verify --format sarif",
    "holdsup verify -e nigh": "holdsup verify -e nightly.log",
    "holdsup gate nigh": "holdsup gate nightly.log",
    "holdsup verify -- cat nigh": "holdsup verify -- cat nightly.log",
    "holdsup gate nightly.log --app": "holdsup gate nightly.log --apply",
    "holdsup wrap --gate --fee": "holdsup wrap --gate --feedback",
    "holdsup wrap -- cat nigh": "holdsup wrap -- cat nightly.log",
}


@pytest.fixture
def start_up_file(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "nightly.log").touch()

    def write(shell):
        assert main(["completion", shell]) == 0
        (tmp_path / "start-up").write_text(capsys.readouterr().out)
        return tmp_path / "start-up"

    return write


@pytest.mark.parametrize(
    ("shell", "flag"),
    [
        pytest.param("bash", "--norc", marks=needs("bash")),
        pytest.param("zsh", "--no-rcs", marks=needs("zsh")),
    ],
)
def test_tab_completes_verbs_flags_choices_and_files(start_up_file, shell, flag):
    script = start_up_file(shell)
    env = {**os.environ, "TERM": "dumb", "PS1": "ready> "}
    with pexpect.spawn(shell, [flag], cwd=script.parent, env=env, encoding="utf-8") as terminal:
        terminal.expect_exact("ready> ")
        terminal.sendline(f'holdsup() {{ echo "ran:holdsup" "$*:"; }}; source {script}')
        for typed, completed in LINES.items():
            terminal.expect_exact("ready> ")
            terminal.sendline(f"{typed}\t")
            terminal.expect(r"ran:(holdsup .*?):")
            assert terminal.match[1] == completed


@needs("fish")
def test_fish_offers_the_same(start_up_file):
    script = start_up_file("fish")
    for typed, completed in LINES.items():
        ask = ["fish", "--no-config", "-c", f"source {script}; complete -C '{typed}'"]
        offered = subprocess.check_output(ask, cwd=script.parent, text=True)
        assert offered.split()[:1] == [completed.split()[-1]], typed
