"""Turn verdicts into spans, and send them by OTLP over HTTP. This needs the extra `otel`.

A verdict is one span, with an event for each check, claim and finding. No message, command or
output goes into it.
"""

import hashlib
import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from logging.handlers import BufferingHandler
from urllib.parse import urlsplit

from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import Event, ReadableSpan
from opentelemetry.sdk.trace.export import SpanExportResult
from opentelemetry.sdk.util.instrumentation import InstrumentationScope
from opentelemetry.trace import SpanContext, Status, StatusCode, TraceFlags
from opentelemetry.util.re import parse_env_headers

from ..core.errors import HoldsupError
from ..core.records import FROM_TRANSCRIPT, Verdict, as_json
from ..core.text import one_line

HEADERS_VARIABLE = "HOLDSUP_OTEL_HEADERS"

_PATH = "/v1/traces"
_BATCH = 200
_MOST_EVENTS = 100
_CODES = {"verified": StatusCode.OK, "blocked": StatusCode.ERROR, "review": StatusCode.UNSET}
_VERDICT_KEYS = (
    "id status false_claim project origin label session turn commit dirty source_digest "
    "isolation claimed_without_run"
)
_CONVENTIONAL_KEYS = {
    "gen_ai.agent.name": "agent",
    "gen_ai.request.model": "model",
    "gen_ai.usage.input_tokens": "tokens_in",
    "gen_ai.usage.output_tokens": "tokens_out",
}
_EVENT_KEYS = {
    "check": "runner kind outcome passed failed skipped seconds",
    "finding": "rule severity",
    "claim": "kind ok status",
}


def export(verdicts: Sequence[Verdict], endpoint: str) -> None:
    url = _url(endpoint)
    complaints = BufferingHandler(capacity=1000)  # the exporter logs its causes, and raises none
    logger = logging.getLogger("opentelemetry")
    logger.addHandler(complaints)
    headers = dict(parse_env_headers(os.environ.get(HEADERS_VARIABLE, ""), liberal=True))
    exporter, resource = OTLPSpanExporter(url, headers=headers), _resource()
    try:
        for start in range(0, len(verdicts), _BATCH):
            spans = [_span(verdict, resource) for verdict in verdicts[start : start + _BATCH]]
            if exporter.export(spans) is not SpanExportResult.SUCCESS:
                cause = "".join(one_line(each.getMessage()) for each in complaints.buffer[-1:])
                raise HoldsupError(
                    f"the collector at {urlsplit(url).hostname} took {start:,} of "
                    f"{len(verdicts):,} spans ({cause}). Check its URL and {HEADERS_VARIABLE}."
                )
    finally:
        exporter.shutdown()
        logger.removeHandler(complaints)


def _url(endpoint: str) -> str:
    try:
        parts = urlsplit(endpoint)
    except ValueError:
        parts = None
    if not parts or parts.scheme not in ("http", "https") or not parts.hostname:
        raise HoldsupError("the collector's endpoint is no URL. Write it as http://HOST:PORT.")
    return parts._replace(path=parts.path.rstrip("/").removesuffix(_PATH) + _PATH).geturl()


def _resource() -> Resource:
    return Resource.create({"service.name": os.environ.get("OTEL_SERVICE_NAME") or "holdsup"})


def _span(verdict: Verdict, resource: Resource) -> ReadableSpan:
    end = round(datetime.fromisoformat(verdict.time).timestamp() * 1000) * 10**6
    # A session is one trace. Ids are derived, so a span that is sent twice is the same span.
    context = SpanContext(
        trace_id=_number(verdict.session or verdict.id, 16),
        span_id=_number(verdict.id, 8),
        is_remote=False,
        trace_flags=TraceFlags(TraceFlags.SAMPLED),
    )
    names = {f"holdsup.{key}": key for key in _VERDICT_KEYS.split()} | _CONVENTIONAL_KEYS
    code = StatusCode.UNSET if verdict.origin == FROM_TRANSCRIPT else _CODES[verdict.status]
    return ReadableSpan(
        "holdsup.verdict",
        context,
        resource=resource,
        attributes=_attributes(verdict, names),
        events=list(_events(verdict, end))[:_MOST_EVENTS],
        status=Status(code),
        start_time=end - round(verdict.seconds * 10**9),
        end_time=end,
        instrumentation_scope=InstrumentationScope("holdsup", verdict.holdsup_version),
    )


def _events(verdict: Verdict, time: int) -> Iterator[Event]:
    for noun, keys in _EVENT_KEYS.items():
        names = {f"holdsup.{noun}.{key}": key for key in keys.split()}
        for record in getattr(verdict, f"{noun}s"):
            yield Event(f"holdsup.{noun}", _attributes(record, names), time)


def _attributes(record: object, names: Mapping[str, str]) -> dict[str, str | float]:
    values = {name: as_json(getattr(record, field)) for name, field in names.items()}
    return {name: value for name, value in values.items() if value is not None}


def _number(name: str, size: int) -> int:
    return int.from_bytes(hashlib.sha256(name.encode(errors="replace")).digest()[:size])
