"""Run a coding agent as usual, and check its work after each turn."""

import argparse

from ..core.errors import HoldsupError
from ..wrapper import agents
from .flags import add_exam_flags, add_shared, agent_options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "holdsup wrap [OPTIONS] -- AGENT [ARGUMENTS...]"
    parser.epilog = (
        "It exits with the agent's exit code. "
        "`holdsup watch`, in another terminal, shows verdicts live."
    )
    add = parser.add_argument
    add("command", nargs=argparse.REMAINDER, default=[], help=argparse.SUPPRESS)
    add("--feedback", action="store_true", help="tell the agent of false claims and new failures")
    add(
        "--gate",
        action="store_true",
        help="if the agent exits 0, exit with the last verdict's code",
    )
    add_shared(add, "--check", "--label")
    add(
        "--agent",
        metavar="NAME",
        help=f"which agent it is: {', '.join(agents.WRAPPED)} or {agents.OTHER} "
        "(default: guessed from the command)",
    )
    add(
        "--tap",
        action="store_true",
        help="read the agent's messages and token counts from its API calls",
    )
    add_shared(add, "--config", "--clean", "--isolated", "--allow-preexisting", "--timeout")
    add_exam_flags(parser)


def run(args: argparse.Namespace) -> int:
    from ..wrapper.options import WrapOptions
    from ..wrapper.relay.signals import end_like
    from ..wrapper.wrap import wrap

    if not args.command:
        raise HoldsupError(f"name the agent to run, as in `holdsup wrap -- {agents.EXAMPLE}`.")
    options = WrapOptions(
        command=tuple(args.command),
        agent=args.agent,
        feedback=args.feedback,
        gate=args.gate,
        tap=args.tap,
        checking=lambda: agent_options(args),
    )
    end_like(wrap(options))
