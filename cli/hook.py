"""Answer an agent's hook: its JSON on stdin, ours on stdout. `holdsup install` sets this up."""

import argparse
import json
import sys


def configure(parser: argparse.ArgumentParser) -> None:
    # Optional, since a usage error exits 2, which an agent takes as an order to keep going.
    parser.add_argument("agent", nargs="?", default="", metavar="AGENT")


def run(args: argparse.Namespace) -> int:
    from ..wrapper.hooks.hook import answer

    print(json.dumps(answer(args.agent, sys.stdin.buffer.read())))
    return 0
