"""Write the detected checks to holdsup.toml."""

import argparse
from pathlib import Path

from ..core.project import Project
from ..core.text import counted, one_line
from ..verdicts.config.model import CONFIG_FILE
from ..verdicts.survey import candidates, write_config


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace an existing config")
    parser.add_argument(
        "--strict", action="store_true", help="also write a strict [policy] table, for you to edit"
    )


def run(args: argparse.Namespace) -> int:
    project = Project.at(Path.cwd())
    checks = write_config(project, args.force, args.strict)
    print(
        f"Wrote {one_line(str(project.root / CONFIG_FILE))} with {counted(len(checks), 'check')}."
    )
    for check in checks:
        origin = f"  (from {one_line(check.written_in)})" if check.written_in else ""
        print(f"  {check.kind:6} {one_line(check.command)}{origin}")
    if not any(check.when == "always" for check in checks) and (found := candidates(project)):
        print(found)
    print("It is in force now. Commit it." if checks else "None was detected. Add yours to it.")
    return 0
