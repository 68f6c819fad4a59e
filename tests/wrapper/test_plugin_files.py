"""The plugins' files, and the script by which they find holdsup."""

import json
import os
import runpy
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from support.repos import needs
from support.terminals import until

ROOT = Path(__file__).parents[2]
TOOLS = ("sh", "cat", "cksum", "dirname", "echo", "grep", "mkdir", "nohup", "sed", "touch", "tr")


class Launcher:
    """In a clone at an awkward path, on a PATH with neither holdsup nor uv."""

    def __init__(self, folder):
        self.clone, self.bin = folder / 'it\'s a "clone"', folder / "bin"
        shutil.copytree(ROOT / "plugins/holdsup", self.clone / "plugins/holdsup")
        shutil.copy(ROOT / "pyproject.toml", self.clone)
        self.bin.mkdir()
        for name in TOOLS:
            (self.bin / name).symlink_to(shutil.which(name))
        self.env = {"PATH": str(self.bin), "HOME": str(folder / "home")}

    def program(self, path, script):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def call(self, event="UserPromptSubmit", *flags, session="one"):
        argv = [self.clone / "plugins/holdsup/holdsup-hook", "codex", *flags]
        payload = json.dumps({"session_id": session, "hook_event_name": event})
        done = subprocess.run(argv, env=self.env, input=payload, capture_output=True, text=True)
        return done.returncode, done.stdout, done.stderr


@pytest.fixture
def launcher(tmp_path):
    return Launcher(tmp_path)


def test_the_generated_files_are_current():
    files = runpy.run_path(str(ROOT / "plugins/generate.py"))["files"]()
    stale = [name for name, text in files.items() if (ROOT / name).read_text() != text]
    assert stale == [], "run `python plugins/generate.py`"
    assert all(os.access(path, os.X_OK) for path in ROOT.glob("plugins/*/holdsup-hook"))


@needs("shellcheck")
def test_the_script_is_plain_sh():
    assert subprocess.run(["shellcheck", ROOT / "plugins/holdsup/holdsup-hook"]).returncode == 0


def test_without_holdsup_each_conversation_is_told_once_what_to_run(launcher):
    assert launcher.call("SessionStart") == (0, "", "")
    code, out, err = launcher.call()
    command = json.loads(out)["systemMessage"].split("`")[1]
    assert (code, err) == (0, "") and shlex.split(command) == [
        "pipx",
        "install",
        f"{launcher.clone}",
    ]
    for call in (["Stop"], ["Stop", "--news"], ["UserPromptSubmit"]):
        assert launcher.call(*call) == (0, "", "")
    assert launcher.call(session="two")[1] == out


def test_a_build_that_fails_is_told_of_and_not_tried_again(launcher, tmp_path):
    launcher.program(launcher.bin / "uv", f"echo tried >> {tmp_path}/tries; exit 1")
    assert "setting itself up" in launcher.call()[1]
    until(lambda: list(tmp_path.glob("home/.cache/holdsup/plugin/*/failed")))
    assert "checks nothing" in launcher.call()[1]
    assert (tmp_path / "tries").read_text() == "tried\n"


def test_under_wrap_nothing_is_missing(launcher):
    launcher.env["HOLDSUP_SESSION"] = "one"
    assert launcher.call() == (0, "", "")


def test_the_one_on_path_comes_before_the_clones_own(launcher):
    launcher.program(launcher.clone / ".venv/bin/holdsup", 'echo "own $*"; cat')
    assert launcher.call()[1].startswith('own hook codex\n{"session_id"')
    launcher.program(launcher.bin / "holdsup", 'echo "installed $*"')
    assert launcher.call() == (0, "installed hook codex\n", "")


def test_news_wakes_the_agent_and_an_unknown_flag_does_not(launcher, repo):
    launcher.program(launcher.bin / "holdsup", "echo out; echo news >&2; exit 2")
    assert launcher.call("Stop", "--news") == (2, "out\n", "news")
    launcher.program(launcher.bin / "holdsup", f'exec {shutil.which("holdsup")} "$@"')
    assert launcher.call("Stop", "--of-a-later-version") == (0, "", "")
