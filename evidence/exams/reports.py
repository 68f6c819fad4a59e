"""What a runner says of an exam's tests, in the same terms for every runner."""

import json
from collections.abc import Iterator
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from ..source import inside

EVENTS = "events.jsonl"  # in a run's own folder


class State(StrEnum):
    PLANNED = "planned"  # one case of a test, which must end before the test can pass
    STARTED = "started"
    LEFT = "left"  # it is no longer running, and its result may follow
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"
    UNLOADED = "unloaded"


class Report(NamedTuple):
    path: str  # from the project's root
    names: tuple[str, ...]  # its groups', its own, and its subtest's; none for a whole file
    state: State
    output: str = ""
    error: str = ""  # the message, where the exam's own code met it, and not the project's
    line: int = 0  # of the test, or of an error that keeps it from compiling
    time: float = 0.0
    titles: tuple[str, ...] = ()  # of its subtests that ended as it did, where they have no report


def events_in(folder: Path, cwd: str) -> Iterator[Report]:
    """Those that our code wrote from inside a runner. A killed run leaves its last line torn."""
    with suppress(OSError):
        for line in (folder / EVENTS).read_bytes().splitlines():
            with suppress(ValueError, LookupError, TypeError):
                event = json.loads(line)
                yield Report(
                    inside(cwd, event["path"]),
                    tuple(map(str, event["names"])),
                    State(event["state"]),
                    str(event.get("output") or ""),
                    str(event.get("error") or ""),
                    int(event.get("line") or 0),
                    float(event["time"]),
                )
