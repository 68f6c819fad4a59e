"""git, for the repositories that the benchmarks make or are given."""

import subprocess
from pathlib import Path

_SETTINGS = ("-c", "user.name=Benchmark", "-c", "user.email=b@example.com", "-c", "gc.auto=0")


def git(root: Path, *args: str) -> str:
    done = subprocess.run(["git", *_SETTINGS, *args], cwd=root, check=True, capture_output=True)
    return done.stdout.decode(errors="replace")


def commit_all(root: Path) -> None:
    git(root, "init")
    git(root, "add", "--all")
    git(root, "commit", "--allow-empty", "--message=Base")
