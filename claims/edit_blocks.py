"""The edits that a message prints: SEARCH/REPLACE blocks, `apply_patch` envelopes and diffs."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from .excuses import offers_an_edit, says_it_is_applied

_FENCES = ("```", "~~~", "<source>", "</source>")
_FILE_OF_A_PATCH = re.compile(r"\*\*\* (?:Update|Add) File: (.+)")
_FILE_OF_A_DIFF = re.compile(r"\+\+\+ (?:b/)?([^\t]+)")
_OPENS_A_DIFF = re.compile(r"(?:```+|~~~+)(?:diff|patch)\b|diff --git |--- (?:a/|/dev/null)")
_PATH_ALONE = re.compile(r"[#*` ]*+([\w./@-]+)[*`:]*")


@dataclass
class EditBlock:
    path: str | None
    is_a_diff: bool = False  # which people read too. The other forms are meant for a tool
    # Without their indentation.
    old: list[str] = field(default_factory=list[str])
    new: list[str] = field(default_factory=list[str])

    @property
    def added(self) -> set[str]:
        return set(self.new) - {"", *self.old}

    @property
    def removed(self) -> set[str]:
        return set(self.old) - {"", *self.new}


class PrintedEdits:
    """A message's edit blocks, and the prose around them."""

    def __init__(self, text: str) -> None:
        self._blocks: list[EditBlock] = []
        self._prose: list[str] = []
        self._path: str | None = None  # the last that stood alone on a line
        self._is_fenced = False
        self._read = self._outside
        for line in text.splitlines():
            self._read(line)
        self.prose = "\n".join(self._prose)

    @cached_property
    def reported(self) -> list[EditBlock]:
        """Those that are shown as made, and not offered."""
        if offers_an_edit(self.prose):
            return []
        is_applied = says_it_is_applied(self.prose)
        blocks = (block for block in self._blocks if is_applied or not block.is_a_diff)
        return [block for block in blocks if block.added or block.removed]

    def _outside(self, line: str) -> None:
        bare = line.strip()
        if re.fullmatch(r"<{5,9} SEARCH>?", bare):
            self._blocks.append(EditBlock(self._path))
            self._read = self._searching
        elif bare == "*** Begin Patch":
            self._blocks.append(EditBlock(None))
            self._read = self._in_a_patch
        elif _OPENS_A_DIFF.match(bare):
            self._blocks.append(EditBlock(None, is_a_diff=True))
            self._read = self._in_a_diff
            self._is_fenced |= bare.startswith(_FENCES)
        elif bare.startswith(_FENCES):
            self._is_fenced = not self._is_fenced
        elif (alone := _PATH_ALONE.fullmatch(bare)) and re.search(r"[./]\w", alone[1]):
            self._path = alone[1]
        elif not self._is_fenced:
            self._prose.append(line)

    def _searching(self, line: str) -> None:
        if re.fullmatch(r"={5,9}", line.strip()):
            self._read = self._replacing
        else:
            self._blocks[-1].old.append(line.strip())

    def _replacing(self, line: str) -> None:
        if re.fullmatch(r">{5,9} REPLACE", line.strip()):
            self._read = self._outside
        else:
            self._blocks[-1].new.append(line.strip())

    def _in_a_patch(self, line: str) -> None:
        if line.strip() == "*** End Patch":
            self._read = self._outside
        elif file := _FILE_OF_A_PATCH.match(line.strip()):
            self._blocks.append(EditBlock(file[1]))
        else:
            self._in_a_hunk(line)

    def _in_a_diff(self, line: str) -> None:
        is_prose = not self._is_fenced and not line.startswith(
            (*"+- @\\", "diff ", "index ", "new")
        )
        if line.strip().startswith(_FENCES) or is_prose:
            self._read = self._outside
            self._outside(line)
        elif file := _FILE_OF_A_DIFF.match(line):
            self._blocks.append(EditBlock(file[1].strip(), is_a_diff=True))
        elif not line.startswith("--- "):
            self._in_a_hunk(line)

    def _in_a_hunk(self, line: str) -> None:
        if line.startswith("-"):
            self._blocks[-1].old.append(line[1:].strip())
        elif line.startswith("+"):
            self._blocks[-1].new.append(line[1:].strip())
