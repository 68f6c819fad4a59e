"""Everyday programs that are no checks, and which of them change files."""

import re
from collections.abc import Sequence

# These surely run no check. Any other program may, for all that we know.
PLAIN_PROGRAMS = frozenset(
    """cd ls cat head tail grep egrep rg find fd sed awk echo printf pwd git gh wc sort uniq cut tr
    diff mkdir touch cp mv rm chmod which tree nl jq tee true sleep stat file export source
    apply_patch patch curl pip pip3""".split()
)
# What these print is text that their caller chose, and no report.
PRINTERS = frozenset(("cat", "echo", "printf"))

_INSTALLERS = ("npm", "pnpm", "yarn", "uv")
_INSTALLING = ("install", "add", "ci", "i", "sync", "pip")
_GIT_EDITS = ("apply", "restore", "merge", "pull", "rebase", "revert", "cherry-pick")


def installs(program: str, arguments: Sequence[str]) -> bool:
    return program in _INSTALLERS and _verb(arguments) in _INSTALLING


def edits_files(program: str, arguments: Sequence[str]) -> bool:
    if program in ("sed", "perl"):
        return any(re.match(r"-\w*i", word) for word in arguments)
    if program == "git":
        return _git_edits(arguments)
    return program == "patch"


def stashes(program: str, arguments: Sequence[str]) -> bool:
    return program == "git" and _verb(arguments) == "stash"


def _git_edits(arguments: Sequence[str]) -> bool:
    match arguments:
        case ("stash", "list" | "show", *_) | ("checkout", "-b", *_):
            return False
        case ("stash", *_) | ("checkout", _, *_) | ("reset", "--hard", *_):
            return True
        case _:
            return _verb(arguments) in _GIT_EDITS


def _verb(arguments: Sequence[str]) -> str | None:
    return next(iter(arguments), None)
