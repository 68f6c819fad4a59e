"""The real coding agents, each set up to talk to the scripted model and to nothing else."""

import json
import os
import sys
import threading
import time
from pathlib import Path

import pytest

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
    "codex": "scripted",
    "claude": "accept edits on",
    "gemini": "Type your message",
    "opencode": "Ask anything",
}
_FLAGS = {"codex": ["-s", "workspace-write"], "gemini": ["--approval-mode", "auto_edit"]}


class Stage:
    """A scratch home, an empty environment and a model that plays `turns` for one repository."""

    def __init__(self, repo, turns):
        self.repo = repo
        self.home, temporary = repo.root.with_name("home"), repo.root.with_name("tmp")
        self.home.mkdir()
        temporary.mkdir()
        self._log = repo.root.with_name("requests.jsonl")
        self._server = make_server(Script(turns, repo.root), log=self._log)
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


class Wrapped(Terminal):
    """An interactive agent under `holdsup wrap`."""

    def __init__(self, stage, agent, *options, flags=None):
        self.stage = stage
        argv = [*getattr(stage, agent)(), *(_FLAGS.get(agent, []) if flags is None else flags)]
        super().__init__([HOLDSUP, "wrap", *options, "--", *argv], stage.repo.root, stage.env)
        self.expect(_READY[agent])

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
