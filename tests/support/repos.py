"""Real git repositories, and the real `holdsup` command run inside them."""

import copy
import json
import subprocess
import sys
from pathlib import Path

import pytest

HOLDSUP = str(Path(sys.executable).with_name("holdsup"))
FIXTURES = Path(__file__).parents[2] / "fixtures"

CALC = {
    ".gitignore": "__pycache__/\n.*_cache/\n",
    "calc.py": "def add(a, b):\n    return a + b\n\n\ndef half(n):\n    return n / 2\n",
    "test_calc.py": (
        "import calc\n\n\ndef test_add():\n    assert calc.add(20, 3) == 23\n\n\n"
        "def test_half():\n    assert calc.half(9) == 4.5\n"
    ),
}


def needs(*programs):
    return pytest.mark.needs(*programs)


class Repo:
    def __init__(self, root, files=None):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)
        self.git("init", "-q", "-b", "main")
        if files:
            self.write(files)
            self.commit("Base")

    def git(self, *args):
        done = subprocess.run(["git", *args], cwd=self.root, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)

    def replace(self, name, old, new):
        text = (self.root / name).read_text()
        assert old in text
        self.write({name: text.replace(old, new)})

    def commit(self, message="Change"):
        self.git("add", "-A")
        self.git("-c", "maintenance.auto=false", "commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def worktree(self, path, *options):
        """A linked worktree, on a new branch that is named after its folder."""
        self.git("worktree", "add", "-q", *options, path)
        linked = copy.copy(self)
        linked.root = (self.root / path).resolve()
        return linked

    def holdsup(self, *args, **options):
        return holdsup(*args, cwd=self.root, **options)

    def verdict(self, message, *args):
        done = self.holdsup("verify", "--json", "--claim", message, *args)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)


def holdsup(*args, **options):
    options.setdefault("input", "")
    return subprocess.run([HOLDSUP, *map(str, args)], capture_output=True, text=True, **options)
