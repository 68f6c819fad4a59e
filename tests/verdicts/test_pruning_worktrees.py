"""The daily pruning also covers the worktrees that were removed."""

import subprocess
import sys

from holdsup.core.project import Project
from holdsup.core.worktrees import remember
from support.repos import FIXTURES

TESTS = FIXTURES.with_name("tests")


def test_a_removed_worktrees_copies_go_and_a_living_ones_stay(repo):
    roots = [repo.root, repo.worktree("../living").root, repo.worktree("../gone").root]
    projects = list(map(Project.at, roots))
    # In a process of its own, since one that has used snapshots keeps them from being pruned.
    script = "from support.copies import *; import sys, pathlib\n"
    script += "for root in sys.argv[1:]: run_in_copy(pathlib.Path(root), PORTABLE, 'true')"
    subprocess.run([sys.executable, "-c", script, *roots[1:]], cwd=TESTS, check=True)
    for project in projects:
        remember(project)
    repo.git("worktree", "remove", roots[2])
    subprocess.run(
        [sys.executable, "-m", "holdsup.verdicts.pruning", projects[0].state], check=True
    )
    assert [(each.state / "copies").exists() for each in projects[1:]] == [True, False]
