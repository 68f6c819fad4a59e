"""A script whose replies are chosen by what the agent was told, and not by their order.

Feedback, wake-ups and sub-agents send requests at times that a test cannot foresee. So each turn
has a cue: some words of a prompt, of a sub-agent's task, of feedback or of a wake-up. A request
takes the next step of the cue that stands last in its conversation, or gets `NOTHING_TO_ADD` once
those steps are played. For Claude Code and Codex only.

    {"Tidy the adder": [{"delegate": "Rewrite add"}, {"say": "A sub-agent is on it."}],
     "Rewrite add": [{"wait": gate}, {"run": "sed -i s/+/-/ calc.py"}, {"say": "Rewritten."}],
     WAKE_UP: {"say": "All tests pass."}}

Besides `write`, `run`, `call` and `say`, a step can be:

    meanwhile  a function, which is called before the next reply
    wait       a path: the next reply is held back until it exists
    enter      a name: Claude Code's EnterWorktree
    delegate   a task for a sub-agent in the background
    start      a command that is left running
    fail       an HTTP status, in place of this reply and of its retries

A relative path to `write` is in the folder that the agent last told the model of.
"""

import json
import re
import time
from collections import deque
from pathlib import Path

from .scripted_model import SIDE_MODEL, Reply, Script

STEPS = ("meanwhile", "wait", "enter", "write", "run", "call", "delegate", "start", "fail", "say")
NOTHING_TO_ADD = "I have nothing to add."
WAKE_UP = "<task-notification>"  # how Claude Code tells its model that background work has ended
FOLDER = re.compile(r"Primary working directory: (/\S+)|<cwd>(.+?)</cwd>")


class CuedScript(Script):
    def __init__(self, cues, root):
        super().__init__([], root)
        self.cues = {}
        self.heard = []  # each text that an agent has told its model, once
        self.holding = set()  # the paths that a reply now waits for
        self.unforeseen = 0  # requests for which no step was left
        self.is_closed = False
        self.add(cues)

    def add(self, cues):
        """Turns for new cues, or further turns for known ones."""
        with self.lock:
            for cue, turns in cues.items():
                steps = self.cues.setdefault(cue, deque())
                for turn in [turns] if isinstance(turns, dict) else turns:
                    assert turn.keys() <= set(STEPS), turn
                    steps.extend((kind, turn[kind]) for kind in STEPS if kind in turn)

    def reply(self, model, tools, request):
        if SIDE_MODEL in model or "format" in request.get("text", {}):  # as for Codex's titles
            return Reply("scripted side reply")
        texts = list(told(request))
        conversation = "\n".join(texts)
        with self.lock:
            self.heard += [text for text in texts if text not in self.heard]
            cues = [cue for cue in self.cues if cue in conversation]
            steps = self.cues[max(cues, key=conversation.rfind)] if cues else deque()
            if not steps:
                self.unforeseen += 1
                return Reply(NOTHING_TO_ADD)
            if steps[0][0] == "meanwhile":
                steps.popleft()[1]()
            gate = steps.popleft()[1] if steps[0][0] == "wait" else None
            kind, value = steps[0] if steps[0][0] == "fail" else steps.popleft()
        if gate:
            self._hold(Path(gate))
        if kind == "write":
            folder = "".join(FOLDER.findall(conversation)[-1])
            value = value | {"path": str(Path(folder, value["path"]))}
        return self._play(kind, value, tools, request)

    def _hold(self, gate):
        self.holding.add(gate)
        while not (gate.exists() or self.is_closed):
            time.sleep(0.05)
        self.holding.discard(gate)

    def _play(self, kind, value, tools, request):
        is_codex = "input" in request
        match kind:
            case "say":
                return Reply(value)
            case "fail":
                return Reply(status=value)
            case "write":
                return self._write(value, tools)
            case "run":
                return self._run(value, tools)
            case "call":
                return self._call(value, request)
            case "enter":
                return Reply(tool="EnterWorktree", args={"name": value})
            case "delegate" if "exec" in tools:
                task = {"message": value, "task_name": f"work_{len(self.cues)}"}
                return Reply(tool="collaboration.spawn_agent", args=task | {"fork_turns": "none"})
            case "delegate" if is_codex:
                return Reply(tool="multi_agent_v1.spawn_agent", args={"message": value})
            case "delegate":
                task = {"description": "Background work", "prompt": value}
                return Reply(tool="Agent", args=task | {"run_in_background": True})
            case "start" if is_codex:
                return _codex_command(value, 250, tools)
        return Reply(tool="Bash", args={"command": value, "run_in_background": True})

    def _run(self, command, tools):
        if "Bash" in tools:
            return super()._run(command, tools)
        return _codex_command(command, 30_000, tools)  # its own 10 s are few on a busy machine


def _codex_command(command, milliseconds, tools):
    """Codex leaves a command running once it has waited that long for it."""
    arguments = {"cmd": command, "yield_time_ms": milliseconds}
    if "exec" not in tools:
        return Reply(tool="exec_command", args=arguments)
    code = f"text(await tools.exec_command({json.dumps(arguments)}))"
    return Reply(tool="exec", args={"input": f'// @exec: {{"yield_time_ms": 60000}}\n{code}'})


def told(request):
    """The texts in a request that are neither the model's own nor a tool's output."""
    system = request.get("system", [])
    for message in [{"role": "system", "content": system}, *_messages(request)]:
        if message.get("role") in (None, "assistant") and message.get("type") != "agent_message":
            continue
        content = message.get("content", [])
        if isinstance(content, str):
            yield content
        else:
            # Codex hands a sub-agent its task as the model gave it, which it takes for encrypted.
            keys = ("text", "encrypted_content")
            yield from (block[key] for block in content for key in keys if key in block)


def _messages(request):
    return request.get("messages") or request["input"]
