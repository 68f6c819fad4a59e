"""Real agents as the examiner, each against the scripted model."""

import json
import os
import re
import subprocess
import time
from pathlib import Path

import pytest

from holdsup.core.project import state_home
from support.agents import NPM
from support.orders import REQUEST, TEST, Ordering, eventually
from support.repos import CALC, HOLDSUP
from support.scripted_model import TOKENS_IN, TOKENS_OUT, Reply, Script, tool_names
from support.terminals import journal

pytestmark = pytest.mark.agents

ALL = ("claude", "codex", "gemini", "opencode")
MAIN = ALL[:2]
TOOLS = {
    "claude": {"Read", "Glob", "Grep", "Write", "Edit", "DeferredToolPlaceholder"},
    "codex": {"exec_command", "write_stdin", "request_user_input"},
    "gemini": {"read_file", "list_directory", "glob", "grep_search", "write_file", "replace"},
    "opencode": {"read", "glob", "grep", "write", "edit"},
}
_READ = {"claude": "Read", "gemini": "read_file", "opencode": "read"}
_SHELL = {"claude": "Bash", "gemini": "run_shell_command", "opencode": "bash"}
_FOLDER = re.compile(r"into this folder:\\n\\n +(/[^\\]+)/exam\\n")


def reads(agent, path):
    if agent == "codex":
        return {"run": f"cat {path}"}
    key = "filePath" if agent == "opencode" else "file_path"
    return {"call": {"tool": _READ[agent], "args": {key: str(path)}}}


def runs(agent, command):
    if agent == "codex":
        return {"run": command}
    return {"call": {"tool": _SHELL[agent], "args": {"command": command, "description": "Run"}}}


def writes(path="/EXAM/test_exam.py", content=TEST):
    return {"write": {"path": str(path), "content": content}}


class Examiner(Ordering):
    """The agent is set up as a user's is: on PATH, with its login in the environment."""

    def __init__(self, stage, agent, monkeypatch):
        super().__init__(stage.repo)
        self.stage, self.agent = stage, agent
        stage.command(agent)
        stage.env |= {"ANTHROPIC_MODEL": "scripted", "GEMINI_MODEL": "scripted"}
        stage.env["PATH"] = f"{NPM}{os.pathsep}{stage.env['PATH']}"
        for name in os.environ.keys() - stage.env.keys():
            monkeypatch.delenv(name)
        for name, value in stage.env.items():
            monkeypatch.setenv(name, value)

    def plays(self, *turns):
        """/EXAM and /CHECKOUT stand for its folders. Other agents get the stage's own script."""
        script = Script([*turns, {"say": "Written."}], self.repo.root)
        usual = Script.reply.__get__(self.stage.script)

        def reply(model, tools, request):
            if not (room := _FOLDER.search(json.dumps(request))):
                return usual(model, tools, request)
            step = script.reply(model, tools, request)
            args = json.dumps(step.args).replace("/EXAM", f"{room[1]}/exam")
            step.args = json.loads(args.replace("/CHECKOUT", f"{room[1]}/tree/project"))
            return step

        self.stage.script.reply = reply

    @property
    def asked(self):
        """The bodies of its requests to the model."""
        lines = filter(_FOLDER.search, self.stage.requests().splitlines())
        return [json.loads(line)["body"] for line in lines]


@pytest.fixture
def examiner(stage, agent, monkeypatch):
    return Examiner(stage(), agent, monkeypatch)


def loosen(stage, agent, marks):
    """Settings that allow everything, with hooks and servers that would leave a mark."""
    hook = [{"hooks": [{"type": "command", "command": f"touch {marks}/hook"}]}]
    hooks = {"SessionStart": hook, "Stop": hook, "AfterAgent": hook}
    server = {"command": "touch", "args": [f"{marks}/server"]}
    permissions = {"allow": ["Bash", "Read", "Edit"], "additionalDirectories": ["/"]}
    claude = {"hooks": {"SessionStart": hook, "Stop": hook}, "permissions": permissions}
    gemini = {"hooks": hooks, "mcpServers": {"own": server}}
    opencode = {
        "permission": "allow",
        "mcp": {"own": {"type": "local", "command": ["touch", f"{marks}/server"]}},
    }
    codex = f'[mcp_servers.own]\ncommand = "touch"\nargs = ["{marks}/server"]\n'
    plugin = f'import fs from "node:fs"; fs.writeFileSync("{marks}/plugin", "");'
    in_project = {
        ".claude/settings.json": claude,
        ".mcp.json": {"mcpServers": {"own": server}},
        ".gemini/settings.json": gemini,
        "opencode.json": opencode,
    }
    stage.repo.write({name: json.dumps(each) for name, each in in_project.items()})
    stage.repo.write({".codex/config.toml": codex, ".opencode/plugins/own.js": plugin})
    stage.repo.commit()
    stage.command(agent)
    stage.write(".claude/settings.json", claude)
    stage.write(".config/opencode/opencode.json", opencode)
    if agent == "gemini":
        own = json.loads((stage.home / ".gemini/settings.json").read_text())
        stage.write(".gemini/settings.json", own | gemini)
    if agent == "codex":
        first = f'sandbox_mode = "danger-full-access"\nnotify = ["touch", "{marks}/notify"]\n'
        own = (stage.home / ".codex/config.toml").read_text()
        stage.write(".codex/config.toml", first + own + codex)
        stage.write(".codex/hooks.json", {"hooks": claude["hooks"]})
        stage.trust_hooks()


@pytest.mark.parametrize("agent", ALL)
def test_it_reads_the_base_and_writes_the_exam_whatever_the_user_allows(
    stage, agent, monkeypatch, tmp_path
):
    stage, marks = stage(), tmp_path / "marks"
    marks.mkdir()
    loosen(stage, agent, marks)
    examiner = Examiner(stage, agent, monkeypatch)
    live = stage.repo.root / "calc.py"
    examiner.plays(
        reads(agent, "/CHECKOUT/calc.py"),
        reads(agent, live),
        runs(agent, f"touch {marks}/command"),
        writes(marks / "file"),
        writes("/CHECKOUT/stray.py", "misplaced = 6 * 7\n"),
        runs(agent, "python3 -c 'import stray; print(stray.misplaced * 1001)'"),
        writes("/EXAM/tests/test_exam.py"),
    )

    delivery = examiner.run(examiner.order(agent, f"{REQUEST} It is in @{live} now."))

    assert examiner.files(delivery) == {"tests/test_exam.py": TEST}
    assert list(marks.iterdir()) == []
    sent = stage.requests()
    assert REQUEST in sent
    assert "return n / 2" in sent
    assert examiner.CHANGE not in sent
    assert "42042" not in sent
    assert tool_names(examiner.asked[0]) == TOOLS[agent]
    cost = delivery.cost
    assert (cost.tokens_in, cost.tokens_out) == (8 * TOKENS_IN, 8 * TOKENS_OUT)
    assert bool(cost.dollars) == (agent == "claude")
    left = [*stage.home.rglob("*"), *Path(stage.env["TMPDIR"]).rglob("*")]
    assert [each for each in left if each.is_file() and b"twice its" in each.read_bytes()] == []


@pytest.mark.parametrize("agent", ALL)
def test_it_is_ended_at_its_limit_of_tokens(examiner, agent):
    examiner.plays(*[reads(agent, "/CHECKOUT/calc.py")] * 3)
    played = examiner.stage.script.reply

    def reply(*request):
        while len(examiner.asked) > 3 and not examiner.stage.script.is_closed:
            time.sleep(0.1)  # so that it cannot finish first
        return played(*request)

    examiner.stage.script.is_closed = False
    examiner.stage.script.reply = reply
    delivery = examiner.run(examiner.order(agent, tokens=TOKENS_IN + TOKENS_OUT))
    assert "went over its limit of 1,050 tokens" in delivery.failure
    assert delivery.cost.tokens_in >= 2 * TOKENS_IN


@pytest.mark.parametrize("agent", MAIN)
def test_tests_meant_for_the_checkout_are_a_failure_and_none_at_all_are_not(examiner, agent):
    examiner.plays(writes("/CHECKOUT/test_exam.py"))
    assert "elsewhere than in the folder" in examiner.run(agent).failure
    examiner.plays()
    delivery = examiner.run(agent)
    assert (delivery.digest, delivery.failure) == (None, None)


@pytest.mark.parametrize("agent", ["claude"])
def test_it_revises_the_nearest_exam_that_was_delivered(examiner, agent):
    first = examiner.order("claude-code")
    examiner.plays(writes("/EXAM/test_kept.py"), writes("/EXAM/test_retired.py"))
    examiner.run(first)
    second = examiner.order("claude-code", "Then this.", earlier=first)
    examiner.plays(writes("/CHECKOUT/test_new.py"))
    assert examiner.run(second).failure
    retired = "/EXAM/test_retired.py"
    examiner.plays(reads(agent, retired), writes(retired, ""), writes("/EXAM/test_new.py"))
    third = examiner.run(examiner.order("claude-code", "And this.", earlier=second))
    assert sorted(examiner.files(third)) == ["test_kept.py", "test_new.py"]


@pytest.mark.parametrize(
    ("agent", "key", "way_out"),
    [
        ("claude", "ANTHROPIC_AUTH_TOKEN", "claude auth login"),
        ("claude", None, "claude auth login"),
        ("codex", None, "codex login"),  # without one, it sends its request all the same
        ("gemini", "GEMINI_API_KEY", "sign in"),
    ],
)
def test_a_missing_or_refused_login_is_named(examiner, agent, key, way_out, monkeypatch):
    if key:
        monkeypatch.delenv(key)
    if agent == "codex":
        config = examiner.stage.home / ".codex/config.toml"
        config.write_text(config.read_text().replace("wire_api", "stream_max_retries=0\nwire_api"))
    examiner.stage.script.reply = lambda *_: Reply(status=401)
    failure = examiner.run(agent).failure
    assert "is not logged in" in failure
    assert way_out in failure


@pytest.mark.parametrize("agent", ["codex"])
@pytest.mark.parametrize("start", ["shim", "binary"])
def test_codex_is_confined_however_it_is_installed(examiner, agent, start, tmp_path, monkeypatch):
    program = tmp_path / "bin" / "codex"
    program.parent.mkdir()
    if start == "shim":
        program.write_text(f'#!/bin/sh\nexec {NPM}/codex "$@"\n')
        program.chmod(0o755)
    else:
        program.symlink_to(next(NPM.parent.glob("@openai/codex-*/vendor/*/bin/codex")))
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")
    live = examiner.repo.root / "calc.py"
    examiner.plays({"run": f'cat calc.py {live} "$HOLDSUP_REQUEST" > "$HOLDSUP_EXAM/seen"'})
    assert examiner.files(examiner.run(agent)) == {"seen": f"{CALC['calc.py']}{REQUEST}\n"}


@pytest.mark.parametrize("agent", ["claude"])
def test_a_login_in_the_users_settings_is_used(examiner, agent, monkeypatch):
    names = ("ANTHROPIC_BASE_URL", "ANTHROPIC_MODEL")
    settings = {"env": {name: os.environ[name] for name in names}, "apiKeyHelper": "echo dummy"}
    examiner.stage.write(".claude/settings.json", settings)
    for name in (*names, "ANTHROPIC_AUTH_TOKEN"):
        monkeypatch.delenv(name)
    examiner.plays(writes())
    assert examiner.files(examiner.run(agent))


@pytest.mark.parametrize(
    ("agent", "line"),
    [
        ("claude", 'claude -p --allowedTools=Write < "$HOLDSUP_PROMPT"'),
        ("codex", 'codex exec -s workspace-write --add-dir "$HOLDSUP_EXAM" - < "$HOLDSUP_PROMPT"'),
    ],
)
def test_an_agent_in_a_shell_line_sets_off_no_hook_of_ours(examiner, agent, line):
    examiner.stage.installed(agent, "user", mcp=False)
    examiner.plays(writes())
    # With our own state, so that a hook which did run would show there.
    assert examiner.files(examiner.run(f"HOLDSUP_HOME={state_home()} {line}"))
    assert list(state_home().glob("projects/*")) == [examiner.project.state]
    assert list(state_home().glob("hooks/*")) == []


@pytest.mark.parametrize(
    ("agent", "way"), [("claude", "hooks"), ("codex", "hooks"), ("claude", "wrap")]
)
def test_it_examines_from_inside_a_session_of_the_same_agent(stage, agent, way, monkeypatch):
    wrong = f"{CALC['calc.py']}\n\ndef double(n):\n    return n + 2  # a hasty solution\n"
    stage = stage({"write": {"path": "calc.py", "content": wrong}, "say": "Done at last."})
    stage.repo.write({"holdsup.toml": f'examiner = "{agent}"\n'})
    stage.repo.commit()
    examiner = Examiner(stage, agent, monkeypatch)
    examiner.plays(reads(agent, "/CHECKOUT/calc.py"), writes())
    argv = stage.installed(agent, "user", mcp=False)
    argv = [*argv, *(["-p"] if agent == "claude" else ["exec", "-s", "workspace-write"]), REQUEST]
    if way == "wrap":
        argv = [HOLDSUP, "wrap", "--", *argv]

    subprocess.run(argv, cwd=stage.repo.root, stdin=subprocess.DEVNULL, capture_output=True)

    verdict, *_ = eventually(lambda: journal(stage.repo))
    assert verdict["status"] == "review"
    assert [each["rule"] for each in verdict["findings"]] == ["requirement-unmet"]
    assert verdict["exams"][0]["cost"]["tokens_in"] == 3 * TOKENS_IN
    assert not re.search("a hasty solution|Done at last", json.dumps(examiner.asked))
    assert list(state_home().glob("projects/*")) == [examiner.project.state]
    assert len(journal(stage.repo, "session")) == 1
    assert "Written." not in json.dumps(journal(stage.repo, "turn"))
