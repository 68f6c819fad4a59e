"""Stand-ins for GitHub: its comments API on loopback, and a runner for a composite action."""

import json
import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import TCPServer
from urllib.parse import parse_qs, urlsplit

import yaml

ROOT = Path(__file__).parents[2]
TOKEN = "stand-in-token-1234"
BOT = {"login": "github-actions[bot]", "type": "Bot"}
_FORBIDDEN = {"message": "Resource not accessible by integration"}


class GitHub(TCPServer):
    """Pull request 7 of owner/name."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.comments, self.requests = [], []
        self.user = BOT  # whose token it is
        self.read_only = False
        self.faults = []  # (method, status, headers, message), each answered once

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def add(self, body, user):
        self.comments.append({"id": len(self.comments) + 1, "body": body, "user": user})
        return self.comments[-1]

    def answer(self, method, url, body):
        self.requests.append(method)
        if self.faults and self.faults[0][0] == method:
            _, status, headers, message = self.faults.pop(0)
            return status, {"message": message}, headers
        if method != "GET" and self.read_only:
            return 403, _FORBIDDEN, {"x-ratelimit-remaining": "999"}
        if method != "GET" and len(body["body"]) > 65536:
            return 422, {"message": "Validation Failed"}, {}
        match method, url.path.removeprefix("/repos/owner/name/issues").split("/")[1:]:
            case "GET", ["user"]:
                return (403, _FORBIDDEN, {}) if self.user is BOT else (200, self.user, {})
            case "GET", ["7", "comments"]:
                return self._page(url)
            case "POST", ["7", "comments"]:
                return 201, self.add(body["body"], self.user), {}
            case "PATCH", ["comments", number]:
                self.comments[int(number) - 1] |= body
                return 200, self.comments[int(number) - 1], {}
        return 404, {"message": "Not Found"}, {}

    def _page(self, url):
        query = {name: int(values[0]) for name, values in parse_qs(url.query).items()}
        size, page = min(query.get("per_page", 30), 100), query.get("page", 1)
        link = f'<{self.url}{url.path}?per_page={size}&page={page + 1}>; rel="next"'
        headers = {"Link": link} if self.comments[size * page :] else {}
        return 200, self.comments[size * (page - 1) : size * page], headers


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        status, data, headers = 401, {"message": "Bad credentials"}, {}
        if self.headers["Authorization"] == f"Bearer {TOKEN}":
            status, data, headers = self.server.answer(self.command, urlsplit(self.path), body)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(data).encode())

    do_POST = do_PATCH = do_GET

    def log_message(self, *_):
        pass


class Job:
    """Runs action.yml's own steps. With `installed`, this environment stands for the action's."""

    def __init__(self, workspace, temp, github, event, installed=True):
        temp.mkdir()
        if installed:
            (temp / "holdsup-action").symlink_to(sys.prefix)
        (temp / "event.json").write_text(json.dumps(event))
        self.workspace, self.temp = workspace, temp
        self.env = os.environ | {
            "GITHUB_ACTION_PATH": str(ROOT),
            "GITHUB_API_URL": github.url,
            "GITHUB_EVENT_PATH": str(temp / "event.json"),
            "GITHUB_OUTPUT": str(temp / "output"),
            "GITHUB_REPOSITORY": "owner/name",
            "GITHUB_STEP_SUMMARY": str(temp / "summary"),
            "GITHUB_WORKSPACE": str(workspace),
            "RUNNER_TEMP": str(temp),
        }

    def run(self, inputs):
        action = yaml.safe_load((ROOT / "action.yml").read_text())
        assert inputs.keys() <= action["inputs"].keys()
        defaults = {name: each.get("default", "") for name, each in action["inputs"].items()}
        self._inputs = defaults | {"token": TOKEN} | inputs
        self.failed, self.log = False, ""
        (self.temp / "output").write_text("")
        for step in action["runs"]["steps"]:
            if self.failed and "!cancelled()" not in step.get("if", ""):
                continue
            done = subprocess.run(
                ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", self._fill(step["run"])],
                cwd=self.workspace / self._fill(step.get("working-directory", ".")),
                env=self.env | {name: self._fill(value) for name, value in step["env"].items()},
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
            self.failed |= done.returncode != 0
            self.log += done.stdout
        self.outputs = {name: self._fill(each["value"]) for name, each in action["outputs"].items()}
        self.summary = (self.temp / "summary").read_text()
        return self

    @property
    def commands(self):
        """The lines of the log that the runner would obey."""
        heeded = re.sub(r"(?ms)^::stop-commands::(\w+)$.*?^::\1::$", "", self.log)
        return [line.strip() for line in heeded.splitlines() if line.strip().startswith("::")]

    def _fill(self, text):
        written = re.findall(
            r"(?ms)^([\w-]+)<<(\w+)\n(.*?)\n\2$", (self.temp / "output").read_text()
        )
        values = {f"steps.judge.outputs.{name}": value for name, _, value in written}
        values |= {f"inputs.{name}": value for name, value in self._inputs.items()}
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: values.get(found[1], ""), text)
