"""Answer an agent's hook: its JSON on stdin, ours on stdout. `holdsup install` sets this up."""

import argparse
import json
import sys


def configure(parser: argparse.ArgumentParser) -> None:
    # Optional, since a usage error exits 2, which an agent takes as an order to keep going.
    parser.add_argument("agent", nargs="?", default="", metavar="AGENT", help="the calling agent")
    parser.add_argument("--wake", action="store_true", help=argparse.SUPPRESS)


def run(args: argparse.Namespace) -> int:
    from ..wrapper.hooks.hook import answer

    answered = answer(args.agent, sys.stdin.buffer.read(), args.wake)
    if args.wake and "reason" in answered:
        print(answered["reason"], file=sys.stderr)
        return 2  # which sends an idle agent back to work
    print(json.dumps(answered))
    return 0
