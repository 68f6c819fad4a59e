"""Take out what `holdsup install` added. The history stays."""

import argparse
from pathlib import Path

from ..wrapper.install.plans import plan_uninstall
from .install import carry_out, configure

__all__ = ["configure", "run"]


def run(args: argparse.Namespace) -> int:
    plan = plan_uninstall(args.target, Path.cwd(), args.user)
    where = "your own settings" if args.user else "this project"
    return carry_out(plan, args.dry_run, f"It is not installed in {where}.")
