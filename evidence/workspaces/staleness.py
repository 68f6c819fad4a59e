"""Noticing a check that used build output without rebuilding it from the snapshot's source."""

import filecmp
import os
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..snapshots.checkout import Checkout

_SCRIPTS = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs")
_NATIVE = (".c", ".cc", ".cpp", ".pyx", ".rs", ".go")
_BUILT_FROM: dict[str, tuple[str, ...]] = {
    **dict.fromkeys((".js", ".mjs", ".cjs"), _SCRIPTS),
    **dict.fromkeys((".so", ".dylib", ".node", ".wasm", ".o", ""), _NATIVE),
    ".class": (".java", ".kt", ".scala"),
}
_READS_ALL_SCRIPTS = re.compile(r"lint|prettier|biome|\btsc\b")


class StaleOutput:
    """Made before a run. A read shows in a file's access time, and a rebuild in its mtime."""

    def __init__(
        self, root: Path, checkout: Checkout, outputs: list[Path], argv: Sequence[str]
    ) -> None:
        self._folder = checkout.folder
        self._watched: list[tuple[Path, str, int]] = []
        built = [output for output in outputs if output.suffix in _BUILT_FROM]
        # Jest and linters read every script that they find, whether or not anything uses it.
        if (root / "node_modules/jest").exists() or _READS_ALL_SCRIPTS.search(" ".join(argv)):
            built = [output for output in built if _BUILT_FROM[output.suffix] is not _SCRIPTS]
        sources: dict[str, list[str]] = defaultdict(list)
        for path in map(os.fsdecode, sorted(checkout.files) if built else ()):
            sources[path.rpartition("/")[2].rpartition(".")[0]].append(path)
        for output in built:
            name = output.relative_to(self._folder)
            namesakes = sources[name.name.partition(".")[0]]
            candidates = [path for path in namesakes if path.endswith(_BUILT_FROM[name.suffix])]
            if source := max(candidates, key=lambda path: _kinship(path, name), default=None):
                with suppress(OSError):
                    self._watch(root, name, source)

    def doubt(self) -> str | None:
        for name, source, mtime in self._watched:
            with suppress(OSError):
                status = (self._folder / name).stat()
                if status.st_mtime_ns == mtime and status.st_atime_ns > mtime:
                    return f"the check used {name}, which was not rebuilt from this {source}"
        return None

    def _watch(self, root: Path, name: Path, source: str) -> None:
        twin, live = self._folder / name, root / source
        built_at, mtime = (root / name).stat().st_mtime_ns, twin.stat().st_mtime_ns
        current = live.exists() and live.stat().st_mtime_ns <= built_at
        if current and filecmp.cmp(live, self._folder / source, shallow=False):
            return
        if mtime < built_at:  # else an earlier run in this copy rebuilt it
            os.utime(twin, ns=(mtime, mtime))
            self._watched.append((name, source, mtime))


def _kinship(source: str, output: Path) -> tuple[int, int]:
    """Ranks `a/src/x/index.ts` first for `a/dist/x/index.js`."""
    parts = set(Path(source).parent.parts)
    return len(parts & set(output.parent.parts)), -len(parts)
