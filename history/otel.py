"""Verdicts as OpenTelemetry spans, for those who name a collector. A verdict never waits for it."""

import contextlib
import json
import os
import sys
from pathlib import Path

from ..core.errors import HoldsupError, how_to_add
from ..core.faults import log_fault
from ..core.project import Project, write_private
from ..core.records import Verdict
from ..core.redact import redact, redact_json

ENDPOINT_VARIABLE = "HOLDSUP_OTEL_ENDPOINT"
LAST_ERROR = "otel-error.txt"


def announce(project: Project, verdict: Verdict) -> None:
    """Hand a verdict to a process of its own. It does nothing without an endpoint."""
    if os.environ.get(ENDPOINT_VARIABLE):
        from ..core.background import detach

        with contextlib.suppress(OSError, RuntimeError):
            data = json.dumps(redact_json(verdict.to_json())).encode()
            detach(__name__, str(project.state), stdin=data)


def send(verdicts: list[Verdict]) -> None:
    """Send now, and wait for the collector."""
    if not (endpoint := os.environ.get(ENDPOINT_VARIABLE)):
        raise HoldsupError(f"no collector is named. Set {ENDPOINT_VARIABLE} to its OTLP/HTTP URL.")
    try:
        from .otel_spans import export
    except ImportError:
        raise HoldsupError(f"spans need the extra `holdsup[otel]`. {how_to_add('otel')}") from None
    export(verdicts, endpoint)


def _main(state: Path) -> None:
    from .decoding import read_verdict

    try:
        send([read_verdict(json.load(sys.stdin))])
    except HoldsupError as error:
        write_private(state / LAST_ERROR, f"{redact(str(error))}\n".encode())
    except Exception as error:
        write_private(state / LAST_ERROR, f"holdsup itself failed: {log_fault(error)}\n".encode())
    else:
        (state / LAST_ERROR).unlink(missing_ok=True)


if __name__ == "__main__":
    _main(Path(sys.argv[1]))
