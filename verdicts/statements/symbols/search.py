"""Look for a message's names: in the change first, and in the whole tree only where that fails."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ....claims.paths import matching_paths
from ....claims.vocabulary.naming import KEEPING
from ....core.records import Claim
from ....evidence.bulk import preload
from ....evidence.change import Change
from ....evidence.mentions import Mention, files_naming, mentions_in, pattern_of
from ...judge.rulings import Ruling, refuted


class Contradiction(NamedTuple):
    rule: str
    said: str  # goes on from "The message says that"
    fact: str
    path: str | None = None
    line: int | None = None
    is_slight: bool = False

    @property
    def ruling(self) -> Ruling:
        return refuted(self.fact)


def parts_of(name: str) -> list[str]:
    """Those of `Cart.total()`, `cart::total` and `Cart#total`."""
    return re.split(r"::|[.#]", name.removesuffix("()"))


def last_part(name: str) -> str:
    return parts_of(name)[-1]


def stem_of(path: str) -> str:
    return posixpath.basename(path).partition(".")[0]


class Search:
    def __init__(self, change: Change, claims: Sequence[Claim], message: str) -> None:
        self.change = change
        self.source = change.new
        self._claims = claims
        self._message = message
        self._names = {last_part(name) for claim in claims for name in claim.names}

    @cached_property
    def changed(self) -> list[str]:
        preload(self.source, self.change.paths)
        return [path for path in self.change.paths if path in self.source]

    @cached_property
    def _changed_before(self) -> list[str]:
        preload(self.change.base, self.change.paths)
        return self.change.paths

    @cached_property
    def _candidates(self) -> list[str]:
        return sorted({*files_naming(self.source, self._names), *self.changed})

    def files_at(self, path: str | None) -> list[str]:
        return matching_paths(path, sorted(self.source.paths)) if path else []

    def in_tree(self, name: str, *, any_spelling: bool = False) -> Iterator[Mention]:
        pattern = pattern_of(name, any_spelling=any_spelling)
        return mentions_in(self.source, self._candidates, pattern)

    def in_changed_files(self, name: str, *, any_spelling: bool = False) -> Iterator[Mention]:
        return mentions_in(self.source, self.changed, pattern_of(name, any_spelling=any_spelling))

    def on_added_lines(self, name: str, *, any_spelling: bool = False) -> Iterator[Mention]:
        return filter(self.is_added, self.in_changed_files(name, any_spelling=any_spelling))

    def before_the_change(self, name: str, *, any_spelling: bool = False) -> Iterator[Mention]:
        """In the files that it touches."""
        pattern = pattern_of(name, any_spelling=any_spelling)
        return mentions_in(self.change.base, self._changed_before, pattern)

    @cached_property
    def lists_new_definitions(self) -> bool:
        listed = (last_part(each.names[0]) for each in self._claims if each.action == "listed")
        return any(each.is_definition for name in listed for each in self.on_added_lines(name))

    def is_excepted(self, path: str) -> bool:
        """Whether the message says that it left this file as it was."""
        name = posixpath.basename(path)
        return name in self._reservations

    @cached_property
    def _reservations(self) -> str:
        sentences = re.split(r"\n|[.;] ", self._message)
        return "\n".join(each for each in sentences if re.search(f"(?i){KEEPING}", each))

    def is_added(self, mention: Mention) -> bool:
        return mention.line in self.added_lines.get(mention.path, ())

    @cached_property
    def added_lines(self) -> dict[str, set[int]]:
        return {edit.path: set(edit.added) for edit in self.change.edits}

    @cached_property
    def file_names(self) -> set[str]:
        """A name may be that of a module, a folder or a file of any kind."""
        parts = {part for path in self.source.paths for part in path.split("/")}
        return {each.lower() for part in parts for each in (part, stem_of(part))}
