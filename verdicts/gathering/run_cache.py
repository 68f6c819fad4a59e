"""Results kept by source digest and environment, so that nothing is run twice."""

import contextlib
import json
import time
from dataclasses import dataclass

from ...core.hashes import text_key
from ...core.project import Project, write_private
from ...core.records import CheckResult, Json, as_json
from ...core.stored import load
from ...evidence.checks.inputs import Period

FORMAT = 1
_MAX_AGE = 24 * 3600  # services and clocks change too, and no fingerprint sees those


@dataclass(frozen=True)
class CachedRun:
    results: tuple[CheckResult, ...]
    session: str | None  # whose verdict it was run for; None for a base or a replay
    isolation: str
    whole: bool  # it did not stop at a first failure
    unaffected_since: str | None = None  # a base whose tests met no trace of the added ones
    period: Period | None = None


class RunCache:
    def __init__(self, project: Project, *key: object) -> None:
        name = text_key(ascii((FORMAT, key)), 32)
        self.path = project.state / "runs" / f"{name}.json"

    def get(self) -> CachedRun | None:
        with contextlib.suppress(OSError, ValueError):
            if time.time() - self.path.stat().st_mtime < _MAX_AGE:
                return load(CachedRun, json.loads(self.path.read_bytes()))
        return None

    def put(self, run: CachedRun) -> None:
        results = [_with_unstored_fields(result) for result in run.results]
        with contextlib.suppress(OSError):
            write_private(self.path, json.dumps(as_json(run) | {"results": results}).encode())
            for old in self.path.parent.iterdir():
                if time.time() - old.stat().st_mtime > _MAX_AGE:
                    old.unlink()


def _with_unstored_fields(result: CheckResult) -> Json:
    """The journal leaves these out, but a result that is used again needs them."""
    return vars(result) | as_json(result) | {"cases": dict(result.cases)}
