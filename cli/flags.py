"""The flags that several verbs take, each defined once so that it means the same everywhere."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..verdicts.options import Options

_SHARED: dict[str, dict[str, Any]] = {
    "--allow-preexisting": {"action": "store_true", "help": "pass if no failure is new"},
    "--base": {"metavar": "REF", "help": "the commit that the change is measured against"},
    "--check": {
        "action": "append", "default": [], "metavar": "CMD", "help": "also require this command"
    },
    "--clean": {
        "action": "store_true",
        "help": "run checks with only the packages and files that the project declares",
    },
    "--config": {"type": Path, "metavar": "FILE", "help": "use this config, not the project's"},
    "--cwd": {"metavar": "DIR", "help": "the folder to work in (default: this one)"},
    "--examiner": {
        "metavar": "CMD", "help": "an agent's name or a command, to write tests from the request"
    },
    "--hidden": {"metavar": "DIR", "help": "also require these tests, kept from the agent"},
    "--isolated": {"action": "store_true", "help": "run checks with no network and no home folder"},
    "-j --json": {"action": "store_true", "help": "print JSON"},
    "--label": {"metavar": "NAME", "help": "tag the verdicts in the history"},
    "--request": {"metavar": "FILE", "help": "what the user asked for, for the examiner"},
    "--timeout": {"type": float, "metavar": "SECONDS", "help": "for each check (default: 600)"},
    "--unconfined": {
        "action": "store_true", "help": "let harden call your code where it cannot be isolated"
    },
}  # fmt: skip
_SPELLINGS = {key.split()[-1]: key for key in _SHARED}


def add_shared(add: Callable[..., argparse.Action], *flags: str) -> None:
    """`add` is the `add_argument` of a parser or of a group."""
    for key in map(_SPELLINGS.__getitem__, flags):
        add(*key.split(), **_SHARED[key])


def add_exam_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("hold the work to the request")
    add_shared(group.add_argument, "--hidden", "--examiner", "--request")


def agent_options(args: argparse.Namespace) -> "Options":
    """Of the verbs that run an agent. Their command is the agent's, and no check."""
    from ..verdicts.options import Options

    return Options.from_flags(
        criteria=args.check,
        config=args.config,
        label=args.label,
        timeout=args.timeout,
        isolated=args.isolated,
        clean=args.clean,
        allow_preexisting=args.allow_preexisting,
        hidden=args.hidden,
        request=args.request,
        examiner=args.examiner,
    )
