"""The flags that `verify` and `gate` share, and how both print their verdict."""

import argparse
import json
import os
import sys
from pathlib import Path
from typing import Any

from ..core.errors import HoldsupError
from ..core.project import Project
from ..core.records import Json, Verdict
from ..core.redact import redact, redact_json
from ..core.tables import as_table
from ..core.text import printable, read_text
from .flags import add_exam_flags, add_shared
from .terminal import print_receipt

FORMATS = ("text", "json", "markdown", "sarif", "junit")
_PASSED_ON = (
    "command", "checks", "base", "cwd", "config", "label", "timeout",
    "require_claim", "allow_preexisting", "isolated", "clean", "trust",
    "fail_fast", "quick", "coverage", "coverage_files", "hidden", "request", "examiner",
)  # fmt: skip


def add_message_flags(parser: argparse.ArgumentParser, *, from_commit: bool) -> None:
    add = parser.add_argument_group("what was said").add_mutually_exclusive_group().add_argument
    add("-C", "--claim", metavar="TEXT", default="", help="the agent's message")
    add("-o", "--output-file", metavar="FILE", help="read the message from a file")
    add("--stdin", action="store_true", help="read the message from standard input")
    if from_commit:
        add("--from-commit", metavar="REF", help="use a commit's message")
    add("--from-pr", action="store_true", help="use the pull request's body, in GitHub Actions")


def add_check_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("how to check it").add_argument
    add("--with", action="append", default=[], dest="checks", metavar="NAME",
        help="also run this check of holdsup.toml, such as one with when = requested")  # fmt: skip
    add_shared(add, "--base", "--allow-preexisting")
    add("--require-claim", action="store_true", help="block if the message claims no success")
    add("--fail-fast", action="store_true", help="try likely failures first, and stop at one")
    add("--quick", action="store_true",
        help="run only the tests that the change affects; at best this gives review")  # fmt: skip
    add("--coverage", action="store_true", help="say which changed lines no test executed")
    add("--coverage-file", action="append", default=[], dest="coverage_files", metavar="FILE",
        help="read coverage from this LCOV or Cobertura file")  # fmt: skip
    add("--trust", action="store_true",
        help="report dangerous code, such as eval, as a note only")  # fmt: skip
    add_shared(add, "--clean", "--isolated", "--timeout", "--cwd", "--config")
    add_exam_flags(parser)
    parser.set_defaults(command=[])


def add_output_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("output")
    add_shared(group.add_argument, "--label")
    add = group.add_mutually_exclusive_group().add_argument
    add("--format", choices=FORMATS, default="text", help="how to print the verdict")
    add("-j", "--json", action="store_const", const="json", dest="format", help="print JSON")


def shared_options(args: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in _PASSED_ON}


def message_is_stdin(args: argparse.Namespace) -> bool:
    return args.stdin or args.output_file == "-"


def read_message(args: argparse.Namespace) -> str:
    if args.stdin or args.output_file:
        return read_text("-" if args.stdin else args.output_file, "message")
    if not args.from_pr:
        return args.claim
    from ..evidence.ci import github_event

    if not (pull_request := as_table(github_event(), "pull_request")):
        where = os.environ.get("GITHUB_EVENT_PATH")
        cause = (
            f"{where} is not a pull request's event" if where else "GITHUB_EVENT_PATH is not set"
        )
        raise HoldsupError(f"--from-pr: {cause}. Use it on `pull_request`, or use --from-commit.")
    return str(pull_request.get("body") or "")


def print_verdict(args: argparse.Namespace, verdict: Verdict, data: Json | None = None) -> None:
    """`data` is what --json prints, where that is more than the verdict."""
    if args.format == "text":
        print_receipt(redact(verdict.receipt))
    elif args.format == "json":
        print(json.dumps(redact_json(data or verdict.to_json()), indent=2))
    else:
        from ..tui.formats import render

        root = Project.at(Path(args.cwd or ".")).root
        sys.stdout.buffer.write(render(args.format, verdict, root).encode())
        if not sys.stdout.isatty():  # the report goes to a file, and a CI log should still say why
            print(printable(redact(verdict.receipt)), file=sys.stderr)
