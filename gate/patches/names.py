"""Which files a section means, and whether a patch may touch them."""

import codecs
import os
import re
import unicodedata
from collections.abc import Container

from ..refusal import Refusal, shown
from .sections import Section

_QUOTED = re.compile(rb'"((?:[^"\\]|\\[0-3][0-7]{2}|\\[abfnrtv"\\])*)"')
# `diff -N` dates a missing file at the epoch, in the local time zone.
_EPOCH = re.compile(rb"\t(?:1970-01-01|1969-12-31) (\d\d):(\d\d):00(?:\.0+)? ([-+]\d\d):?(\d\d)$")
_NOTHING = b"/dev/null"
# What macOS and Windows drives take to mean `.git`.
_GIT_FOLDER = re.compile(r"(?:\.git|git~1)[. ]*(?::.*)?", re.IGNORECASE)


def paths_of(
    section: Section, files: Container[bytes], folder: bytes
) -> tuple[bytes | None, bytes | None]:
    """The path before and after, from the root; None where there is no file.

    As for `git apply`, a plain diff speaks from the current `folder` and git's own from the root.
    """
    fields = section.fields
    for verb in (b"rename", b"copy"):
        if verb + b" from" in fields and verb + b" to" in fields:
            old, new = (_unquoted(fields[verb + end]) for end in (b" from", b" to"))
            return _safe(old), _safe(new)
    is_git = section.git_names is not None
    labels = _split(section.git_names or b"") or section.names
    if not labels:
        raise Refusal(f"The patch is malformed: `{shown(section.git_names or b'')}` is no file.")
    said = section.names or labels
    is_new = b"new file mode" in fields or _is_absent(said[0])
    is_gone = b"deleted file mode" in fields or (_is_absent(said[1]) and not is_new)
    names = [name for name in map(_unquoted, reversed(labels)) if name != _NOTHING]
    start = b"" if is_git else folder
    choices = [name if name.startswith(b"/") else start + name for name in _bare(names, is_git)]
    known = (name for name in choices if os.path.normpath(name) in files)
    path = _safe(next(known, choices[0] if choices else _NOTHING))
    return None if is_new else path, None if is_gone else path


def _bare(names: list[bytes], is_git: bool) -> list[bytes]:
    """The paths that these names may stand for, the likeliest first."""
    if any(name.startswith((b"/", b"../")) for name in names[:1]):
        return names[:1]
    tails = [name.partition(b"/")[2] for name in names]
    if len(names) == 2 and names[0] == names[1] and is_git:
        return names
    if len(names) == 2 and names[0] != names[1] and tails[0] and tails[0] == tails[1]:
        return tails
    return [name[2:] if name.startswith((b"a/", b"b/")) else name for name in names]


def _split(names: bytes) -> tuple[bytes, bytes] | None:
    """The halves of a `diff --git` line, whose names may hold spaces."""
    for space in re.finditer(b" ", names):
        old, new = names[: space.start()], names[space.end() :]
        if old == new or old.partition(b"/")[2] == new.partition(b"/")[2] != b"":
            return old, new
    return None


def _unquoted(label: bytes) -> bytes:
    if quoted := _QUOTED.match(label):
        return codecs.decode(quoted[1], "unicode_escape").encode("latin-1")
    return label.partition(b"\t")[0]


def _is_absent(label: bytes) -> bool:
    if stamp := _EPOCH.search(label):
        hour, minute, zone_hours, zone_minutes = map(int, stamp.groups())
        zone = zone_hours * 60 + (-zone_minutes if stamp[3][:1] == b"-" else zone_minutes)
        return (hour * 60 + minute - zone) % (24 * 60) == 0
    return _unquoted(label) == _NOTHING


def _safe(path: bytes) -> bytes:
    parts = [part for part in path.split(b"/") if part not in (b"", b".")]
    if path.startswith(b"/") or b".." in parts or not parts or b"\0" in path:
        raise unsafe(path, "leaves the project")
    visible = "".join(c for c in os.fsdecode(path) if unicodedata.category(c) != "Cf")
    if any(_GIT_FOLDER.fullmatch(part) for part in re.split(r"[/\\]", visible)):
        raise unsafe(path, "is inside .git")
    return b"/".join(parts)


def unsafe(path: bytes, fault: str) -> Refusal:
    return Refusal(f"The patch is unsafe: {shown(path)} {fault}.")


def parents(path: bytes) -> list[bytes]:
    return [path[: slash.start()] for slash in re.finditer(b"/", path)]
