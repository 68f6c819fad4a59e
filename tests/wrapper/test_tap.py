"""`wrap --tap`. Every base URL here is a server of the test's own, on loopback."""

import gzip
import json
import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import pytest

from holdsup.wrapper.tap.replies import Reply, ReplyReader
from holdsup.wrapper.tap.routes import routes_for
from support import scripted_model
from support.hooks import QUICK_CHECK
from support.repos import HOLDSUP
from support.terminals import PATIENCE, Terminal, journal

KEY = "a-key-that-no-redaction-would-know"
APIS = [scripted_model.chat, scripted_model.responses, scripted_model.messages]
HOME_MADE = """
import json, os, pathlib, sys, urllib.request

def work(variable, path, edit):
    body = json.dumps({"model": "m1", "stream": True, "tools": [{"name": "x"}]}).encode()
    urllib.request.urlopen(os.environ[variable] + path, body).read()
    calc = pathlib.Path("calc.py")  # only now, and without a word
    calc.write_text(calc.read_text().replace(*edit))

if sys.stdin.isatty():
    while input("> "):
        work("OPENAI_BASE_URL", "/chat/completions", ("a + b", "a - b"))
else:
    work("OPENAI_BASE_URL", "/responses", ("a + b", "a - b"))
    work("ANTHROPIC_BASE_URL", "/v1/messages", ("a - b", "b + a"))
"""


@contextmanager
def serving(server):
    threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
    with server:
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def environment(url):
    kept = ("PATH", "HOME", "HOLDSUP_HOME", "GIT_CONFIG_GLOBAL")
    env = {name: os.environ[name] for name in kept if name in os.environ}
    return env | {"OPENAI_BASE_URL": f"{url}/v1", "ANTHROPIC_BASE_URL": url}


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("encoding", ["", "gzip"])
def test_a_reply_is_read_however_it_is_cut(api, stream, encoding):
    def read(reply):
        events = [json.dumps(event, ensure_ascii=False) for event in api(reply, "m1", stream)]
        body = "".join(f"data: {each}\r\n\r\n" if stream else each for each in events).encode()
        reader = ReplyReader(stream, encoding)
        for byte in gzip.compress(body) if encoding else body:
            reader.feed(bytes([byte]))
        return reader.finish()

    text = "Done ✓. All 2 tests pass, and then some."
    assert read(scripted_model.Reply(text)) == Reply(text, "m1", 1000, 50)
    assert read(scripted_model.Reply(tool="Bash")) == Reply("", "m1", 1000, 50, calls_tool=True)


@pytest.mark.parametrize("body", [b"", b"\xff", b"[1]", b'{"choices": 3}', b'{"content": [1]}'])
def test_what_is_no_reply_is_passed_over(body):
    reader = ReplyReader(False, "")
    reader.feed(body)
    assert reader.finish() == Reply()


def test_each_variable_leads_where_it_led_before(tmp_path):
    def leads(environ):
        routes = routes_for(1, environ, tmp_path / ".env")
        urls = {name: httpx.URL(url) for name, url in routes.env.items() if url.startswith("http")}
        paths = {name: url.raw_path.decode() for name, url in urls.items()}
        return {name: routes.origins[path[1:33]] + path[33:] for name, path in paths.items()}

    usual = leads({})
    assert usual["OPENAI_BASE_URL"] == usual["OPENAI_API_BASE"] == "https://api.openai.com/v1"
    assert usual["ANTHROPIC_BASE_URL"] == "https://api.anthropic.com"
    (tmp_path / ".env").write_text('export ANTHROPIC_BASE_URL="http://localhost:2/a/"\n')
    own = {"OPENAI_API_BASE": "http://localhost:3/team/v1?version=1"}
    assert leads(own) == own | {"ANTHROPIC_BASE_URL": "http://localhost:2/a/"}
    behind_proxy = routes_for(1, {"HTTP_PROXY": "x", "NO_PROXY": "a"}, tmp_path / ".env")
    assert behind_proxy.env["no_proxy"] == "a,127.0.0.1"


def test_a_silent_agent_is_judged_by_its_models_words_once_it_has_edited(repo):
    repo.write({"holdsup.toml": QUICK_CHECK})
    script = scripted_model.Script([{"say": "All tests pass."}, {"say": "Tests pass."}], repo.root)
    with serving(scripted_model.make_server(script)) as url:
        agent = [sys.executable, "-S", "-c", HOME_MADE]
        done = repo.holdsup("wrap", "--tap", "--gate", "--", *agent, env=environment(url))
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    keys = ("message", "status", "model", "tokens_in", "tokens_out")
    assert [[verdict[key] for key in keys] for verdict in journal(repo)] == [
        ["All tests pass.", "blocked", "m1", 1000, 50],
        ["Tests pass.", "verified", "m1", 1000, 50],
    ]


def test_on_a_terminal_the_prompt_ends_the_turn(repo):
    repo.write({"holdsup.toml": QUICK_CHECK})
    turns = [{"say": "All tests pass."}]
    with serving(scripted_model.make_server(scripted_model.Script(turns, repo.root))) as url:
        argv = [HOLDSUP, "wrap", "--tap", "--", sys.executable, "-S", "-c", HOME_MADE]
        with Terminal(argv, repo.root, environment(url)) as terminal:
            terminal.expect(">")
            terminal.send("Go\r")
            terminal.until(lambda: journal(repo))
            terminal.send("\r")
            assert terminal.finish() == 0
    assert [(v["message"], v["false_claim"]) for v in journal(repo)] == [("All tests pass.", True)]


class Awkward(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def respond(self):
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        self.server.seen.append((self.command, self.path, dict(self.headers), body))
        if self.path.endswith("hang-up"):
            self.close_connection = True
            return
        self.send_response(int(self.headers["Wanted"] or 200))
        for name, value in [
            ("Content-Type", "text/event-stream"),
            ("Transfer-Encoding", "chunked"),
            *[("Set-Cookie", "a=1"), ("Set-Cookie", "b=2"), ("Retry-After", "7")],
        ]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(b"9\r\ndata: 1\n\n\r\n")
        self.close_connection = self.path.endswith("cut")
        if not self.close_connection and self.server.may_go_on.wait(PATIENCE):
            self.wfile.write(b"9\r\ndata: 2\n\n\r\n0\r\n\r\n")

    do_POST = do_DELETE = do_GET = respond


def test_streams_statuses_headers_and_unknown_routes_pass_through(repo):
    upstream = ThreadingHTTPServer(("127.0.0.1", 0), Awkward)
    upstream.seen, upstream.may_go_on = [], threading.Event()
    argv = [HOLDSUP, "wrap", "--tap", "--", "sh", "-c", 'echo "$OPENAI_BASE_URL"; cat']
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with (
        serving(upstream) as url,
        subprocess.Popen(argv, cwd=repo.root, env=environment(url), text=True, **pipes) as wrap,
        httpx.Client(timeout=PATIENCE, trust_env=False) as client,
    ):
        base = wrap.stdout.readline().strip()
        headers = {"Authorization": f"Bearer {KEY}", "Accept-Encoding": "br, gzip"}
        with client.stream("POST", f"{base}/responses", headers=headers, content=[b"{", b"}"]) as r:
            pieces = r.iter_raw()
            assert next(pieces) == b"data: 1\n\n"  # before the second has been written
            upstream.may_go_on.set()
            assert b"".join(pieces) == b"data: 2\n\n"
        _, path, sent, body = upstream.seen.pop()
        assert (path, body, sent["Host"]) == ("/v1/responses", b"{}", url.removeprefix("http://"))
        assert (sent["Authorization"], sent["Accept-Encoding"]) == (f"Bearer {KEY}", "gzip")

        limited = client.post(f"{base}/chat/completions", headers={"Wanted": "429"})
        assert (limited.status_code, limited.text) == (429, "data: 1\n\ndata: 2\n\n")
        assert limited.headers.get_list("set-cookie") == ["a=1", "b=2"]
        assert limited.headers["retry-after"] == "7"

        client.cookies.clear()
        assert client.delete(f"{base}/files/a%2Fb?x=1", headers={"Wanted": "404"}).is_client_error
        method, path, sent, _ = upstream.seen.pop()
        assert (method, path) == ("DELETE", "/v1/files/a%2Fb?x=1")
        assert not {"authorization", "cookie"} & set(map(str.lower, sent))

        with pytest.raises(httpx.RemoteProtocolError):
            client.get(f"{base}/cut")
        assert client.get(f"{base}/hang-up").status_code == 502
        upstream.seen.clear()
        assert client.get(httpx.URL(base).copy_with(path="/v1/models")).status_code == 404
        assert not upstream.seen
        wrap.communicate()
    stored = (path for path in Path(os.environ["HOLDSUP_HOME"]).rglob("*") if path.is_file())
    assert not any(KEY.encode() in path.read_bytes() for path in stored)


def test_an_agent_that_goes_round_the_tap_is_read_from_the_screen(repo):
    repo.write({"holdsup.toml": QUICK_CHECK})
    done = repo.holdsup("wrap", "--tap", "--", "echo", "All tests pass.")
    assert "no API call came through" in done.stderr
    assert journal(repo)[0]["status"] == "verified"
