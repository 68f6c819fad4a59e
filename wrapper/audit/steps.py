"""What a step of an agent's command does to the project, other than to check it."""

import re
from pathlib import PurePath

from ...core.commands import Step

_PROSE = (".md", ".rst", ".adoc", ".log", ".gitignore")

# These surely run no check. Any other program may, for all that we know.
_PLAIN_PROGRAMS = frozenset(
    """cd ls cat head tail grep egrep rg find fd sed awk echo printf pwd git gh wc sort uniq cut tr
    diff mkdir touch cp mv rm chmod which tree nl jq tee true sleep stat file export source
    apply_patch patch curl pip pip3""".split()
)
_INSTALLERS = ("npm", "pnpm", "yarn", "uv")
_INSTALLING = ("install", "add", "ci", "i", "sync", "pip")
_GIT_EDITS = ("apply", "restore", "merge", "pull", "rebase", "revert", "cherry-pick")


def is_prose(path: str) -> bool:
    return path.endswith(_PROSE)


def runs_no_check(step: Step) -> bool:
    # By the name as it is written, since `python tree.py` is not `tree`.
    if PurePath(step.path).name in _PLAIN_PROGRAMS:
        return True
    return step.program in _INSTALLERS and _verb(step) in _INSTALLING


def edits_source(step: Step) -> bool:
    if step.program in ("cat", "echo", "printf"):
        return any(map(_is_source_file, step.writes))
    if step.arguments and is_prose(step.arguments[-1]):
        return False
    if step.program in ("sed", "perl"):
        return any(re.match(r"-\w*i", word) for word in step.arguments)
    if step.program == "git":
        return _git_edits(step)
    return step.program == "patch"


def stashes(step: Step) -> bool:
    return step.program == "git" and _verb(step) == "stash"


def _git_edits(step: Step) -> bool:
    match step.arguments:
        case ("stash", "list" | "show", *_) | ("checkout", "-b", *_):
            return False
        case ("stash", *_) | ("checkout", _, *_) | ("reset", "--hard", *_):
            return True
        case _:
            return _verb(step) in _GIT_EDITS


def _is_source_file(path: str) -> bool:
    file = PurePath(path)
    return not file.is_absolute() and "." in file.name and not is_prose(path)


def _verb(step: Step) -> str | None:
    return next(iter(step.arguments), None)
