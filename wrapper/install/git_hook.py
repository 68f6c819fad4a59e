"""A pre-commit hook that gates what is staged, after any hook that was there before."""

import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from ...core.errors import HoldsupError
from ...evidence.git import git
from .changes import Change, Rename, Rewrite, read
from .entries import MARK, Found, program_of

_SHEBANG = "#!/bin/sh\n"
_SHELL_SCRIPT = re.compile(r"#![^\n]*[/ ](?:ba|da|k|z)?sh(?: +-\w+)* *\n")
_OURS = re.compile(rf"# {MARK}.*?# End of holdsup\.\n", re.DOTALL)
_KEPT = "pre-commit.before-holdsup"

# The script runs itself, since hook managers such as husky go by its name and folder.
_BLOCK = f"""\
# {MARK}. The rest of this hook runs first, since it may stage changes.
if [ -z "${{HOLDSUP_IN_HOOK-}}" ]; then
    kept="$(dirname "$0")/{_KEPT}"
    if [ -x "$kept" ]; then "$kept" "$@" || exit; fi
    HOLDSUP_IN_HOOK=1 "$0" "$@" || exit
    git diff --cached --quiet && exit
    PROGRAM gate --staged && exit
    echo 'holdsup: not committed. `git commit --no-verify` skips this check.' >&2
    exit 1
fi
unset HOLDSUP_IN_HOOK
# End of holdsup.
"""


def hook_path(root: Path) -> Path:
    folder = git(root, "rev-parse", "--git-path", "hooks")
    if folder is None:
        raise HoldsupError(f"{root} is not in a git repository. Run `git init` first.")
    hooks = Path(os.path.normpath(root / folder))
    if hooks.exists() and not hooks.is_dir():
        raise HoldsupError(f"core.hooksPath is {hooks}, which is no folder. Unset it first.")
    return hooks / "pre-commit"


def serves_other_repositories(root: Path) -> bool:
    scope = git(root, "config", "--show-scope", "core.hooksPath") or "local"
    return not scope.startswith(("local", "worktree"))


def adding(hook: Path, program: Sequence[str]) -> list[Change]:
    block = _BLOCK.replace("PROGRAM", shlex.join(program))
    text = read(hook)
    kept = hook.with_name(_KEPT)
    if _OURS.search(text):
        return [Rewrite(hook, text, _OURS.sub(lambda _: block, text))]
    fresh = Rewrite(hook, "", _SHEBANG + block, mode=0o777)
    if not os.path.lexists(hook):
        return [fresh]
    shebang = _SHELL_SCRIPT.match(text)
    if shebang and os.access(hook, os.X_OK) and not hook.is_symlink():
        return [Rewrite(hook, text, shebang[0] + block + text[shebang.end() :])]
    if os.path.lexists(kept):
        raise HoldsupError(f"{kept} is in the way of keeping the present hook. Move it first.")
    return [Rename(hook, kept), fresh]


def found_in(text: str) -> Found | None:
    block = _OURS.search(text)
    command = block and re.search(r"(?m)^ *(.+) gate --staged", block[0])
    if not (block and command):
        return None
    return Found(program_of(command[1]), block[0] == _BLOCK.replace("PROGRAM", command[1]))


def removing(hook: Path) -> list[Change]:
    text = read(hook)
    kept = hook.with_name(_KEPT)
    rest = _OURS.sub("", text)
    if rest == text or rest != _SHEBANG:
        return [Rewrite(hook, text, rest)]
    changes: list[Change] = [Rewrite(hook, text, "")]
    if os.path.lexists(kept):
        changes.append(Rename(kept, hook))
    return changes
