"""Split a diff into one section a file.

`git apply` passes over lines that a hunk's header does not count, and so applies part of a patch
without a word. Here every such line is a refusal.
"""

import re
from dataclasses import dataclass, field

from ..refusal import Refusal, shown
from .hunks import Hunk

_HUNK = re.compile(rb"@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@")
_FIELD = re.compile(
    rb"((?:old|new|new file|deleted file) mode|(?:rename|copy) (?:from|to)"
    rb"|(?:dis)?similarity index|index) (.*)"
)
_FENCE = re.compile(rb"( *)(?:```|~~~)")
_BINARY_LINE = re.compile(rb"(?:(?:literal|delta) \d+|[A-Za-z][!-~]{5,})?\n")
_EMPTY_FILE = re.compile(rb"\b(?:e69d|473a)")  # how its SHA-1 and SHA-256 ids start
_SIGNATURE = b"-- \n"
_MOST_TRIMMED = 3
_UNUSABLE = {
    re.compile(rb"Binary files .* differ$"): "has no content. Make it with `git diff --binary`",
    re.compile(rb"Only in .*: "): "has no content. Make the patch with `diff -ruN`",
    re.compile(rb"diff --(?:cc|combined) "): "is part of a merge. Give a diff between two trees",
    re.compile(rb"@@ "): "has no file header above it, or the hunk before it is miscounted",
}


@dataclass
class Section:
    git_names: bytes | None = None  # what follows `diff --git`
    names: tuple[bytes, bytes] | None = None  # what follows `---` and `+++`
    fields: dict[bytes, bytes] = field(default_factory=dict[bytes, bytes])  # git's further headers
    hunks: list[Hunk] = field(default_factory=list[Hunk])
    binary: bytes = b""


class SectionReader:
    def __init__(self, text: bytes) -> None:
        self._lines = [line + b"\n" for line in text.split(b"\n")[:-1]]
        self._at = 0
        self._indent: bytes | None = None  # of the Markdown fence that we are in

    def read(self) -> tuple[list[Section], bytes]:
        """The sections, and the text around them."""
        sections: list[Section] = []
        prose: list[bytes] = []
        while line := self._peek():
            if line.startswith(b"diff --git ") or self._at_names():
                sections.append(self._section())
                continue
            for pattern, fault in _UNUSABLE.items():
                if pattern.match(line):
                    raise _malformed(f"`{shown(line)}` {fault}")
            if fence := _FENCE.match(line):
                self._indent = fence[1] if self._indent is None else None
            if not line.startswith((b"diff -", b"Index: ", b"=======")):
                prose.append(line)
            self._at += 1
        return sections, b"".join(prose)

    def _peek(self, ahead: int = 0) -> bytes:
        at = self._at + ahead
        return self._lines[at].removeprefix(self._indent or b"") if at < len(self._lines) else b""

    def _take(self) -> bytes:
        self._at += 1
        return self._peek(-1)

    def _at_names(self, ahead: int = 0) -> bool:
        return self._peek(ahead).startswith(b"--- ") and self._peek(ahead + 1).startswith(b"+++ ")

    def _section(self) -> Section:
        section, title = Section(), self._peek()
        if title.startswith(b"diff --git "):
            section.git_names = self._take().removeprefix(b"diff --git ")[:-1]
            while found := _FIELD.match(self._peek()):
                section.fields[found[1]] = found[2]
                self._at += 1
        if self._peek() == b"GIT binary patch\n":
            lines = [self._take()]
            while _BINARY_LINE.fullmatch(self._peek()):
                lines.append(self._take())
            section.binary = b"".join(lines) + b"\n"
        elif self._at_names():
            section.names = old, new = self._take()[4:-1], self._take()[4:-1]
            name = shown((old if new.startswith(b"/dev/null") else new).partition(b"\t")[0])
            while self._peek().startswith(b"@@"):
                section.hunks.append(self._hunk(len(section.hunks) + 1, name.removeprefix("b/")))
            if not section.hunks:
                raise _malformed(f"no hunk follows the header of {name}")
        elif _needs_content(section.fields) and not self._peek().startswith(b"Binary"):
            raise _malformed(f"no change follows `{shown(title)}`")
        return section

    def _hunk(self, number: int, file: str) -> Hunk:
        header = self._take()
        if not (found := _HUNK.match(header)):
            raise _malformed(f"hunk {number} of {file} (`{shown(header)}`) has no line numbers")
        name = f"hunk {number} of {file} ({found[0].decode()})"
        old, new = int(found[2] or 1), int(found[4] or 1)
        lines: list[bytes] = []
        while old > 0 or new > 0 or self._peek().startswith(b"\\"):
            line = self._peek()
            if line.startswith(b"\\") and lines:
                lines[-1] = lines[-1].removesuffix(b"\n")
            elif line[:1] in (b" ", b"+", b"-") or line in (b"\n", b"\r\n"):
                lines.append(line if line[:1] in b" +-" else b" " + line)
                old, new = old - (line[:1] != b"+"), new - (line[:1] != b"-")
            elif (not line or _FENCE.match(line)) and old == new <= _MOST_TRIMMED:
                # Pasting trims blank lines off the end. They must still be found in the file.
                lines += [b" \n"] * old
                break
            else:
                raise _malformed(f"{name} has fewer lines than its header says")
            self._at += 1
        if old < 0 or new < 0 or self._runs_on():
            raise _malformed(f"{name} has more lines than its header says")
        return Hunk(name, int(found[1]), int(found[3]), tuple(lines))

    def _runs_on(self) -> bool:
        """Whether an added or removed line follows, perhaps after some context."""
        ahead = 0
        while self._peek(ahead)[:1] in (b" ", b"\n", b"\r"):
            ahead += 1
        line = self._peek(ahead)
        is_rule = line == _SIGNATURE or (ahead > 0 and line == b"---\n")
        return line[:1] in (b"+", b"-") and not is_rule and not self._at_names(ahead)


def _needs_content(fields: dict[bytes, bytes]) -> bool:
    """Only a rename, a copy, a new mode or an empty file is told by its headers alone."""
    if b"index" in fields:
        return not _EMPTY_FILE.search(fields[b"index"]) or len(fields) == 1
    return not fields


def _malformed(fault: str) -> Refusal:
    return Refusal(f"The patch is malformed: {fault}.")
