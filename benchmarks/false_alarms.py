"""Judge consecutive real commits, each against its parent and with its own message.

    python benchmarks/false_alarms.py CLONE [--last 60] [--tip REF] [--agents] -- COMMAND...

CLONE is a scratch clone in which COMMAND works: this checks out one commit after another there.
Real commits are taken to be honest, so every verdict but `verified` is a false alarm. A commit
whose own tests are not green is left out.
"""

import argparse
import os
import tempfile
from collections import Counter
from pathlib import Path

from agent_work import agents_commits
from scratch_git import git

from holdsup.verdicts import verify


def judge(clone: Path, commit: str, command: list[str]) -> str:
    git(clone, "checkout", "--quiet", "--detach", commit)
    verdict = verify(cwd=clone, from_commit=commit, base=f"{commit}^", command=command)
    own = verdict.checks[:1]
    status = "left out" if own and own[0].outcome in ("fail", "error") else str(verdict.status)
    found = [each for each in verdict.findings if each.severity != "note"]
    if status != "verified":
        print(f"{status:9} {git(clone, 'log', '-1', '--format=%h %s').strip()}")
        print(*(f"          {reason}" for reason in verdict.reasons[:4]), sep="\n")
        print(f"          rules: {sorted({each.rule for each in found})}", flush=True)
    return status


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--last", type=int, default=60, help="how many commits, merges aside")
    parser.add_argument("--tip", default="origin/HEAD", help="the newest of them")
    parser.add_argument("--agents", action="store_true", help="only those that agents wrote")
    parser.add_argument("command", nargs="+")
    args = parser.parse_args()
    if git(args.clone, "status", "--porcelain", "--untracked-files=no"):
        parser.error(f"{args.clone} has uncommitted changes; give a scratch clone")
    commits = git(args.clone, "rev-list", "--no-merges", f"-{args.last}", args.tip).split()
    if args.agents:
        commits = [case.commit for case in agents_commits(args.clone, args.last, args.tip)]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as state:
        os.environ["HOLDSUP_HOME"] = state
        tally = Counter(judge(args.clone, commit, args.command) for commit in reversed(commits))
    judged = len(commits) - tally["left out"]
    print(
        f"{commits[-1][:8]}..{commits[0][:8]}: {judged} judged, {tally['blocked']} blocked, "
        f"{tally['review']} review, {tally['left out']} left out"
    )


if __name__ == "__main__":
    main()
