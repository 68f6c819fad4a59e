"""Which readers a block of lines wakes. Only a reader that is woken is imported."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Literal, NamedTuple

from ..runners import runner_named
from ..runners.registry import REGISTRY, Cues
from .reader import Reader

_SHORT = 1 << 14
_SPECIAL = re.compile(r".?[?*{]|[\\\[(+$.|]")


class LazyReader(NamedTuple):
    cues: Cues
    form: Literal["console", "events", "report"]
    runner: str = ""  # one reader finds the reports of all runners

    def load(self) -> type[Reader]:
        if self.form == "report":
            from .json_reports import JsonReports

            return JsonReports
        return getattr(runner_named(self.runner).output, self.form)


def _lazy_readers() -> Iterator[LazyReader]:
    for name, entry in REGISTRY.items():
        if entry.console:
            yield LazyReader(entry.console, "console", name)
        if entry.events:
            yield LazyReader(entry.events, "events", name)
    keys = "|".join(key for entry in REGISTRY.values() for key in entry.report_keys)
    yield LazyReader(Cues(rf'\{{(?:"(?:{keys})|$);\[(?:\{{|$)'), "report")


READERS = tuple(_lazy_readers())


def wakes_any(shapes: str, readers: Sequence[LazyReader]) -> bool:
    starts = {start for reader in readers for start in reader.cues.starts.split(";")}
    if len(shapes) < _SHORT:  # compiling costs more than searching, so first try without it
        starts = {start for start in starts if _SPECIAL.split(start)[0] in shapes}
    if starts and _pattern(frozenset(starts)).search(shapes):
        return True
    words = {word for reader in readers for word in reader.cues.words}
    return any(word in shapes for word in words)


@lru_cache(maxsize=256)
def _pattern(starts: frozenset[str]) -> re.Pattern[str]:
    # Branches are tried one by one, except that `re` factors out what those of a group start with.
    groups = ("|".join(alike) for _, alike in groupby(sorted(starts), key=lambda start: start[0]))
    branches = "|".join(f"(?:{group})" for group in groups)
    return re.compile(f"\n *+(?:{branches})", re.MULTILINE)
