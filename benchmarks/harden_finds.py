"""How many seeded faults `harden` finds in a real module that has no tests, with no model.

    python benchmarks/harden_finds.py CLONE MODULE... [--faults 30] [--seed 1]

CLONE is a scratch clone: this commits the removal of its tests. Every fault counts, also one that
changes no behaviour, so the share is a lower bound.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

from mutator import faults

from holdsup.evidence.layout import is_test_file
from holdsup.verdicts.harden import Hardening, harden
from holdsup.verdicts.working_tree import working_change


def remove_tests(clone: Path) -> None:
    git = ["git", "-C", clone, "-c", "user.name=Benchmark", "-c", "user.email=b@example.com"]
    for path in filter(
        is_test_file, subprocess.check_output([*git, "ls-files"], text=True).split()
    ):
        (clone / path).unlink()
    subprocess.run([*git, "commit", "-qam", "Remove the tests", "--allow-empty"], check=True)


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
                with fault.injected():
                    task, change, _ = working_change(str(args.clone), "HEAD")
                    report = harden(change, task, Hardening())
                found += bool(report.findings)
                if not report.findings:
                    print("  missed", fault, *report.gaps[:1], flush=True)
            print(f"{module}: {found} of {len(chosen)} found ({found / len(chosen):.0%})")


if __name__ == "__main__":
    main()
