"""A build cache for one exam, since Go's own would keep the exam's compiled code."""

import os
import time
from contextlib import suppress
from pathlib import Path

NAMING_THE_CACHE = 'env GOCACHE > "$TMPDIR/go-cache"'
# Go sets the time of an entry that it uses, unless that is less than an hour old.
_RECENT_SECONDS = 2 * 3600


def private_cache(scratch: Path) -> Path:
    """It has links to what the warm-up used, so that only the tests are left to compile."""
    cache = scratch / "go-build"
    if not cache.exists():
        cache.mkdir()
        with suppress(OSError):
            usual = os.fsdecode((scratch / "tmp/go-cache").read_bytes()).strip()
            _link_recent(Path(usual), cache)
    return cache


def _link_recent(usual: Path, cache: Path) -> None:
    oldest = time.time() - _RECENT_SECONDS
    for folder in usual.glob("[0-9a-f][0-9a-f]") if usual.is_absolute() else ():
        (cache / folder.name).mkdir()
        with os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_file() and entry.stat().st_mtime > oldest:
                    _link(Path(entry.path), cache / folder.name / entry.name)


def _link(entry: Path, link: Path) -> None:
    try:
        link.hardlink_to(entry)  # quicker, where both are on one disk
    except OSError:
        link.symlink_to(entry)
