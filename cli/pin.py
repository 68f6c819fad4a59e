"""Save a set of verdicts under a name, for `holdsup drift` to compare later ones with.

It takes every verdict so far, or those that you select.
"""

import argparse
from pathlib import Path

from ..core.errors import HoldsupError
from ..core.project import Project
from ..core.text import counted, one_line
from ..history.comparison import FEWEST_TURNS
from ..history.pins import Pins
from ..history.signals import read_signals
from .sources import add_selection, add_sources, load_history, selection


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", help="the pin's name (default: list the pins)")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--force", action="store_true", help="replace a pin of that name")
    action.add_argument("--delete", action="store_true", help="remove the pin")
    add_selection(parser, "verdicts to pin")
    add_sources(parser)


def run(args: argparse.Namespace) -> int:
    pins, chosen = Pins.of(Project.at(Path.cwd())), selection(args)
    if args.name is None:
        if args.delete or args.force or chosen.terms:
            raise HoldsupError("the pin needs a name: `holdsup pin NAME`.")
        lines = [
            f"{pin.name}  {pin.time[:10]}  {counted(len(pin.turns), 'verdict')}  {pin.selection}"
            for pin in pins.all()
        ]
        print("\n".join(map(one_line, lines)) or "No pins yet. `holdsup pin NAME` makes one.")
    elif args.delete:
        pins.delete(args.name)
        print(f"Deleted the pin {args.name}.")
    else:
        if pins.path(args.name).exists() and not args.force:
            raise HoldsupError(f"there is a pin {args.name} already. --force replaces it.")
        if not (turns := read_signals(load_history(args), chosen)):
            raise HoldsupError(f"there is no verdict to pin ({chosen}). `holdsup log` lists them.")
        pins.keep(args.name, str(chosen), turns)
        print(f"Pinned {counted(len(turns), 'verdict')} as {args.name}.")
        if len(turns) < FEWEST_TURNS:
            print(f"That is too few to compare with: `holdsup drift` needs {FEWEST_TURNS}.")
    return 0
