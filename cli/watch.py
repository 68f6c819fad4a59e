"""See turns and verdicts as they come, and act on them. Press ? there for the keys."""

import argparse
import sys

from ..core.errors import HoldsupError
from ..wrapper.enclosing import enclosing_agent
from .sources import add_sources, sources, this_project


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--light", action="store_true", help="start in the light theme")
    add_sources(parser)


def run(args: argparse.Namespace) -> int:
    chosen = sources(args)
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise HoldsupError("`watch` needs a terminal. `holdsup log` prints the verdicts anywhere.")
    from ..tui.watch.app import WatchApp

    home = this_project() if args.all else chosen
    app = WatchApp(chosen, light=args.light, home=home, wake=_wake, enclosing_agent=enclosing_agent)
    if error := app.run():
        raise error
    return app.return_code or 0


def _wake(session: str) -> None:
    from ..wrapper.hooks.late import wake

    wake(session)
