import socket
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from holdsup.history.otel import LAST_ERROR, announce
from support.histories import Past, honest, untrue
from support.terminals import PATIENCE, until


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.requests.append((self.path, self.headers, body))
        self.send_response(self.server.answer)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


def name_collector(monkeypatch, port):
    monkeypatch.setenv("HOLDSUP_OTEL_ENDPOINT", f"http://127.0.0.1:{port}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def collector(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.requests, server.answer = [], 200
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        name_collector(monkeypatch, server.server_port)
        yield server
        server.shutdown()


@pytest.fixture
def past(tmp_path):
    return Past(tmp_path / "shop")


def spans(collector):
    requests = (ExportTraceServiceRequest.FromString(body) for *_, body in collector.requests)
    scopes = (s for r in requests for resource in r.resource_spans for s in resource.scope_spans)
    return [span for scope in scopes for span in scope.spans]


def attributes(holder):
    return {a.key: getattr(a.value, a.value.WhichOneof("value")) for a in holder.attributes}


def verify_a_log(past):
    (past.project.root / "run.log").write_text("..\n===== 2 passed in 0.01s =====\n")
    return past.holdsup("verify", "-C", "Private words. All tests pass.", "-e", "run.log")


def test_a_verdict_goes_out_by_itself_without_its_text(past, collector, monkeypatch):
    monkeypatch.setenv("HOLDSUP_OTEL_HEADERS", "x-team=shop")
    assert verify_a_log(past).returncode == 0
    [span] = until(lambda: spans(collector))
    [(path, headers, body)] = collector.requests
    assert (path, headers["x-team"], span.name) == ("/v1/traces", "shop", "holdsup.verdict")
    assert attributes(span)["holdsup.status"] == "verified"
    assert attributes(span.events[0])["holdsup.check.passed"] == 2
    assert b"Private" not in body and b"All tests pass" not in body


def test_a_session_is_one_trace_and_a_span_sent_twice_is_the_same(past, collector):
    past.session([honest(), untrue(seconds=2.5, model="m1")])
    past.add(honest())
    for _ in range(2):
        assert past.holdsup("log", "--otel").returncode == 0
    green, red, apart, *again = spans(collector)
    assert green.trace_id == red.trace_id != apart.trace_id and again == [green, red, apart]
    assert (green.status.code, red.status.code) == (1, 2)
    assert red.end_time_unix_nano - red.start_time_unix_nano == 2_500_000_000
    facts = attributes(red)
    assert (facts["holdsup.false_claim"], facts["gen_ai.request.model"]) == (True, "m1")


def test_a_collector_that_never_answers_is_not_waited_for(past, monkeypatch):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_TIMEOUT", "3")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        name_collector(monkeypatch, silent.getsockname()[1])
        assert verify_a_log(past).returncode == 0
        assert not (past.project.state / LAST_ERROR).exists()  # it has not even tried yet
        silent.settimeout(PATIENCE)
        with silent.accept()[0]:
            until((past.project.state / LAST_ERROR).exists)
    assert "span was not sent" in past.holdsup("status").stdout


def test_nothing_is_sent_unless_our_own_variable_asks(past, collector, monkeypatch):
    monkeypatch.delenv("HOLDSUP_OTEL_ENDPOINT")
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{collector.server_port}")
    monkeypatch.setattr("holdsup.core.background.detach", lambda *_, **__: pytest.fail("sent"))
    announce(past.project, past.add(honest()))
    assert "no collector is named" in past.holdsup("log", "--otel").stderr
    assert not collector.requests


def test_sending_on_request_names_what_is_wrong(past, collector, monkeypatch):
    past.add(honest())
    collector.answer = 401
    done = past.holdsup("log", "--otel")
    assert (done.returncode, "401" in done.stderr) == (2, True)
    monkeypatch.setenv("HOLDSUP_OTEL_ENDPOINT", "nonsense")
    assert "no URL" in past.holdsup("log", "--otel").stderr
    monkeypatch.setitem(sys.modules, "holdsup.history.otel_spans", None)
    assert "install --force '.[otel]'" in past.holdsup("log", "--otel").stderr
