"""Keeping outdated build output from a check, and noticing a check that used some."""

import filecmp
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..languages.environments import environments
from ..snapshots.checkout import Checkout


class _Watched(NamedTuple):
    output: Path  # from the root
    source: str
    mtime: int


class StaleOutput:
    """Made before a run. A read shows in a file's access time, and a rebuild in its mtime."""

    def __init__(
        self, root: Path, checkout: Checkout, outputs: list[Path], argv: Sequence[str]
    ) -> None:
        self._folder = checkout.folder
        self._watched: list[_Watched] = []
        built_from = _source_suffixes(root, " ".join(argv))
        for output, source in _with_sources(outputs, checkout, built_from):
            with suppress(OSError):
                self._watch(root, output, source)

    def doubt(self) -> str | None:
        for output, source, mtime in self._watched:
            with suppress(OSError):
                status = (self._folder / output).lstat()
                if status.st_mtime_ns == mtime and status.st_atime_ns > mtime:
                    return f"the check used {output}, which was not rebuilt from this {source}"
        return None

    def _watch(self, root: Path, output: Path, source: str) -> None:
        twin = self._folder / output
        mtime = twin.lstat().st_mtime_ns
        built_at = (root / output).stat().st_mtime_ns
        live_source = root / source
        is_current = live_source.exists() and live_source.stat().st_mtime_ns <= built_at
        if is_current and filecmp.cmp(live_source, self._folder / source, shallow=False):
            return
        if mtime < built_at:  # else an earlier run in this copy rebuilt it
            os.utime(twin, ns=(mtime, mtime), follow_symlinks=False)  # a large one may be a link
            self._watched.append(_Watched(output, source, mtime))


def remove_misleading(checkout: Checkout, outputs: list[Path]) -> None:
    """Some builds go by records of their own, so making their output look old is not enough."""
    copy = checkout.folder
    top = len(f"{copy}/")
    paths = [*checkout.files, *(os.fsencode(str(each)[top:]) for each in outputs)]
    for copying in (each.copying for each in environments() if each.copying.record_suffixes):
        suffixes = tuple(map(os.fsencode, copying.record_suffixes))
        records = [os.fsdecode(path) for path in paths if path.endswith(suffixes)]
        if not records:
            continue
        files = set(map(os.fsdecode, checkout.files))
        for path in list(copying.misleading(copy, records, files)):
            with suppress(OSError):
                (copy / path).unlink()


def _source_suffixes(root: Path, command: str) -> dict[str, tuple[str, ...]]:
    """For each suffix of output whose use can be told, those that it may be built from."""
    built_from: dict[str, tuple[str, ...]] = {}
    for environment in environments():
        if environment.copying.reads_all_output(root, command):
            continue
        for build in environment.copying.builds:
            for suffix in build.outputs:
                built_from[suffix] = built_from.get(suffix, ()) + build.sources
    return built_from


def _with_sources(
    outputs: list[Path], checkout: Checkout, built_from: dict[str, tuple[str, ...]]
) -> Iterator[tuple[Path, str]]:
    """Each built file that has a source file of the same name, with the likeliest of those."""
    built = [each.relative_to(checkout.folder) for each in outputs if each.suffix in built_from]
    if not built:
        return
    by_stem: defaultdict[str, list[str]] = defaultdict(list)
    for path in map(os.fsdecode, sorted(checkout.files)):
        name = path.rpartition("/")[2]
        by_stem[name.rpartition(".")[0]].append(path)
    for output in built:
        namesakes = by_stem[output.name.partition(".")[0]]
        sources = [path for path in namesakes if path.endswith(built_from[output.suffix])]
        if sources:
            yield output, max(sources, key=lambda source: _closeness(source, output))


def _closeness(source: str, output: Path) -> tuple[int, int]:
    """Ranks `a/src/x/index` first for `a/dist/x/index`."""
    parts = set(Path(source).parent.parts)
    return len(parts & set(output.parent.parts)), -len(parts)
