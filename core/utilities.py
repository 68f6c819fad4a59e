"""Everyday programs that are no checks, and what they do to files."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

# These surely run no check. Any other program may, for all that we know.
PLAIN_PROGRAMS = frozenset(
    """cd ls cat head tail grep egrep rg find fd sed awk echo printf pwd git gh wc sort uniq cut tr
    diff mkdir touch cp mv rm chmod which tree nl jq tee true sleep stat file export source
    apply_patch patch curl pip pip3 ps pgrep pkill kill lsof date basename dirname du df ln rmdir
    mktemp od xxd seq read test [ [[ for do done then else fi { } set unset exit wait open tar
    shasum sha256sum column cmp comm realpath readlink pushd popd perl sqlite3 less""".split()
)
# What these print is text that their caller chose, and no report.
PRINTERS = frozenset(("cat", "echo", "printf"))
# These fail too seldom to explain a command's exit code.
SELDOM_FAIL = frozenset(("cd", "echo", "printf", "export", "set", "pwd", "true", "sleep", "source"))
# After a pipe, these let every line through, or the last ones, or the first, or those that match.
PASS_ALL = frozenset(("tee", "cat", "tail"))
PASS_FIRST = frozenset(("head",))
PASS_MATCHES = frozenset(("grep", "egrep", "rg"))

_LOOKING = frozenset(
    """cd ls cat head tail grep egrep rg find fd sed awk echo printf pwd wc sort uniq cut tr diff
    which tree nl jq true sleep stat file""".split()
)
_GIT_LOOKING = ("status", "diff", "log", "show", "blame", "grep", "ls-files", "rev-parse")

_INSTALLERS = ("npm", "pnpm", "yarn", "bun", "uv")
_INSTALLING = ("install", "add", "ci", "i", "sync", "pip", "view")
_GIT_VALUED = ("-C", "-c")
_GIT_HOOKED = ("commit", "push", "merge", "rebase")
_GIT_REPLACES = ("merge", "pull", "rebase", "revert", "cherry-pick", "am", "clean")
_NEW_BRANCH = frozenset(("-b", "-B", "-c", "-C", "--create"))
_ONLY_TRIES = frozenset(("--check", "--stat", "--dry-run", "--cached"))
_REMOTE_CHECKS = ("pr checks", "pr view", "pr status", "run", "api")


class Effect(Enum):
    EDITS = auto()  # changes the text of files
    REPLACES = auto()  # copies, moves, removes or checks out files, which may also undo an edit
    STASHES = auto()
    UNSTASHES = auto()


class FileEffect(NamedTuple):
    effect: Effect
    paths: tuple[str, ...] = ()  # none where it may be any file


def installs(program: str, arguments: Sequence[str]) -> bool:
    return program in _INSTALLERS and next(iter(arguments), None) in _INSTALLING


def runs_hooks(program: str, arguments: Sequence[str]) -> bool:
    verb, rest = _git_verb(arguments)
    return program == "git" and verb in _GIT_HOOKED and "--no-verify" not in rest


def shows_remote_checks(program: str, arguments: Sequence[str]) -> bool:
    return program == "gh" and " ".join(arguments).startswith(_REMOTE_CHECKS)


def only_looks(program: str, arguments: Sequence[str]) -> bool:
    if program == "git":
        return _git_verb(arguments)[0] in _GIT_LOOKING
    acts = not {"-delete", "-exec"}.isdisjoint(arguments) or effect_on_files(program, arguments)
    return program in _LOOKING and not acts


def pushed_to(program: str, arguments: Sequence[str]) -> str | None:
    """The remote or address that a push names."""
    verb, rest = _git_verb(arguments)
    return next(iter(_operands(rest)), None) if (program, verb) == ("git", "push") else None


def folder_entered(program: str, arguments: Sequence[str]) -> str | None:
    """By `cd`, or for one command by `git -C`."""
    if program == "git" and arguments and arguments[0] == "-C":
        return next(iter(arguments[1:]), None)
    return next(iter(_operands(arguments)), None) if program in ("cd", "pushd") else None


def effect_on_files(program: str, arguments: Sequence[str]) -> FileEffect | None:
    """What a program does by itself, and not through a redirection."""
    if program == "git":
        return _effect_of_git(*_git_verb(arguments))
    operands = _operands(arguments)
    if program in ("sed", "perl") and any(re.match(r"-\w*i|--in-place", w) for w in arguments):
        files = [word for word in operands[1:] if not re.match(r"s?[/|#]\S*[/|#]\w?$", word)]
        return FileEffect(Effect.EDITS, tuple(files))
    if program in ("patch", "apply_patch") and _ONLY_TRIES.isdisjoint(arguments):
        return FileEffect(Effect.EDITS)
    if program == "cp" and operands:
        return FileEffect(Effect.REPLACES, operands[-1:])
    if program in ("mv", "rm") and operands:
        return FileEffect(Effect.REPLACES, operands)
    return None


def _effect_of_git(verb: str, arguments: Sequence[str]) -> FileEffect | None:
    operands = _operands(arguments)
    flags = set(arguments)
    match verb:
        case "stash":
            return _effect_of_a_stash(operands)
        case "apply":
            return None if flags & _ONLY_TRIES else FileEffect(Effect.EDITS)
        case "checkout" | "switch" if flags & _NEW_BRANCH and len(operands) <= 1:
            return None
        case "checkout" if "--" in arguments:
            return FileEffect(Effect.REPLACES, tuple(arguments[arguments.index("--") + 1 :]))
        case "restore" if flags & {"--staged", "-S"} and not flags & {"--worktree", "-W"}:
            return None
        case "restore" | "mv" | "rm":
            return None if "--cached" in flags else FileEffect(Effect.REPLACES, operands)
        case "reset":
            return FileEffect(Effect.REPLACES) if "--hard" in flags else None
        case _ if verb in ("checkout", "switch", *_GIT_REPLACES):
            return FileEffect(Effect.REPLACES)
        case _:
            return None


def _effect_of_a_stash(operands: Sequence[str]) -> FileEffect | None:
    verb = next(iter(operands), "push")
    if verb in ("pop", "apply"):
        return FileEffect(Effect.UNSTASHES)
    if verb in ("list", "show", "drop", "clear", "create"):
        return None
    return FileEffect(Effect.STASHES)


def _git_verb(arguments: Sequence[str]) -> tuple[str, Sequence[str]]:
    at = 0
    while at < len(arguments) and arguments[at].startswith("-"):
        at += 2 if arguments[at] in _GIT_VALUED else 1
    return next(iter(arguments[at:]), ""), arguments[at + 1 :]


def _operands(arguments: Sequence[str]) -> tuple[str, ...]:
    return tuple(word for word in arguments if word and not word.startswith("-"))
