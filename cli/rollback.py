"""Undo a patch that `gate --apply` or `attempt --apply` wrote. It never overwrites a later edit."""

import argparse
import json
import sys
from datetime import datetime

from ..core.text import counted, listing, printable
from ..gate.ledger import Operation
from ..gate.refusal import Refusal
from ..gate.rolling_back import operations, roll_back, undone_by
from .flags import add_shared

REFUSED = 1


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("id", nargs="?", metavar="ID", help="an id from --list (default: the latest patch)")
    add("--list", action="store_true", help="list what was applied and undone, oldest first")
    add_shared(parser.add_argument, "--cwd")
    parser.add_argument("-j", "--json", action="store_true", help="print one JSON object per line")


def run(args: argparse.Namespace) -> int:
    if args.list:
        history = operations(args.cwd)
        undone = undone_by(history)
        for each in history:
            data = each.to_json() | {"undone_by": undone.get(each.id)}
            print(json.dumps(data) if args.json else _row(each, undone.get(each.id)))
        return 0
    try:
        done = roll_back(args.id, args.cwd)
    except Refusal as refusal:
        print(f"holdsup: nothing was changed. {printable(str(refusal))}", file=sys.stderr)
        if args.json:
            print(json.dumps({"outcome": "refused", "reason": str(refusal)}))
        return REFUSED
    if args.json:
        print(json.dumps(done.to_json() | {"outcome": "done"}))
    else:
        files = counted(len(done.paths), "file")
        print(f"Undid {done.undoes} in {files}. `holdsup rollback {done.id}` redoes it.")
    return 0


def _row(operation: Operation, undoer: str | None) -> str:
    time = datetime.fromisoformat(operation.time).astimezone()
    what = operation.branch or listing(operation.paths)
    what = f"of {operation.undoes}: {what}" if operation.undoes else what
    state = f"  (undone by {undoer})" if undoer else ""
    return f"{operation.id}  {time:%Y-%m-%d %H:%M}  {operation.action:8}  {what}{state}"
