"""Files that a commit's code needs, and that are on disk but not in the commit."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..core.text import decode
from .bulk import files_with, preload
from .change import Change
from .languages import is_written_here, language_to_analyse
from .layout import is_code, is_output_folder, is_prose
from .source import Source, folders_above

_GENERATED_NAME = r"(?i)generated|(?:^|[/._])gen[/._]|_pb2|[._]pb\.|(?:^|/)_?version\.|(?:^|/)\.\w"
_GENERATED_TEXT = r"(?i)generated|do not (?:edit|modify)|don't (?:edit|change)|sourceMappingURL"
_TEMPLATE = r"(?i)[._-]?(?:example|sample|template|dist|default|tmpl|in)\b"
_MOST = 20


class Lack(NamedTuple):
    path: str
    user: str  # the committed file that needs it
    line: int


def lacking_files(commits: Change, root: Path) -> list[Lack]:
    """Only those that these commits brought the need for, and that a person wrote."""
    found: dict[str, Lack] = {}
    for lack in _lacks(commits.new, commits.paths, root):
        found.setdefault(lack.path, lack)
    unbuilt = (lack for lack in found.values() if not _is_build_output(lack.path, commits.new))
    written = [lack for lack in unbuilt if not _looks_made(lack.path, root)][:_MOST]
    if not written:
        return []
    old_users = files_with(commits.base, {word for lack in written for word in _words(lack.path)})
    old = {lack.path for lack in _lacks(commits.base, old_users, root)}
    return [
        lack for lack in written if lack.path not in old and not _has_a_recipe(lack, commits, root)
    ]


def _lacks(commit: Source, paths: Iterable[str], root: Path) -> Iterator[Lack]:
    code = [path for path in paths if language_to_analyse(path) and path in commit]
    preload(commit, code)
    on_disk: dict[tuple[str, ...], str | None] = {}
    for user in code:
        language = language_to_analyse(user)
        for need in language.needs(commit, user, root) if language else ():
            if need.paths not in on_disk:
                on_disk[need.paths] = _only_on_disk(need.paths, commit, root)
            if path := on_disk[need.paths]:
                yield Lack(path, user, need.line)


def _only_on_disk(paths: tuple[str, ...], commit: Source, root: Path) -> str | None:
    if any(path in commit for path in paths):
        return None
    inner = (f"{root}/{path}" for path in paths if not path.startswith(("/", "..")))
    # A path that leads through a link, or is spelled in another case, may be in the commit.
    for file in filter(os.path.isfile, inner):
        path = file.removeprefix(f"{root}/")
        if os.path.realpath(file) == file and path.lower() not in map(str.lower, commit.paths):
            return path
    return None


def _is_build_output(path: str, commit: Source) -> bool:
    """Amid code, a folder such as `build` is a package that an ignore rule hits by accident."""
    for folder in folders_above(path):
        parent, name = posixpath.split(folder)
        beside = commit.by_folder.get(parent, [])
        if is_output_folder(name) and not (parent and beside and all(map(is_code, beside))):
            return True
    return False


def _looks_made(path: str, root: Path) -> bool:
    """By a build, a generator or an installer."""
    if not is_written_here(path):
        return True
    if re.search(_GENERATED_NAME, path) or os.path.exists(f"{root}/{path}.map"):  # noqa: PTH110
        return True
    try:
        with (root / path).open("rb") as file:
            return re.search(_GENERATED_TEXT, decode(file.read(600))) is not None
    except OSError:
        return True


def _words(path: str) -> list[str]:
    """One of them stands in any file that needs this one."""
    folder, name = posixpath.split(path)
    return [word for word in (posixpath.basename(folder), name.partition(".")[0]) if word]


def _has_a_recipe(lack: Lack, commits: Change, root: Path) -> bool:
    """Whether the commit has what the file is copied or compiled from, or says how it is made."""
    commit, (folder, name) = commits.new, posixpath.split(lack.path)
    stem, ending = posixpath.splitext(name)
    for other in commit.by_folder.get(folder, ()):
        if re.sub(_TEMPLATE, "", posixpath.basename(other)) == name:
            return True
    if _is_compiled(lack.path, stem, ending, commit):
        return True
    mention = name if name not in commit.by_name else "/".join(lack.path.split("/")[-2:])
    makers = [path for path in files_with(commit, [mention]) if not path.endswith("ignore")]
    users = {each.user for each in _lacks(commit, makers, root)}
    # A page that came with the file describes it, and an older one tells how to set it up.
    return any(p not in users and not (is_prose(p) and p in commits.path_set) for p in makers)


def _is_compiled(path: str, stem: str, ending: str, commit: Source) -> bool:
    """As lib/a.js is from src/a.ts, and parser.py from parser.y."""
    parts = posixpath.dirname(path).split("/")
    folders = {"/".join([*parts[:at], "src", *parts[at + 1 :]]) for at in range(len(parts))}
    for folder in (posixpath.dirname(path), *folders):
        for other in commit.by_folder.get(folder, ()):
            its_stem, its_ending = posixpath.splitext(posixpath.basename(other))
            is_another_form = its_ending != ending or folder in folders
            if its_stem == stem and is_another_form and not is_prose(other):
                return True
    return False
