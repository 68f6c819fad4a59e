"""The proxy's process. It outlives a fault in the observer, since the agent cannot do without it.

Its set-up comes on stdin, which other users cannot read. It tells the observer of each request
and reply as a hook would, and passes on no header and no prompt.
"""

import json
import os
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, ClassVar

import httpx

from ...core.faults import log_fault
from ...core.records import Json, as_json
from ...core.tables import json_table
from .replies import TAPPED_PATHS, ReplyReader

_OF_ONE_CONNECTION = (
    *("connection", "keep-alive", "proxy-connection", "te", "trailer", "transfer-encoding"),
    *("upgrade", "host", "expect"),
)
_OBSERVER_PATIENCE = 20.0


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    origins: ClassVar[dict[str, str]]
    channel: ClassVar[str]

    def __getattr__(self, name: str) -> Callable[[], None]:
        if name.startswith("do_"):
            return self._forward
        raise AttributeError(name)

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _forward(self) -> None:
        origin = self.origins.get(self.path[1:33])
        rest = self.path[33:]
        if origin is None or rest[:1] not in "/?":
            return self._fail(404, "this is not an address that was given to the agent")
        if self.headers.get("Upgrade", "").lower() == "websocket":
            return self._fail(426, "WebSockets do not pass through")
        body = b"".join(self._body())
        tapped = self.command == "POST" and rest.partition("?")[0].endswith(TAPPED_PATHS)
        if tapped and (codings := self.headers.get("Accept-Encoding")):
            self.headers.replace_header("Accept-Encoding", _readable(codings))
        headers = self._headers_to_pass_on()
        asked = {"offers_tools": _offers_tools(body)}
        if tapped:
            self._tell({"request": asked})
        try:
            request = httpx.Request(self.command, origin + rest, headers=headers, content=body)
            response = _client().send(request, stream=True)
        except httpx.HTTPError as error:
            return self._fail(502, f"the API cannot be reached: {type(error).__name__}: {error}")
        except Exception as error:  # also a proxy or certificate setting that httpx cannot use
            return self._fail(502, f"the API cannot be reached: {log_fault(error)}")
        try:
            self._answer(response, asked if tapped and response.is_success else None)
        except (httpx.HTTPError, OSError):
            self.close_connection = True  # with no last chunk, so that it shows as cut
        finally:
            response.close()

    def _headers_to_pass_on(self) -> list[tuple[bytes, bytes]]:
        return [
            (name.encode("latin-1"), value.encode("latin-1"))
            for name, value in self.headers.items()
            if name.lower() not in _OF_ONE_CONNECTION
        ]

    def _body(self) -> Iterator[bytes]:
        if "chunked" not in self.headers.get("Transfer-Encoding", "").lower():
            yield self.rfile.read(int(self.headers.get("Content-Length") or 0))
            return
        while size := int(self.rfile.readline().partition(b";")[0], 16):
            yield self.rfile.read(size + 2)[:-2]
        while self.rfile.readline().strip():
            pass

    def _answer(self, response: httpx.Response, asked: Json | None) -> None:
        bodiless = self.command == "HEAD" or response.status_code in (204, 304)
        if self.request_version == "HTTP/1.0":
            self.close_connection = True
        is_sized = bodiless or "content-length" in response.headers
        chunked = not is_sized and self.request_version != "HTTP/1.0"
        self.send_response_only(response.status_code, response.reason_phrase)
        for name, value in response.headers.raw:
            if name.decode("latin-1").lower() not in _OF_ONE_CONNECTION:
                self.send_header(name.decode("latin-1"), value.decode("latin-1"))
        if chunked:
            self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        chunks = self._read(response, asked) if asked else response.iter_raw()
        for chunk in filter(None, chunks):
            self.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk) if chunked else chunk)
        if chunked:
            self.wfile.write(b"0\r\n\r\n")

    def _read(self, response: httpx.Response, asked: Json) -> Iterator[bytes]:
        """The observer hears of a reply before the agent has its last bytes, and may exit."""
        is_stream = "text/event-stream" in response.headers.get("content-type", "")
        reader = ReplyReader(is_stream, response.headers.get("content-encoding", ""))
        length = response.headers.get("content-length")
        chunks = response.iter_raw()
        last = b""
        for chunk in chunks:
            reader.feed(chunk)
            if reader.ended or str(response.num_bytes_downloaded) == length:
                last = chunk
                break
            yield chunk
        self._tell({"reply": as_json(reader.finish()), **asked})
        yield last
        yield from chunks

    def _tell(self, news: Json) -> None:
        with suppress(OSError), socket.socket(socket.AF_UNIX) as observer:
            observer.settimeout(_OBSERVER_PATIENCE)
            observer.connect(self.channel)
            observer.sendall(json.dumps(news).encode() + b"\n")
            observer.recv(1)

    def _fail(self, status: int, why: str) -> None:
        body = json.dumps({"error": {"type": "api_error", "message": f"holdsup --tap: {why}"}})
        self.send_response_only(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(body.encode())


@cache
def _client() -> httpx.Client:
    """A bare Request gets none of a client's own headers or cookies."""
    return httpx.Client(timeout=None, limits=httpx.Limits(max_connections=None))


def _readable(codings: str) -> str:
    kept = [c for c in codings.split(",") if c.strip().startswith(("gzip", "deflate", "identity"))]
    return ",".join(kept).strip() or "identity"


def _offers_tools(body: bytes) -> bool:
    request = json_table(body)
    return bool(request.get("tools") or request.get("functions"))


def main() -> None:
    setup = json.load(sys.stdin)
    Handler.origins = setup["origins"]
    Handler.channel = setup["channel"]
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler, bind_and_activate=False)
    server.socket = socket.socket(fileno=setup["listener"])
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with suppress(ProcessLookupError):
        while True:
            os.kill(setup["relay"], 0)
            time.sleep(1)


if __name__ == "__main__":
    main()
