"""Let an agent try a task in a scratch checkout, until its patch is verified."""

import argparse
import json
import shlex
import sys

from ..core.errors import HoldsupError
from ..core.records import EXIT_CODES, Status, as_json
from ..core.redact import redact, redact_json
from ..core.text import counted, one_line
from ..verdicts.request import Request
from ..wrapper import agents
from ..wrapper.attempt import Attempt, attempt
from .flags import add_exam_flags, add_shared, agent_options
from .terminal import print_receipt


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "holdsup attempt [options] -- AGENT [ARGUMENTS...]"
    parser.epilog = (
        "After a failed round, holdsup adds what failed to the agent's task. "
        "An agent that it does not know finds this in $HOLDSUP_FEEDBACK."
    )
    add = parser.add_argument
    add("--rounds", type=int, default=3, metavar="N", help="try up to N times (default: 3)")
    add(
        "--escalate",
        metavar="CMD",
        help="if the agent fails, let this second agent try for as many rounds",
    )
    add("--apply", action="store_true", help="write a verified patch to the working tree")
    add_shared(add, "--check", "--allow-preexisting", "--clean", "--isolated", "--timeout")
    add_shared(add, "--cwd", "--config", "--label", "--json")
    add_exam_flags(parser)
    parser.set_defaults(command=[])


def run(args: argparse.Namespace) -> int:
    if not args.command:
        example = next(agent.headless.example for agent in agents.load_all() if agent.headless)
        raise HoldsupError(f"name the agent, as in `holdsup attempt -- {example}`.")
    if args.rounds < 1:
        raise HoldsupError("--rounds takes a number of 1 or more.")
    request = Request.in_folder(args.cwd, agent_options(args))
    ended = attempt(request, args.command, args.rounds, args.apply, _say, args.escalate)
    if args.json:
        _print_json(ended)
    else:
        _print_text(ended)
    return _exit_code(ended)


def _exit_code(ended: Attempt) -> int:
    if ended.patch:
        return 0
    if ended.decision and ended.decision.verdict.status is Status.BLOCKED:
        return EXIT_CODES[Status.BLOCKED]
    return EXIT_CODES[Status.REVIEW]


def _print_json(ended: Attempt) -> None:
    data = {
        "schema": "holdsup.attempt/1",
        "exit_code": _exit_code(ended),
        "rounds": ended.rounds,
        "history": [as_json(each) for each in ended.history],
        "reason": ended.reason,
        "patch": str(ended.patch) if ended.patch else None,
        "verdict": ended.decision.to_json() if ended.decision else None,
    }
    print(json.dumps(redact_json(data), indent=2))


def _print_text(ended: Attempt) -> None:
    decision = ended.decision
    if decision:
        print_receipt(redact(f"{decision.verdict.receipt}\n"))
    took = counted(ended.rounds, "round")
    if later := sum(each.escalated for each in ended.history):
        took += f", {later} of them by the second agent"
    print(f"{one_line(ended.reason, 1000)} It took {took}.")
    if decision and decision.operation:
        print(f"It is applied. `holdsup rollback {decision.operation.id}` undoes it.")
    elif ended.patch:
        print(f"To apply it: holdsup gate --apply {one_line(shlex.quote(str(ended.patch)), 1000)}")
    else:
        print("Your files are as they were.")


def _say(text: str) -> None:
    print(f"holdsup: {one_line(redact(text), 300)}", file=sys.stderr, flush=True)
