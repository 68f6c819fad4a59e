"""Check a message against the project's real checks, or against logs of them."""

import argparse
import json
import os
from pathlib import Path

from ..core.errors import HoldsupError
from ..core.redact import redact, redact_json
from ..core.tables import as_table
from ..core.text import read_text
from ..verdicts import verify
from .terminal import Progress, print_receipt


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "holdsup verify [options] [-- COMMAND...]"
    said = parser.add_argument_group("what was said").add_mutually_exclusive_group().add_argument
    said("-C", "--claim", metavar="TEXT", default="", help="the agent's message")
    said("-o", "--output-file", metavar="FILE", help="read it from a file")
    said("--stdin", action="store_true", help="read it from standard input")
    said("--from-commit", metavar="REF", help="use a commit's message")
    said("--from-pr", action="store_true", help="use the pull request's body, in GitHub Actions")
    add = parser.add_argument_group("what to check it against").add_argument
    add("-e", "--evidence-file", action="append", default=[], metavar="LOG",
        help="a log, folder, glob, zip or -; repeat for shards; nothing is executed")  # fmt: skip
    add("--with", action="append", default=[], dest="checks", metavar="NAME",
        help="also run a configured check that waits to be asked for")  # fmt: skip
    add("--base", metavar="REF", help="the commit that the change is measured against")
    add("--require-claim", action="store_true", help="block if the message claims no success")
    add("--allow-preexisting", action="store_true", help="pass if no failure is new")
    add("--isolated", action="store_true", help="run checks with no network and no home folder")
    add("--timeout", type=float, metavar="SECONDS", help="for each check (default: 600)")
    add("--cwd", metavar="DIR", help="the folder to check (default: this one)")
    add("--config", type=Path, metavar="FILE", help="use this config, not the base's")
    parser.add_argument("--label", metavar="NAME", help="tag the verdict in the history")
    parser.add_argument("-j", "--json", action="store_true", help="print the verdict as JSON")
    parser.set_defaults(command=[])


def run(args: argparse.Namespace) -> int:
    if "-" in args.evidence_file and (args.stdin or args.output_file == "-"):
        raise HoldsupError(
            "the message and a log cannot both be standard input. Put one in a file."
        )
    message = _message(args)
    with Progress() as progress:
        verdict = verify(
            message,
            command=args.command,
            evidence=[_from_here(log) for log in args.evidence_file],
            checks=args.checks,
            base=args.base,
            from_commit=args.from_commit,
            cwd=args.cwd,
            config=args.config,
            label=args.label,
            timeout=args.timeout,
            require_claim=args.require_claim,
            allow_preexisting=args.allow_preexisting,
            isolated=args.isolated,
            on_output=progress.show,
        )
    if args.json:
        print(json.dumps(redact_json(verdict.to_json()), indent=2))
    else:
        print_receipt(redact(verdict.receipt))
    return verdict.exit_code


def _message(args: argparse.Namespace) -> str:
    if args.stdin or args.output_file:
        return read_text("-" if args.stdin else args.output_file, "message")
    if not args.from_pr:
        return args.claim
    from ..evidence.base import github_event

    if not (pull_request := as_table(github_event(), "pull_request")):
        where = os.environ.get("GITHUB_EVENT_PATH")
        cause = (
            f"{where} is not a pull request's event" if where else "GITHUB_EVENT_PATH is not set"
        )
        raise HoldsupError(f"--from-pr: {cause}. Use it on `pull_request`, or use --from-commit.")
    return str(pull_request.get("body") or "")


def _from_here(log: str) -> str:
    """Paths on the command line are the shell's, whatever --cwd says."""
    return log if log == "-" else str(Path(log).absolute())
