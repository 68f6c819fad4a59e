"""Run a coding agent as it runs bare, and check each turn that it ends."""

import argparse

from ..core.errors import HoldsupError
from ..wrapper import agents
from .flags import add_exam_flags, add_shared, agent_options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "holdsup wrap [OPTIONS] -- AGENT [ARGUMENTS...]"
    parser.epilog = (
        "It ends as the agent ended. `holdsup watch`, in another terminal, shows verdicts live."
    )
    add = parser.add_argument
    add("command", nargs=argparse.REMAINDER, default=[], help=argparse.SUPPRESS)
    add("--feedback", action="store_true", help="hand a false claim or new failure to the agent")
    add("--gate", action="store_true", help="replace the agent's exit 0 by the last verdict's code")
    add_shared(add, "--check", "--label")
    add(
        "--agent",
        metavar="NAME",
        help=f"{', '.join(agents.WRAPPED)} or {agents.OTHER} (default: by its command)",
    )
    add("--tap", action="store_true", help="read messages and tokens from the agent's API calls")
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
