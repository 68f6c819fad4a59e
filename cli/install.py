"""Add holdsup's hooks and MCP server to an agent, or its pre-commit hook to git."""

import argparse
from pathlib import Path

from ..core.redact import redact
from ..core.text import printable
from ..wrapper.install.changes import make_all
from ..wrapper.install.plans import Plan, plan_install, targets
from ..wrapper.task_lines import configured_lines

_SCOPES = {
    "local": "for you alone in this repository; nothing that git sees is changed",
    "user": "for all your projects, not this one",
}


def configure(parser: argparse.ArgumentParser) -> None:
    add_target(parser)
    parser.add_argument("--no-mcp", action="store_true", help="add the hooks, but no MCP server")


def add_target(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="AGENT", help=f"one of {', '.join(targets())}")
    scopes = parser.add_mutually_exclusive_group()
    for scope, words in _SCOPES.items():
        scopes.add_argument(
            f"--{scope}", dest="scope", action="store_const", const=scope, help=words
        )
    parser.set_defaults(scope="project")
    parser.add_argument("--dry-run", action="store_true", help="show the changes, and make none")


def run(args: argparse.Namespace) -> int:
    plan = plan_install(args.target, Path.cwd(), args.scope, with_server=not args.no_mcp)
    code = carry_out(plan, args.dry_run, "It is installed already.")
    for line in configured_lines(Path.cwd()):
        print(line)
    return code


def carry_out(plan: Plan, dry_run: bool, if_nothing: str) -> int:
    if not dry_run:
        make_all(plan.changes)
    for change in plan.changes:
        print(printable(change.summary(done=not dry_run)))
        if dry_run:
            for line in change.diff():
                print(f"  {redact(printable(line))}")
    if not plan.changes:
        print(if_nothing)
    for remark in plan.remarks:
        print(printable(remark))
    return 0
