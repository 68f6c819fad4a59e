"""Apply the default policy, without any check, to consecutive real commits.

    python benchmarks/policy_alarms.py CLONE [--last 200] [--tip REF]

CLONE is a scratch clone: this checks out one commit after another there. It prints every finding
that is more than a note, the share of commits with one, and the policy's CPU time, git's included.
"""

import argparse
import os
import resource
import statistics
import tempfile
from collections import Counter
from pathlib import Path

from scratch_git import git

from holdsup.core.project import Project
from holdsup.evidence.change import Change
from holdsup.evidence.snapshots import Snapshots
from holdsup.evidence.source import Source
from holdsup.verdicts.policy import before_checks
from holdsup.verdicts.request import Request


def cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def judge(project: Project, commit: str) -> tuple[str, float]:
    git(project.root, "checkout", "--quiet", "--force", "--detach", commit)
    snapshots = Snapshots(project)
    new = Source(snapshots, snapshots.take())
    change = Change(Source(snapshots, snapshots.of_commit(f"{commit}^")), new)
    _ = change.files, change.added_lines, change.base.paths, new.paths  # other rules need them too
    started = cpu_seconds()
    alarms = [
        each for each in before_checks(change, Request(project, "")) if each.severity != "note"
    ]
    seconds = cpu_seconds() - started
    if alarms:
        print(git(project.root, "log", "-1", "--format=%h %s").strip())
        print(*(f"    {a.severity:6} {a.message}" for a in alarms[:5]), sep="\n", flush=True)
    return min((str(each.severity) for each in alarms), default="quiet"), seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--last", type=int, default=200, help="how many commits, merges aside")
    parser.add_argument("--tip", default="origin/HEAD", help="the newest of them")
    args = parser.parse_args()
    if git(args.clone, "status", "--porcelain", "--untracked-files=no"):
        parser.error(f"{args.clone} has uncommitted changes; give a scratch clone")
    wanted = ("--min-parents=1", "--no-merges", f"-{args.last}", args.tip)
    commits = git(args.clone, "rev-list", *wanted).split()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as state:
        os.environ["HOLDSUP_HOME"] = state
        project = Project.at(args.clone.resolve())
        results = [judge(project, commit) for commit in reversed(commits)]
    tally, times = Counter(status for status, _ in results), [1000 * s for _, s in results]
    print(
        f"{commits[-1][:8]}..{commits[0][:8]}: {len(commits)} commits, {tally['block']} blocked, "
        f"{tally['review']} review; CPU ms: median {statistics.median(times):.0f}, "
        f"90th percentile {statistics.quantiles(times, n=10)[-1]:.0f}, most {max(times):.0f}"
    )


if __name__ == "__main__":
    main()
