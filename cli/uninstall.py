"""Take out what `holdsup install` added. The history stays."""

import argparse
from pathlib import Path

from ..wrapper.install.plans import plan_uninstall
from .install import add_target, carry_out

__all__ = ["configure", "run"]

_WHERE = {
    "project": "this project's settings",
    "local": "your local settings for this project",
    "user": "your own settings",
}


def configure(parser: argparse.ArgumentParser) -> None:
    add_target(parser)


def run(args: argparse.Namespace) -> int:
    plan = plan_uninstall(args.target, Path.cwd(), args.scope)
    nothing = f"It is not installed in {_WHERE[args.scope]}. `holdsup doctor` shows where it is."
    return carry_out(plan, args.dry_run, nothing)
