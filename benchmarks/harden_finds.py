"""How many seeded faults `harden` finds in a real module that has no tests, with no model.

    python benchmarks/harden_finds.py CLONE MODULE... [--faults 30] [--seed 1]

CLONE is a scratch clone: this commits the removal of its tests. Every fault counts, also one that
changes no behaviour, so the share is a lower bound. The controls only add brackets.
"""

import argparse
import ast
import os
import tempfile
from dataclasses import replace
from pathlib import Path

from mutator import Fault, faults
from scratch_git import git

from holdsup.evidence.layout import is_test_file
from holdsup.verdicts.harden import Hardening, Report, harden
from holdsup.verdicts.working_tree import working_change


def remove_tests(clone: Path) -> None:
    for path in filter(is_test_file, git(clone, "ls-files").splitlines()):
        (clone / path).unlink()
    git(clone, "commit", "--all", "--allow-empty", "--message=Remove the tests")


def hardened(clone: Path, fault: Fault) -> Report:
    with fault.injected():
        task, change, _ = working_change(str(clone), "HEAD")
        return harden(change, task, Hardening())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("modules", nargs="+")
    parser.add_argument("--faults", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    remove_tests(args.clone)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as state:
        os.environ["HOLDSUP_HOME"] = state
        for module in args.modules:
            found, chosen = 0, faults([args.clone / module], args.seed)[: args.faults]
            for fault in chosen:
                report = hardened(args.clone, fault)
                found += bool(report.findings)
                if not report.findings:
                    print("  missed", fault, *report.gaps[:1], flush=True)
            harmless = [replace(fault, code=ast.unparse(fault.node)) for fault in chosen[::4]]
            alarms = sum(bool(hardened(args.clone, each).findings) for each in harmless)
            print(f"{module}: {found} of {len(chosen)} found; {alarms} of {len(harmless)} controls")


if __name__ == "__main__":
    main()
