"""What `install` wrote into users' settings, and the calls that agents make by it."""

import json
import re

from support.repos import HOLDSUP, Repo

from .outputs import CLAIM, PROJECT, keys
from .pinned import run

AGENTS = ("codex", "claude-code", "gemini", "opencode", "cursor", "copilot")
_PROGRAM = "@HOLDSUP@"


def installed(folder, target):
    """The files that `install` writes into a project, without this machine's path."""
    repo = Repo(folder, PROJECT)
    done = run(folder, "install", target)
    assert done.code == 0, done.err
    names = repo.git("ls-files", "--others").splitlines() or [".git/hooks/pre-commit"]
    return {name: (folder / name).read_text().replace(HOLDSUP, _PROGRAM) for name in names}


def lay_out(repo, files):
    repo.write({name: text.replace(_PROGRAM, HOLDSUP) for name, text in files.items()})


def hook_arguments(files):
    """The words after our program in an agent's hook command."""
    [words] = set(re.findall(rf'{_PROGRAM}[", ]+(hook)[", ]+([\w-]+)', "".join(files.values())))
    return list(words)


def _calls(agent, folder):
    """A prompt, and then the calls that end a turn with `CLAIM`."""
    session = {"session_id": "one", "cwd": str(folder)}
    prompt = session | {"hook_event_name": "UserPromptSubmit", "prompt": "Go"}
    stop = session | {"hook_event_name": "Stop"}
    match agent:
        case "gemini":
            after = {"hook_event_name": "AfterAgent", "prompt_response": CLAIM}
            return [prompt | {"hook_event_name": "BeforeAgent"}, session | after]
        case "opencode":
            return [prompt, stop | {"rows": [{"type": "text", "text": CLAIM}]}]
        case "copilot":
            events = folder.with_name("events.jsonl")
            said = {"type": "assistant.message", "data": {"content": CLAIM}}
            events.write_text(json.dumps(said) + "\n")
            return [prompt, stop | {"transcript_path": str(events)}]
        case "cursor":
            session = {"conversation_id": "one", "workspace_roots": [str(folder)]}
            return [
                session | {"hook_event_name": "beforeSubmitPrompt", "prompt": "Go"},
                session | {"hook_event_name": "afterShellExecution", "command": "ls"},
                session | {"hook_event_name": "afterAgentResponse", "text": CLAIM},
                session | {"hook_event_name": "stop", "status": "completed"},
            ]
        case _:
            return [prompt, stop | {"last_assistant_message": CLAIM}]


def answer_to_a_false_claim(folder, agent, files):
    repo = Repo(folder, PROJECT)
    prompt, *later = _calls(agent, folder)
    command = hook_arguments(files)
    codes = [run(folder, *command, stdin=json.dumps(prompt)).code]
    repo.replace("calc.py", "a + b", "a - b")
    for call in later:
        done = run(folder, *command, stdin=json.dumps(call))
        codes.append(done.code)
    verdict = run(folder, "show", "--json").json()
    return {
        "exit_code": max(codes),
        "keys": keys(done.json()),
        "decision": done.json().get("decision"),
        "verdict": {key: verdict[key] for key in ("status", "false_claim", "agent", "origin")},
    }
