"""The keys of a real `watch`, beside a real agent."""

import os
import re

import pytest

from support.agents import NPM, Hooked, Wrapped, adds
from support.repos import HOLDSUP
from support.terminals import Terminal, journal

pytestmark = pytest.mark.agents
WAYS = pytest.mark.parametrize("way", ["wrap", "hooks"])
AGENTS = pytest.mark.parametrize("agent", ["claude", "codex"])


def started(scene, agent, way, *options):
    return Wrapped(scene, agent, *options) if way == "wrap" else Hooked(scene, agent)


def until_both(agent, watch, condition):
    agent.until(lambda: watch.read(0.01) and condition())


@WAYS
@AGENTS
def test_a_failure_that_is_sent_reaches_the_model(repo, stage, agent, way):
    # A failure that comes with a question is not sent back by itself.
    cues = {"Tidy the adder": adds("a - b", "I changed it, and test_add fails. Shall I go on?")}
    scene = stage(cues=cues)
    scene.env["PATH"] += f"{os.pathsep}{NPM}"  # where `watch` finds the program that wakes Codex
    with (
        Terminal([HOLDSUP, "watch"], repo.root, scene.env, (160, 50)) as watch,
        started(scene, agent, way) as terminal,
    ):
        terminal.ask("Tidy the adder")
        until_both(terminal, watch, lambda: "assert 17 == 23" in watch.text)
        assert "#1 Tidy the adder" in watch.text
        terminal.idle(3)
        assert "assert 17 == 23" not in scene.requests()
        watch.send("S")
        # On a busy machine, `watch` stops waiting before the agent has picked it up.
        until_both(terminal, watch, lambda: re.search("Sent the failure to|Queued: ", watch.text))
        until_both(terminal, watch, lambda: "assert 17 == 23" in scene.requests())


@WAYS
@AGENTS
def test_cancelling_lets_an_agent_that_waits_go_on(repo, stage, agent, way):
    repo.write({"holdsup.toml": '[checks.slow]\ncommand = "sleep 500"\nkind = "tests"\n'})
    repo.commit()
    scene = stage(cues={"Tidy the adder": adds("b + a"), "And now": {"say": "Yes."}})
    with (
        Terminal([HOLDSUP, "watch"], repo.root, scene.env, (160, 50)) as watch,
        started(scene, agent, way, "--feedback") as terminal,
    ):
        terminal.ask("Tidy the adder")
        until_both(terminal, watch, lambda: "$ sleep 500" in watch.text)
        watch.send("x")
        until_both(terminal, watch, lambda: journal(repo))
        terminal.ask("And now")
    assert journal(repo)[0]["status"] == "review"
    assert "holdsup ran" not in scene.requests()
