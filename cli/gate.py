"""Check a patch, or your staged or uncommitted changes. Nothing is written unless you ask."""

import argparse
import os
import sys
from pathlib import Path

from ..core.errors import HoldsupError
from ..core.text import counted, printable
from ..gate import Decision, gate
from . import options
from .flags import add_shared
from .terminal import Progress

_MOST_BYTES = 256 << 20


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "holdsup gate [PATCH | - | --staged] [options] [-- COMMAND...]"
    add = parser.add_argument_group("what to check (default: uncommitted changes)").add_argument
    add("patch", nargs="?", metavar="PATCH", help="a file that holds a diff, or - for stdin")
    add("--staged", action="store_true", help="only the changes that are staged in git")
    add = parser.add_argument_group("if it is verified").add_argument
    add("--apply", action="store_true", help="write the patch to the working tree")
    add("--branch", metavar="NAME", help="commit it on a new branch, and leave your files alone")
    options.add_message_flags(parser, from_commit=False)
    options.add_check_flags(parser)
    add = parser.add_argument_group("for code without tests").add_argument
    add("--harden", action="store_true", help="compare Python functions before and after")
    add_shared(add, "--unconfined")
    options.add_output_flags(parser)


def run(args: argparse.Namespace) -> int:
    if args.patch == "-" and options.message_is_stdin(args):
        raise HoldsupError(
            "the message and the patch cannot both be standard input. Put one in a file."
        )
    _leave_hook_environment()
    message = options.read_message(args)
    patch = None if args.patch is None else _read_patch(args.patch)
    with Progress() as progress:
        decision = gate(
            message,
            patch=patch,
            staged=args.staged,
            apply=args.apply,
            branch=args.branch,
            harden=args.harden,
            unconfined=args.unconfined,
            on_output=progress.show,
            **options.shared_options(args),
        )
    options.print_verdict(args, decision.verdict, decision.to_json())
    if outcome := _outcome(decision, args):
        print(f"\n{printable(outcome)}", file=sys.stdout if args.format == "text" else sys.stderr)
    return decision.verdict.exit_code


def _read_patch(name: str) -> bytes:
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise HoldsupError(
            f"cannot read the patch {name}: {error.strerror}. Check the path; "
            "a commit to compare with goes after --base."
        ) from None
    if len(data) > _MOST_BYTES:
        raise HoldsupError(f"the patch is over {_MOST_BYTES >> 20} MB. Split it.")
    return data


def _outcome(decision: Decision, args: argparse.Namespace) -> str:
    done = decision.operation
    if done and done.commit:
        return f"Committed as {done.commit[:7]} on the new branch {done.branch}."
    if done:
        files = counted(len(done.paths), "file")
        return f"Applied to {files}. `holdsup rollback {done.id}` undoes it."
    if decision.verdict.exit_code:
        return "Not applied." if args.apply or args.branch else ""
    if args.apply:
        return "These changes are in the working tree already."
    return "This was a dry run." if args.patch and args.format == "text" else ""


def _leave_hook_environment() -> None:
    """pre-commit activates the environment that it made for us, which has none of the project's."""
    ours = Path(sys.prefix)
    if os.environ.get("PRE_COMMIT") and ours.name.startswith("py_env-"):
        folders = os.environ.get("PATH", "").split(os.pathsep)
        os.environ["PATH"] = os.pathsep.join(f for f in folders if Path(f).parent != ours)
        os.environ.pop("VIRTUAL_ENV", None)
