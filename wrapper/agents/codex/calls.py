"""Codex's tool calls, each paired with its result.

A command may be on record twice: as a call with its output, and as an event. Which events a rollout
has depends on the version, and on the tool. Whichever tells of the end first counts.
"""

import json
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from urllib.parse import unquote

from ....core.actions import IN_SUB_AGENT, Action, Edited, OutOfSight, Ran
from ....core.commands import line_of
from ....core.records import Json
from ....core.tables import as_table, json_table
from ...pending import Task
from ...transcripts.patches import edits_in_diff, edits_in_patch, edits_of_move
from ...transcripts.plugins import actions_of_plugin, unseen_check
from ...transcripts.reader import OUTPUT_KEPT, text_of
from ...transcripts.running import Running
from .results import Result, exit_code_in, result_in

_SHELL_TOOLS = ("shell", "shell_command", "exec_command", "container.exec", "local_shell")
_PLUGINS = ("mcp_", "codex_app", "js_repl")
_SUB_AGENT_TOOL = re.compile(r"(?:spawn|wait|resume|close)_agent|followup_task|send_input")
_SHELL_PATCH = re.compile(r"\s*(?:cd (\S+) && )?apply_?patch\b.{0,40}?\*\*\* Begin Patch", re.S)
_SCRIPT_HEADER = re.compile(
    r"Script (?:running with cell ID (\S+)|(\w+)).*\n?(?:Wall time.*\n)?(?:Output:\n)?"
)
_IN_SCRIPT = OutOfSight("a script ran commands that cannot be read from it")
_MOST_REMEMBERED = 500


@dataclass
class _Script:
    source: str
    printed: list[str] = field(default_factory=list[str])
    told: list[str] = field(default_factory=list[str])  # the commands that events have told of


class Calls:
    def __init__(self) -> None:
        self.folder: str | None = None
        self.has_all_events = False  # also for the commands of scripts
        self._waiting: dict[str, tuple[str, Json]] = {}  # a tool and its arguments, by call
        self._running: dict[str, Running] = {}  # by session
        self._sessions: dict[str, str] = {}  # of the running commands, by the call that began each
        self._scripts: dict[str, _Script] = {}  # by call, and by cell once they have yielded
        self._script_patches: list[list[Edited]] = []  # they wait for their place among commands
        self._ended = deque[str](maxlen=_MOST_REMEMBERED)  # calls

    def called(self, call: Json) -> None:
        name = call.get("name", "local_shell")
        if name == "exec" and "input" in call:
            self._scripts[call["call_id"]] = _Script(str(call["input"]))
            return
        if namespace := call.get("namespace"):
            name = f"{namespace}__{name}"
        given = json_table(call.get("arguments") or "{}") or as_table(call, "action")
        self._waiting[call["call_id"]] = (name, given or {"input": call.get("input")})

    def answered(self, answer: Json) -> list[Action]:
        call, output = answer["call_id"], answer["output"]
        if script := self._scripts.pop(call, None):
            return self._script_went_on(script, output)
        if call not in self._waiting:
            return []
        name, given = self._waiting.pop(call)
        if name == "wait":
            script = self._scripts.pop(f"cell {given.get('cell_id')}", None)
            return self._script_went_on(script, output) if script else [OutOfSight()]
        text = text_of(output)
        result = Result(exit_code=0) if text.startswith("Success.") else result_in(text)
        if result and result.session:
            self._sessions[call] = result.session
        else:
            self._ended.append(call)
        return self._actions_of(name, given, result)

    def has_outlived_its_turn(self, event: Json) -> bool:
        running = self._running.get(self._session_of(event))
        return running is not None and running.is_reported

    def command_ended(self, event: Json) -> list[Action]:
        call = _call_of(event)
        if call in self._ended or event.get("source") == "unified_exec_interaction":
            return []
        command = line_of(event["command"])
        running = self._running.pop(self._session_of(event), None)
        is_known = self._waiting.pop(call, None) or self._sessions.pop(call, None)
        actions: list[Action] = []
        if self._scripts and not is_known:
            self.has_all_events = True
            actions += self._take_script_patches()
            for script in self._scripts.values():
                script.told.append(command)
        output = (event.get("aggregated_output") or "")[-OUTPUT_KEPT:]
        code = exit_code_in(event.get("exit_code"), event.get("formatted_output") or output)
        was_left_behind = running and running.is_reported and code is None
        if event.get("status") != "declined" and not was_left_behind:
            actions.append(Ran(command, code, output, self._folder(event.get("cwd"))))
        return actions

    def patch_ended(self, event: Json) -> list[Edited]:
        call = _call_of(event)
        if call in self._ended:
            return []
        succeeded = event.get("success") or event.get("status") == "completed"
        edits = list(_changes_in(as_table(event, "changes"))) if succeeded else []
        if self._waiting.pop(call, None) or self.has_all_events or not self._scripts:
            return edits
        self._script_patches.append(edits)
        return []

    def end_turn(self) -> list[Action]:
        actions: list[Action] = []
        for script in self._scripts.values():
            actions += self._script_ended(script, is_complete=False)
        for running in self._running.values():
            actions += running.unfinished()
        self._scripts.clear()
        self._waiting.clear()
        return actions

    def still_running(self) -> list[Task]:
        return [Task(session, running.command) for session, running in self._running.items()]

    def _actions_of(self, name: str, given: Json, result: Result | None) -> list[Action]:
        if name == "write_stdin":
            running = self._running.pop(str(given.get("session_id")), None) if result else None
            return self._went_on(running, result) if running and result else []
        if name == "apply_patch":
            applied = result and result.exit_code == 0
            return list(edits_in_patch(given.get("input") or "")) if applied else []
        if name in _SHELL_TOOLS:
            return self._command_began(given, result) if result else []
        if _SUB_AGENT_TOOL.search(name):
            return [IN_SUB_AGENT]
        return actions_of_plugin(name, given) if name.startswith(_PLUGINS) else []

    def _command_began(self, given: Json, result: Result) -> list[Action]:
        command = _command_in(given)
        folder = self._folder(given.get("workdir") or given.get("working_directory"))
        patch = _SHELL_PATCH.match(command)
        if not patch:
            return self._went_on(Running(command, folder), result)
        if result.exit_code or "verification failed" in result.output:
            return []
        base = PurePosixPath(folder or "", patch[1] or "")
        return [edit._replace(path=str(base / edit.path)) for edit in edits_in_patch(command)]

    def _went_on(self, running: Running, result: Result) -> list[Action]:
        running.printed(result.output)
        if result.session:
            self._running[result.session] = running
            return []
        for call, session in list(self._sessions.items()):
            if session not in self._running:
                self._ended.append(call)
                del self._sessions[call]
        return [running.ended(result.exit_code)]

    def _script_went_on(self, script: _Script, output: str | list[Json]) -> list[Action]:
        parts = (
            [output] if isinstance(output, str) else [text_of([p]) for p in output if "text" in p]
        )
        header = _SCRIPT_HEADER.match(parts[0]) if parts else None
        if header is None:  # it was aborted, or refused
            return self._script_ended(script, is_complete=False)
        first = parts[0][header.end() :]
        script.printed += [first, *parts[1:]] if first else parts[1:]
        if header[1]:
            self._scripts[f"cell {header[1]}"] = script
            return []
        return self._script_ended(script, is_complete=header[2] == "completed")

    def _script_ended(self, script: _Script, is_complete: bool) -> list[Action]:
        from .scripts import calls_in  # it loads a parser, which most rollouts do without

        actions: list[Action] = []
        for name, given, result in calls_in(script.source, script.printed, is_complete):
            if name == "apply_patch" or _SHELL_PATCH.match(_command_in(given or {})):
                actions += self._patch_in_script(name, given, result)
            elif name in _SHELL_TOOLS and self.has_all_events:
                self._keep_if_running(script, given, result)
            elif name in (*_SHELL_TOOLS, "write_stdin") and (given is None or result is None):
                actions += [] if self.has_all_events else [_IN_SCRIPT]
            elif given is None and not _SUB_AGENT_TOOL.search(name):
                actions += unseen_check(name) if name.startswith(_PLUGINS) else []
            elif name != "write_stdin" or not self.has_all_events:
                actions += self._actions_of(name, given or {}, result)
        return [*actions, *self._take_script_patches()]

    def _patch_in_script(
        self, name: str, given: Json | None, result: Result | None
    ) -> list[Action]:
        if self._script_patches:
            return list(self._script_patches.pop(0))
        if self.has_all_events or given is None or result is None:
            return []
        # A patch that fails ends the script.
        return self._actions_of(name, given, result._replace(exit_code=result.exit_code or 0))

    def _keep_if_running(self, script: _Script, given: Json | None, result: Result | None) -> None:
        """A command that no event has told of is still running."""
        if given is None or result is None or result.exit_code is not None:
            return
        command = _command_in(given)
        if command not in script.told:
            self._command_began(given, result._replace(session=json.dumps(command)))

    def _take_script_patches(self) -> list[Edited]:
        edits = [edit for patch in self._script_patches for edit in patch]
        self._script_patches.clear()
        return edits

    def _session_of(self, event: Json) -> str:
        """A script need not print the session's id. Then the command stands for it."""
        session = self._sessions.get(_call_of(event)) or str(event.get("process_id"))
        return session if session in self._running else json.dumps(line_of(event["command"]))

    def _folder(self, given: str | None) -> str | None:
        if given and given.startswith("file://"):
            return unquote(given.removeprefix("file://"))
        if given and self.folder and ":" not in given:  # with a colon, it is a whole Windows path
            return str(PurePosixPath(self.folder, given))
        return given or self.folder


def _call_of(event: Json) -> str:
    return event.get("call_id") or event.get("id") or ""


def _command_in(given: Json) -> str:
    command: str | list[str] = given.get("cmd") or given.get("command") or ""
    return command if isinstance(command, str) else line_of(command)


def _changes_in(changes: Json) -> Iterator[Edited]:
    for path, change in changes.items():
        match change:
            case {"type": "add"}:
                yield Edited(path, "", change.get("content"))
            case {"type": "delete"}:
                yield Edited(path, change.get("content"), "")
            case {"move_path": str(target)}:
                yield from edits_of_move(path, target)
            case _:
                yield from edits_in_diff(path, change.get("unified_diff") or "")
