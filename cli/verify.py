"""Check an agent's message by running the project's checks, or by reading logs of them.

The checks are detected or configured. A command after `--` is run in their place.
"""

import argparse
from pathlib import Path

from ..core.errors import HoldsupError
from ..verdicts import verify
from . import options
from .terminal import Progress


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "holdsup verify [options] [-- COMMAND...]"
    parser.add_argument("-e", "--evidence-file", action="append", default=[], metavar="LOG",
        help="read the results from a log, folder, glob, zip or - (stdin), and run nothing; "
        "repeat it for several logs")  # fmt: skip
    options.add_message_flags(parser, from_commit=True)
    options.add_check_flags(parser)
    options.add_output_flags(parser)


def run(args: argparse.Namespace) -> int:
    if "-" in args.evidence_file and options.message_is_stdin(args):
        raise HoldsupError(
            "the message and a log cannot both be standard input. Put one in a file."
        )
    message = options.read_message(args)
    with Progress() as progress:
        verdict = verify(
            message,
            evidence=[_from_here(log) for log in args.evidence_file],
            from_commit=args.from_commit,
            on_output=progress.show,
            **options.shared_options(args),
        )
    options.print_verdict(args, verdict)
    return verdict.exit_code


def _from_here(log: str) -> str:
    """Paths on the command line are the shell's, whatever --cwd says."""
    return log if log == "-" else str(Path(log).absolute())
