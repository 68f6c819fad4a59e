"""Where an agent's commands and edits went."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ...core.actions import Action, Edited, Ran
from ...core.commands import read_command
from .changes import changes_by_script, changes_by_step

_WORD = re.compile(r"""[^\s'"`;|&<>()=,]+""")
_MOST_WORDS = 500


class Visit(NamedTuple):
    path: Path
    may_have_written: bool


def visits_in(actions: Iterable[Action], folder: Path) -> Iterator[Visit]:
    """`folder` is where a command started, unless the record says."""
    for action in actions:
        if isinstance(action, Edited):
            yield Visit(_absolute(folder, action.path), may_have_written=True)
        elif isinstance(action, Ran):
            yield from _visits_of(action, _absolute(folder, action.folder or "."))


def speaks_of(actions: Iterable[Action], name: str) -> bool:
    """Whether a command, its output or an edit has this word."""
    word = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])")
    for action in actions:
        if isinstance(action, Ran) and word.search(f"{action.command}\n{action.output}"):
            return True
        if isinstance(action, Edited) and word.search(action.after or ""):
            return True
    return False


def _visits_of(ran: Ran, folder: Path) -> Iterator[Visit]:
    steps = read_command(ran.command).steps
    changes = [change for step in steps for change in changes_by_step(step, None)]
    writes = bool(changes or list(changes_by_script(ran.command, None)))
    words = [word for step in steps for word in step.words]
    # Quoted paths are whole in the first list, and those inside a script in the second.
    words += _WORD.findall(ran.command)
    folders = [folder]
    for step in steps:
        if step.program == "cd" and step.arguments:
            folders.append(_absolute(folders[-1], step.arguments[0]))
    for start in folders:
        yield Visit(start, writes)
        for word in list(dict.fromkeys(words))[:_MOST_WORDS]:
            if "/" in word:
                yield Visit(_absolute(start, word), writes)


def _absolute(folder: Path, path: str) -> Path:
    return Path(os.path.realpath(folder / os.path.expanduser(path.replace("\0", ""))))  # noqa: PTH111
