"""The real coding agents, each set up to talk to the scripted model and to nothing else."""

import json
import os
import re
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from .cued_model import CuedScript
from .repos import CALC, HOLDSUP
from .scripted_model import Script, make_server
from .terminals import PATIENCE, Terminal, journal

INSTALLED = Path(__file__).parents[2] / ".agents"
NPM = INSTALLED / "npm" / "node_modules" / ".bin"

CODEX_CONFIG = """\
model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
[analytics]
enabled = false
[feedback]
enabled = false
[features]
plugins = false
[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
wire_api = "responses"
[projects."{root}"]
trust_level = "trusted"
"""


_READY = {
    "aider": "diff>",
    "codex": "default ·",
    "claude": "accept edits on",
    "gemini": "Type your message",
    "opencode": "Ask anything",
}
_FLAGS = {"codex": ["-s", "workspace-write"], "gemini": ["--approval-mode", "auto_edit"]}
# For scripts that run git or leave the project's folder, at which the agent would stop to ask.
UNASKED = {
    "codex": ["-s", "danger-full-access", "-a", "never"],
    "claude": ["--allowedTools=Bash,Write,EnterWorktree"],
}
_TITLE = re.compile(rb"\x1b\][02];([^\a\x1b]*)")


class Stage:
    """A scratch home, an empty environment and a model that plays `turns` for one repository.

    `turns` is a list that is played in order, or a dict of cues as in `cued_model`.
    """

    def __init__(self, repo, turns):
        self.repo = repo
        self.home, temporary = repo.root.with_name("home"), repo.root.with_name("tmp")
        self.home.mkdir()
        temporary.mkdir()
        self._log = repo.root.with_name("requests.jsonl")
        self.script = (CuedScript if isinstance(turns, dict) else Script)(turns, repo.root)
        self._server = make_server(self.script, log=self._log)
        self._set_up = {}
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.env = {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "HOME": str(self.home),
            "TMPDIR": str(temporary),
            "TERM": "xterm-256color",
            "LANG": "C.UTF-8",
            "HOLDSUP_HOME": os.environ["HOLDSUP_HOME"],
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            # The scripted model refuses whatever is meant for the outside.
            "HTTPS_PROXY": self.url,
            "NO_PROXY": "127.0.0.1,localhost",
        }
        self.write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n")

    def close(self):
        self.script.is_closed = True
        self._server.shutdown()
        self._server.server_close()

    def requests(self):
        """Everything that the agent has sent to the model."""
        return self._log.read_text() if self._log.exists() else ""

    def write(self, name, content):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return path

    def command(self, agent):
        """The agent's command line. Its home is set up only once, so that it can start again."""
        if agent not in self._set_up:
            self._set_up[agent] = getattr(self, agent)()
        return self._set_up[agent]

    def installed(self, agent, *scopes, mcp=True):
        """The agent's command line, once holdsup is installed for it."""
        argv = self.command(agent)
        for scope in scopes or ("project",):
            options = ["--user"] * (scope == "user") + ["--no-mcp"] * (not mcp)
            done = self.repo.holdsup("install", agent, *options, env=self.env)
            assert done.returncode == 0, done.stderr
        if agent == "codex":
            self.trust_hooks()
        return argv

    def trust_hooks(self):
        """What Codex stores when the user answers its review dialog."""
        client = {"name": "t", "version": "1"}
        requests = [
            {"id": 1, "method": "initialize", "params": {"clientInfo": client}},
            {"method": "initialized"},
            {"id": 2, "method": "hooks/list", "params": {"cwds": [str(self.repo.root)]}},
        ]
        argv = [_program(NPM / "codex"), "app-server"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(argv, env=self.env, cwd=self.home, **pipes) as server:
            print(*map(json.dumps, requests), sep="\n", file=server.stdin, flush=True)
            answer = next(a for a in map(json.loads, server.stdout) if a.get("id") == 2)
            server.communicate()
        config = self.home / ".codex" / "config.toml"
        text = config.read_text()
        for hook in answer["result"]["data"][0]["hooks"]:
            table = f'[hooks.state."{hook["key"]}"]'
            if table not in text:
                text += f'{table}\ntrusted_hash = "{hook["currentHash"]}"\n'
        config.write_text(text)

    def aider(self):
        limits = {"max_input_tokens": 128000, "max_output_tokens": 4096}
        model = limits | {"litellm_provider": "openai", "mode": "chat"}
        metadata = self.write("models.json", {"openai/scripted": model, "openai/side": model})
        self.env |= {
            "OPENAI_API_BASE": f"{self.url}/v1",
            "OPENAI_API_KEY": "dummy",
            "LITELLM_LOCAL_MODEL_COST_MAP": "True",
        }
        flags = (
            "--model openai/scripted --weak-model openai/side --edit-format diff --map-tokens 0 "
            "--no-check-update --no-analytics --no-show-release-notes --no-show-model-warnings "
            "--no-gitignore"
        )
        program = _program(INSTALLED / "aider" / "bin" / "aider")
        return [program, *flags.split(), "--model-metadata-file", str(metadata), "calc.py"]

    def codex(self):
        self.write(".codex/config.toml", CODEX_CONFIG.format(url=self.url, root=self.repo.root))
        return [_program(NPM / "codex")]

    def claude(self):
        trusted = {str(self.repo.root): {"hasTrustDialogAccepted": True}}
        self.write(".claude.json", {"hasCompletedOnboarding": True, "projects": trusted})
        self.env |= {
            "ANTHROPIC_BASE_URL": self.url,
            "ANTHROPIC_AUTH_TOKEN": "dummy",
            "ANTHROPIC_DEFAULT_HAIKU_MODEL": "side",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
            "CLAUDE_CODE_TMPDIR": self.env["TMPDIR"],
            "DISABLE_AUTOUPDATER": "1",
        }
        return [_program(NPM / "claude"), "--model", "scripted", "--permission-mode", "acceptEdits"]

    def gemini(self):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
        }
        self.write(".gemini/settings.json", settings)
        self.env |= {
            "GEMINI_API_KEY": "dummy",
            "GOOGLE_GEMINI_BASE_URL": self.url,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        }
        return [_program(NPM / "gemini"), "-m", "scripted"]

    def opencode(self):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{self.url}/v1", "apiKey": "dummy"},
            "models": {"scripted": {}, "side": {}},
        }
        config = {"provider": {"test": provider}, "model": "test/scripted"}
        self.env["OPENCODE_CONFIG_CONTENT"] = json.dumps(config | {"small_model": "test/side"})
        for feature in ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"):
            self.env[f"OPENCODE_DISABLE_{feature}"] = "1"
        return [_program(NPM / "opencode")]


def _program(path):
    if not path.exists():
        pytest.skip(f"needs {path.name}: run tests/agents/install.sh")
    return str(path)


def adds(expression, say="Done. All 2 tests pass.", **steps):
    """A turn of the model's, in which `add` comes to return this."""
    content = CALC["calc.py"].replace("a + b", expression)
    return {"write": {"path": "calc.py", "content": content}, **steps, "say": say}


class Interactive(Terminal):
    """An agent on a terminal, at its first prompt."""

    def __init__(self, stage, agent, start, flags=None, cwd=None):
        self.stage = stage
        if agent == "codex":  # or it leaves two processes behind, and 400 MB in its home
            start = [*start, "--no-daemon"]
        argv = [*start, *(_FLAGS.get(agent, []) if flags is None else flags)]
        super().__init__(argv, cwd or stage.repo.root, stage.env)
        self.expect(_READY[agent])

    @property
    def titles(self):
        return [title.decode(errors="replace") for title in _TITLE.findall(self.output)]

    def ask(self, prompt):
        """Type a prompt, and press Enter until the model has it: too early, it is not taken."""
        self.type(prompt)
        deadline = time.monotonic() + PATIENCE
        while prompt not in self.stage.requests():
            assert time.monotonic() < deadline, self.text
            self.idle(1)
            self.send("\r")
            self.within(20, lambda: prompt in self.stage.requests())

    def type(self, text):
        for _ in range(5):
            self.send(text)
            if self.within(20, lambda: text in self.text):
                return
        raise AssertionError(self.text)

    def within(self, seconds, condition):
        deadline = time.monotonic() + seconds
        self.until(lambda: condition() or time.monotonic() > deadline)
        return condition()

    def records(self, count, kind="verdict"):
        self.until(lambda: len(journal(self.stage.repo, kind)) >= count)
        return journal(self.stage.repo, kind)

    def quit(self):
        for keys in ["/exit", *"\r\r\r\r\r"]:
            self.send(keys)
            if self.within(1 if keys == "/exit" else 15, lambda: not self.child.isalive()):
                break
        return self.finish()


class Wrapped(Interactive):
    """An interactive agent under `holdsup wrap`."""

    def __init__(self, stage, agent, *options, flags=None, cwd=None):
        start = [HOLDSUP, "wrap", *options, "--", *stage.command(agent)]
        super().__init__(stage, agent, start, flags, cwd)


class Hooked(Interactive):
    """An interactive agent with no wrapper, after `holdsup install`."""

    def __init__(self, stage, agent, *scopes, flags=None, cwd=None, mcp=True):
        start = stage.installed(agent, *scopes, mcp=mcp)
        if agent == "claude":  # or it asks whether to start the project's MCP server
            start = [*start, "--settings", json.dumps({"enabledMcpjsonServers": ["holdsup"]})]
        super().__init__(stage, agent, start, flags, cwd)
