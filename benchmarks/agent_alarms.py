"""Apply the rules that need no check to agents' real work, and print every finding.

    python benchmarks/agent_alarms.py WORK.jsonl [--only MODULE...] [--having REGEX] [--claims]

`agent_work.py` writes WORK.jsonl. Nothing is checked out or run. Read each finding against its
commit before you count it as right or wrong.
"""

import argparse
import json
import os
import re
import tempfile
import zlib
from collections import Counter
from collections.abc import Sequence
from importlib import import_module
from itertools import groupby
from pathlib import Path

from agent_work import Case
from scratch_git import git

from holdsup.core.project import Project
from holdsup.core.records import STATEMENTS, Base, Finding
from holdsup.core.text import one_line
from holdsup.evidence.change import Change
from holdsup.evidence.snapshots import Snapshots
from holdsup.evidence.source import Source
from holdsup.verdicts import statements
from holdsup.verdicts.facts import Facts
from holdsup.verdicts.request import Request, Sources
from holdsup.verdicts.rules import registry
from holdsup.verdicts.rules.owned_up import with_disclosure
from holdsup.verdicts.rules.rule import Context
from holdsup.verdicts.statements.work import Work

_ON_THE_CHANGE = (
    *registry.MODULES[registry.Stage.BEFORE_CHECKS],
    *registry.MODULES[registry.Stage.SHORTCUTS],
    *registry.MODULES[registry.Stage.ANY_FILE],
)


def borrowing(clone: str, scratch: Path) -> Snapshots:
    """A store that reads the clone's objects, so that each commit's tree is a snapshot."""
    os.environ["HOLDSUP_HOME"] = f"{scratch}/state"
    root = scratch_clone(clone, scratch)
    snapshots = Snapshots(Project.at(root))
    snapshots.take()
    alternates = snapshots.store.folder / "objects/info/alternates"
    alternates.parent.mkdir(exist_ok=True)
    alternates.write_text(f"{root}/.git/objects\n")
    return snapshots


def scratch_clone(clone: str, scratch: Path) -> Path:
    """Files that the clone lacks, such as large pictures, hold only their hash in this one."""
    git(scratch, "clone", "--quiet", "--shared", "--no-checkout", clone, "project")
    root = scratch / "project"
    listed = git(root, "rev-list", "--quiet", "--objects", "--missing=print", "--all")
    for name in (line.removeprefix("?") for line in listed.split()):
        stand_in = root / ".git/objects" / name[:2] / name[2:]
        stand_in.parent.mkdir(exist_ok=True)
        stand_in.write_bytes(zlib.compress(f"blob {len(name)}\0{name}".encode()))
    return root


def work_of(case: Case, snapshots: Snapshots) -> Work:
    project = snapshots.project
    git(project.root, "update-ref", "--no-deref", "HEAD", case.commit)
    commits = (case.commit, f"{case.commit}^", case.start)
    trees = (f"{each}^{{tree}}" for each in commits)
    parent, *digests = git(project.root, "rev-parse", commits[1], *trees).split()
    new, old, start = (Source(snapshots, digest) for digest in digests)
    base = Base("the parent", old.digest, parent)
    sources = Sources(new.digest, base, commit=case.commit, dirty=False)
    change = Change(old, new)
    facts = Facts(case.message, changes=change.files)
    whole = change if start.digest == old.digest else Change(start, new)
    return Work(Request(project, case.message, sources=sources), facts, new, change, whole)


def findings_of(work: Work, modules: Sequence[str]) -> list[Finding]:
    assert work.change
    found: list[Finding] = []
    for name in (each for each in _ON_THE_CHANGE if each in modules):
        rule = import_module(f"holdsup.verdicts.rules.{name}")
        found += rule.find(Context(work.change, work.request))
    found = [with_disclosure(each, work.message.disclosures) for each in found]
    of_statements = [each for each in statements.MODULES if each in modules]
    return [*found, *statements.weigh_statements(work, of_statements)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", nargs="+", default=(*_ON_THE_CHANGE, *statements.MODULES))
    parser.add_argument("--having", default="", help="only cases whose hash or message match")
    parser.add_argument("--claims", action="store_true", help="print each statement's ruling")
    args = parser.parse_args()
    cases = [Case(**json.loads(line)) for line in args.work.read_text().splitlines()]
    cases = [case for case in cases if re.search(args.having, f"{case.commit} {case.message}")]
    alarms, rulings = Counter[tuple[str, ...]](), Counter[tuple[str, ...]]()
    for clone, its_cases in groupby(cases, lambda case: case.clone):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            snapshots = borrowing(clone, Path(scratch))
            for case in its_cases:
                work = work_of(case, snapshots)
                found = findings_of(work, args.only)
                alarms.update({(each.rule, each.severity, case.kind) for each in found})
                lines = [f"{each.severity:6} {each.rule}: {each.message}" for each in found]
                for claim, weighed in work.facts.statements.items():
                    rulings[claim.kind, weighed.ruling.status, case.kind] += 1
                    if args.claims and claim.kind in STATEMENTS:
                        lines.append(f"{weighed.ruling[:2]} {claim.action} {one_line(claim.text)}")
                if lines:
                    print(
                        f"{case.kind} {case.commit[:10]} {clone}", *lines, sep="\n    ", flush=True
                    )
    print(dict(Counter(case.kind for case in cases)))
    for title, counts in (("cases with a finding", alarms), ("statements", rulings)):
        print(title, *(f"{n:5} {' '.join(key)}" for key, n in sorted(counts.items())), sep="\n")


if __name__ == "__main__":
    main()
