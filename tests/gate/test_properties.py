"""No wrong apply, and no byte changed by a refusal. GATE_SEEDS=200 makes a long run."""

import os
import re
import stat
import subprocess
from random import Random

import pytest

from holdsup.core.errors import HoldsupError
from holdsup.core.project import Project
from holdsup.gate import gate
from holdsup.gate.recovery import recover
from holdsup.gate.refusal import Refusal
from holdsup.gate.rolling_back import operations, roll_back
from holdsup.history.journal import Journal
from support.patches import (
    add_file,
    applied,
    change_something,
    git_bytes,
    killed_at,
    picture,
    prepared,
)
from support.repos import Repo

SEEDS = range(int(os.environ.get("GATE_SEEDS", 6)))
DIFF_OPTIONS = [(), ("-U0",), ("-U1",), ("-C", "-C"), ("--no-renames",), ("--no-prefix",)]
# The check prints what it sees, so the test need not take the gate's word for what was verified.
FINGERPRINT = (
    "echo saw $({ find . -name .git -prune -o -type f -exec cksum {} + ; "
    "find . -name .git -prune -o '(' -type l -o -type f -perm -100 ')' -print; } | sort | cksum)."
)


def generated(seed, root):
    """A repository, a patch for it that git made, and the files that the patch should give."""
    random, repo = Random(seed), Repo(root)
    for _ in range(8):
        add_file(random, repo.root)
    repo.commit()
    while not repo.git("status", "--porcelain"):
        for _ in range(random.randrange(1, 7)):
            change_something(random, repo.root)
    wanted = files_of(repo.root)
    repo.commit("Change things\n\nFor good reasons.")
    options, form = random.choice(DIFF_OPTIONS), random.choice(["diff", "mail", "fence", "list"])
    verb = ("format-patch", "--stdout", "-1") if form == "mail" else ("diff", "HEAD^")
    patch = git_bytes(repo, *verb, "--binary", *options)
    if form in ("fence", "list"):
        indent = b"   " * (form == "list")
        lines = (b"````diff\n" + patch + b"````\n").split(b"\n")
        patch = b"Here:\n\n" + b"\n".join(indent + line for line in lines) + b"\n- That is all.\n"
    repo.git("reset", "-q", "--hard", "HEAD^")
    return random, repo, patch, wanted


def files_of(root):
    return {name: found for name, found in picture(root).items() if not stat.S_ISDIR(found[0])}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_sound_patch_gives_its_tree_once_and_rolls_back_to_the_byte(seed, tmp_path):
    _, repo, patch, wanted = generated(seed, tmp_path / "project")
    before = picture(repo.root, with_git=True)
    applied(repo.root, patch)
    after = picture(repo.root, with_git=True)
    assert files_of(repo.root) == wanted
    with pytest.raises(Refusal):
        applied(repo.root, patch)
    undo = roll_back(cwd=repo.root)
    assert picture(repo.root, with_git=True) == before
    roll_back(undo.id, repo.root)
    assert picture(repo.root, with_git=True) == after


@pytest.mark.parametrize("seed", SEEDS)
def test_the_gate_leaves_the_tree_that_its_check_saw_or_the_one_that_it_found(seed, tmp_path):
    random, repo, patch, _ = generated(1000 + seed, tmp_path / "project")
    trouble = ("none", "red", "damaged", "stale", "moving", "none")[seed % 6]
    if trouble == "damaged":
        lines = patch.split(b"\n")
        at = random.randrange(len(lines))
        lines[at : at + 1] = random.choice([[], [lines[at]] * 2, [lines[at][:-2]], [b"+extra"]])
        patch = b"\n".join(lines)
    for _ in range(3 * (trouble == "stale")):
        change_something(random, repo.root)
    found, output = [picture(repo.root, with_git=True)], bytearray()

    def watch(chunk):
        if trouble == "moving" and not output and chunk:
            (repo.root / "meanwhile").write_text("an edit")
            found.append(picture(repo.root, with_git=True))
        output.extend(chunk)

    command = FINGERPRINT + "; false" * (trouble == "red")
    try:
        decision = gate(patch=patch, apply=True, command=command, cwd=repo.root, on_output=watch)
    except HoldsupError:
        assert trouble == "damaged"
        decision = None
    if decision and decision.applied:
        assert trouble not in ("red", "moving") and decision.verdict.status == "verified"
        now = subprocess.run(["sh", "-c", FINGERPRINT], cwd=repo.root, capture_output=True).stdout
        assert re.findall(rb"saw \d+ \d+\.", output) == [now.strip()]
    else:
        assert trouble != "none", decision.verdict.receipt
        assert not decision or decision.verdict.exit_code != 0
        assert picture(repo.root, with_git=True) == found[-1]


@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 2])
def test_killed_anywhere_the_next_command_leaves_all_or_nothing(seed, tmp_path):
    random, repo, patch, _ = generated(2000 + seed, tmp_path / "project")
    root = repo.root
    apply, before = prepared(root, patch), picture(root, with_git=True)
    apply()
    after = picture(root, with_git=True)
    for point in range(random.randrange(4), 1000, 4):
        was_applied = picture(root, with_git=True) == after
        work = (lambda: roll_back(cwd=root)) if was_applied else apply
        if not killed_at(point, root, work):
            break
        if random.random() < 0.3:
            killed_at(random.randrange(8), root, lambda: recover(root))
        recover(root)
        stands = len(operations(root)) % 2 == 1
        assert picture(root, with_git=True) == (after if stands else before)
        if random.random() < 0.3:
            roll_back(cwd=root) if stands else apply()
    journal = Journal(Project.at(root).state)
    done = [record["id"] for record in journal.read("gate") if record["outcome"] == "done"]
    assert done == [operation.id for operation in operations(root)]
    assert point > 4 and journal.check()[1] is None
