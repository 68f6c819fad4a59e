"""The flags that several verbs take, each defined once so that it means the same everywhere."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..verdicts.options import Options

_SHARED: dict[str, dict[str, Any]] = {
    "--allow-preexisting": {
        "action": "store_true", "help": "allow failures that were there before the change"
    },
    "--base": {"metavar": "REF", "help": "compare with this commit: the code before the change"},
    "--check": {
        "action": "append", "default": [], "metavar": "CMD",
        "help": "a command that must also pass for the task to be done",
    },
    "--clean": {
        "action": "store_true",
        "help": "run checks with only the packages and files that the project declares",
    },
    "--config": {"type": Path, "metavar": "FILE", "help": "use this config, not the project's"},
    "--cwd": {"metavar": "DIR", "help": "the folder to work in (default: this one)"},
    "--examiner": {
        "metavar": "CMD",
        "help": "a second agent (a name or a command) that writes tests from the request",
    },
    "--hidden": {"metavar": "DIR", "help": "also run these tests, which the agent does not see"},
    "--isolated": {"action": "store_true", "help": "run checks with no network and no home folder"},
    "-j --json": {"action": "store_true", "help": "print JSON"},
    "--label": {"metavar": "NAME", "help": "tag the verdicts, to find them in the history"},
    "--request": {"metavar": "FILE", "help": "a file with what you asked for, for --examiner"},
    "--timeout": {
        "type": float, "metavar": "SECONDS", "help": "time limit for each check (default: 600)"
    },
    "--unconfined": {
        "action": "store_true",
        "help": "if no sandbox works here, call the functions anyway, with your full rights",
    },
}  # fmt: skip
_SPELLINGS = {key.split()[-1]: key for key in _SHARED}


def add_shared(add: Callable[..., argparse.Action], *flags: str) -> None:
    """`add` is the `add_argument` of a parser or of a group."""
    for key in map(_SPELLINGS.__getitem__, flags):
        add(*key.split(), **_SHARED[key])


def add_exam_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("test the work against what was asked for")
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
