"""What every agent's module must do, and that nothing else knows of any one agent."""

import json
import re
import shlex
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from holdsup import cli, wrapper
from holdsup.core.errors import HoldsupError
from holdsup.wrapper import agents
from holdsup.wrapper.agents.agent import Agent, AgentRun
from holdsup.wrapper.agents.launch import Window
from holdsup.wrapper.channel import Channel
from holdsup.wrapper.command import Command
from holdsup.wrapper.events import PromptSent, Stopped
from holdsup.wrapper.install.entries import Hooks
from holdsup.wrapper.install.setup import Target

ALL = agents.load_all()
FOLDER = Path(agents.__file__).parent


def setup_of(agent, scope="project", root=Path("project")):
    return agent.setup(Target(scope, root, ["holdsup"]))


def each(condition=lambda agent: True):
    chosen = list(filter(condition, ALL))
    return pytest.mark.parametrize("agent", chosen, ids=[agent.name for agent in chosen])


def test_every_module_that_defines_an_agent_is_listed_once():
    files = [path for path in FOLDER.rglob("*.py") if "\nAGENT = " in path.read_text()]
    modules = [path.relative_to(FOLDER).parts[0].removesuffix(".py") for path in files]
    assert sorted(modules) == sorted(name.replace("-", "_") for name in agents.NAMES)
    assert tuple(agent.name for agent in ALL) == agents.NAMES
    programs = [program for listed in agents.REGISTRY for program in listed.programs]
    assert len(programs) == len(set(programs))


@each()
def test_it_adds_nothing_to_the_protocol(agent):
    """A misspelt method would leave the default in force."""
    own = {name for name in vars(type(agent)) if not name.startswith("_")}
    assert own <= {*vars(Agent), *Agent.__annotations__}
    assert agent.title


@each()
def test_it_can_be_wrapped_or_installed(agent, tmp_path):
    assert agent.has_hooks is (setup_of(agent) is not None)
    assert agent.has_hooks or agent.name in agents.WRAPPED


@each(lambda agent: agent.name in agents.WRAPPED)
def test_it_is_recognised_and_launched_with_the_users_arguments(agent, tmp_path, monkeypatch):
    program = tmp_path / agents.WRAPPED[agent.name]
    program.write_text('#!/bin/sh\n: "$@"\n')
    program.chmod(0o755)
    monkeypatch.chdir(tmp_path)
    found, command = agents.recognise([str(program), "--model", "m1"], None)
    assert (found, agent.folder(command)) == (agent, tmp_path)

    with closing(Channel()) as channel:
        launch = agent.launch(command, channel, Window(interactive=True))
    assert (launch.argv[0], launch.argv[-2:]) == (str(program), ["--model", "m1"])
    assert launch.follower or not launch.takes_feedback


@each(lambda agent: agent.headless)
def test_its_example_for_attempt_has_a_task(agent):
    found, command = agents.recognise(shlex.split(agent.headless.example), None)
    assert found is agent
    assert command.arguments[agent.headless.task_position(command)] == "TASK"


@each()
def test_its_sandbox_is_the_same_whoever_started_it(agent, tmp_path):
    started_by_us = AgentRun(tmp_path, Command((agent.name,), ()))
    assert agent.sandbox(started_by_us) == agent.sandbox(AgentRun(tmp_path))


@each(lambda agent: agent.has_hooks)
@pytest.mark.parametrize("for_user", [False, True])
def test_what_it_installs_stays_in_scope_and_comes_out_again(agent, for_user, tmp_path, home):
    root = tmp_path / "project"
    setup = setup_of(agent, "user" if for_user else "project", root)
    for entry in (setup.hooks, setup.server):
        assert entry.path.is_relative_to(home if for_user else root)
        text = entry.added_to("")
        assert entry.added_to(text) == text
        assert entry.removed_from(text) == ""
    assert re.search(rf'holdsup[", ]+hook[", ]+{agent.name}"', setup.hooks.added_to(""))


@each(lambda agent: agent.has_hooks and isinstance(setup_of(agent).hooks, Hooks))
def test_it_understands_each_hook_that_it_installs(agent, tmp_path):
    payload = {"session_id": "one", "cwd": str(tmp_path)}
    names = setup_of(agent).hooks.handlers
    events = []
    for name in names:
        more = {"agent_id": "a"} if name.startswith("Subagent") else {"file_path": "a.doorbell"}
        events.append(agent.event_in(payload | more | {"hook_event_name": name}))
    assert None not in events
    turn = [event for event in events if isinstance(event, PromptSent | Stopped)]
    assert [(type(event), event.folder) for event in turn] == [
        (PromptSent, tmp_path),
        (Stopped, tmp_path),
    ]
    assert agent.conversation_in(payload) == "one"


@each(lambda agent: agent.has_hooks)
def test_it_passes_over_other_hooks_and_refuses_what_is_none(agent):
    assert agent.event_in({"hook_event_name": "SomethingNew"}) is None
    with pytest.raises(HoldsupError, match="hook_event_name"):
        agent.event_in({})


@each(lambda agent: agent.has_hooks)
def test_its_answer_carries_feedback_and_else_lets_it_go(agent):
    assert agent.answer(None, None) == {}
    assert "Mend it." in agent.answer("Mend it.", None).values()
    assert set(agent.answer(None, "verified.")) <= {"systemMessage"}


@each(lambda agent: agent.reader)
def test_its_reader_survives_torn_and_foreign_rows(agent):
    rows = [b"{", b"\xff\xfe", b"[]", b"7", b"null", json.dumps({"type": "user"}).encode()]
    assert not any(map(agent.reader.recognises, rows))
    assert not any(turn.has_worked for turn in agent.reader().turns(rows))


@each(lambda agent: agent.is_audited)
def test_it_finds_no_transcript_where_it_never_ran(agent, tmp_path):
    assert agent.reader
    assert list(agent.transcripts_of(tmp_path)) == []


@each()
def test_loading_it_loads_no_other_agent_and_nothing_heavy(agent):
    code = f"import sys, {agents.__name__} as a; a.load({agent.name!r}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    modules = {f"{agents.__name__}.{name.replace('-', '_')}" for name in agents.NAMES}
    assert len(modules.intersection(loaded)) == 1
    assert not {"pydantic", "rich", "duckdb", "httpx", "tomlkit"}.intersection(loaded)


def test_the_engines_name_no_agent():
    own = {FOLDER / "__init__.py"}  # the registry
    for name in agents.NAMES:
        module = FOLDER / name.replace("-", "_")
        own |= {module.with_suffix(".py"), *module.glob("*.py")}
    files = {file for part in (wrapper, cli) for file in Path(part.__file__).parent.rglob("*.py")}
    # A terminal has a cursor too.
    programs = "|".join(agents.WRAPPED.values())
    names = re.compile(rf"(?i:{programs})|\bCursor\b|[\"'.]cursor\b")
    named = [
        f"{file.name}: {line.strip()}"
        for file in sorted(files - own)
        for line in file.read_text().splitlines()
        if names.search(line)
    ]
    assert len(files - own) > 50 and named == []
