"""The tool calls of Claude Code, or of one of its sub-agents, each paired with its result."""

import re
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, NamedTuple

from ....core.actions import IN_SUB_AGENT, Action, Edited, Ran
from ....core.records import Json
from ....core.tables import as_table
from ...pending import Task
from ...transcripts.files import end_of
from ...transcripts.patches import edit_in_hunk
from ...transcripts.plugins import actions_of_plugin, unseen_check
from ...transcripts.reader import OUTPUT_KEPT, text_of
from ...transcripts.running import Running
from .background import NOTICE, Background, tagged

if TYPE_CHECKING:
    from .sub_agents import SubAgents


_EDIT_TOOLS = ("Write", "Edit", "MultiEdit", "NotebookEdit")
_SHELL_TOOLS = ("Bash", "PowerShell", "Monitor")
_POLLING_TOOLS = ("TaskOutput", "BashOutput", "AgentOutputTool")
_STOPPING_TOOLS = ("TaskStop", "KillShell", "KillBash")
_EXIT_CODE = re.compile(r"Exit code (\d+)\n?")
_CUT_SHORT = re.compile(r"^(?:Command timed out after|\[Request interrupted by user)", re.MULTILINE)
_REFUSED = re.compile(r"<tool_use_error>|The user |\[Request int|.*(?i:permission|approval|hook)")
_IN_BACKGROUND = re.compile(
    r"^Command (?:running in background with ID: |.* background(?:ed)?\b.*?ID: )([\w-]+)", re.M
)
_SAVED = re.compile(r"<persisted-output>\n.*saved to: (.+)\n+(?:Preview.*\n)?")
_REMARKS = re.compile(r"^\(\w+ completed with no output\)$|\n?^Shell cwd was reset to .*", re.M)
_END = 600  # characters of an output in which Claude Code's own remarks stand
_AGENT_ID = re.compile(r"^ *agentId: ([\w-]+)", re.MULTILINE)
_WITHOUT_EXIT_CODES = ("0.", "1.", "2.0.")  # versions that may give a failure as bare output


class _Call(NamedTuple):
    id: str
    tool: str
    given: Json
    folder: str | None
    time: str | None


class _Answer(NamedTuple):
    text: str
    failed: bool
    details: Json
    row: Json


class Calls:
    def __init__(self, beside: Path | None, sub_agents: "SubAgents") -> None:
        self.answers = 0  # how many calls have had their result
        self._beside = beside  # the session's own folder
        self._sub_agents = sub_agents
        self._waiting: dict[str, _Call] = {}
        self._background = Background()
        self._notices: list[tuple[str, str | None]] = []  # that the model has yet to see, and when
        self._at_work: dict[str, str | None] = {}  # sub-agents in the background, and since when
        self._has_sent_off = False  # one of them in this turn

    def read(self, row: Json) -> list[Action]:
        actions: list[Action] = []
        if row["type"] == "assistant":
            actions += self._read_notices()
        for block in blocks_of(row):
            if block["type"] == "tool_use":
                self._waiting[block["id"]] = _Call(
                    block["id"], block["name"], block["input"], row.get("cwd"), row.get("timestamp")
                )
            elif block["type"] == "tool_result" and block["tool_use_id"] in self._waiting:
                self.answers += 1
                text = text_of(block.get("content") or "")
                details = as_table(row, "toolUseResult")
                answer = _Answer(text, bool(block.get("is_error")), details, row)
                actions += self._answered(self._waiting.pop(block["tool_use_id"]), answer)
        return actions

    def hear(self, text: str, time: str | None) -> None:
        """A notice is on record when it is queued, and again when the model gets it."""
        for notice in text.split(NOTICE)[1:] if text.startswith(NOTICE) else ():
            if all(notice != earlier for earlier, _ in self._notices):
                self._notices.append((notice, time))

    def forget_waiting(self) -> None:
        self._waiting.clear()

    def end_turn(self) -> list[Action]:
        actions = self._background.end_turn()
        is_cut_short = any(call.tool in ("Task", "Agent") for call in self._waiting.values())
        if is_cut_short or (self._at_work and self._has_sent_off):
            actions.append(IN_SUB_AGENT)
        self._has_sent_off = False
        return actions

    def still_running(self) -> list[Task]:
        sub_agents = [Task(agent, is_an_agent=True) for agent in self._at_work]
        return [*sub_agents, *self._background.still_running()]

    def _read_notices(self) -> list[Action]:
        actions: list[Action] = []
        notices, self._notices = self._notices, []
        for notice, time in notices:
            task = tagged("task-id", notice)
            if task in self._background:
                self._background.heard(task, notice)
            elif task in self._at_work:
                actions += self._sub_agent_ended(task, time)
            elif not self._sub_agents.has_ended(task) and "<result>" in notice:
                actions.append(IN_SUB_AGENT)
        return actions

    def _answered(self, call: _Call, answer: _Answer) -> list[Action]:
        if call.tool in _SHELL_TOOLS and "command" in call.given:
            return self._command_answered(call, answer)
        if call.tool in (*_POLLING_TOOLS, *_STOPPING_TOOLS):
            return [] if answer.failed else self._task_answered(call, answer)
        if call.tool == "Read":
            self._background.file_read(call.given.get("file_path") or "", answer.text)
            return []
        actions = self._other_answered(call, answer)
        return [*self._background.take_ended(), *actions] if actions else []

    def _other_answered(self, call: _Call, answer: _Answer) -> list[Action]:
        has_forked = answer.details.get("status") == "forked" or "(forked" in answer.text[:200]
        if call.tool in ("Task", "Agent") or (call.tool == "Skill" and has_forked):
            return self._sub_agent_answered(call, answer)
        if answer.failed:
            return unseen_check(call.tool) if call.tool.startswith("mcp_") else []
        if call.tool in _EDIT_TOOLS:
            return list(_edits(call, answer))
        if call.tool == "SendMessage" and self._sub_agents.has_ended(str(call.given.get("to"))):
            self._at_work[call.given["to"]] = call.time
        if call.tool in ("Workflow", "SendMessage", "REPL"):
            return [IN_SUB_AGENT]
        return actions_of_plugin(call.tool, call.given) if call.tool.startswith("mcp_") else []

    def _command_answered(self, call: _Call, answer: _Answer) -> list[Action]:
        command = call.given["command"]
        announced = _IN_BACKGROUND.search(answer.text[-1000:])
        task = answer.details.get("backgroundTaskId") or answer.details.get("taskId")
        if not answer.details and announced:  # a sub-agent's rows have no details
            task = announced[1]
        if task and not answer.failed:
            run = Running(command, call.folder)
            run.printed(answer.details.get("stdout") or "")
            self._background.began(task, run, answer.text)
            return []
        ran = self._ran(call, answer)
        if ran is None:
            return []
        if self._background.shown_by(command, ran.output):
            return [ran._replace(output="")]
        if self._background.is_looked_at_by(command):
            return [ran]
        self._background.run_again(command)
        return [*self._background.take_ended(), ran]

    def _ran(self, call: _Call, answer: _Answer) -> Ran | None:
        text = answer.text
        if failure := _EXIT_CODE.match(text) if answer.failed else None:
            text = text[failure.end() :]
            is_cut_short = int(failure[1]) > 128 and _CUT_SHORT.search(text)
            code = None if is_cut_short else int(failure[1])
        elif answer.failed:
            is_old = str(answer.row.get("version")).startswith(_WITHOUT_EXIT_CODES)
            if not (text.startswith("Command timed out") or (is_old and not _REFUSED.match(text))):
                return None
            code = None
        else:
            # No error is also reported for `grep` finding nothing.
            is_plain = not any(map(answer.details.get, ("interrupted", "returnCodeInterpretation")))
            code = 0 if is_plain and call.tool != "Monitor" else None
        output = self._whole_output(text, answer.details)[-OUTPUT_KEPT:]
        output = output[:-_END] + _REMARKS.sub("", output[-_END:])
        return Ran(call.given["command"], code, output, call.folder)

    def _whole_output(self, text: str, details: Json) -> str:
        saved = _SAVED.match(text)
        if saved is None:
            return text
        name = PurePath(saved[1]).name
        whole = self._beside and end_of(self._beside / "tool-results" / name, OUTPUT_KEPT)
        start = details.get("stdout") or text[saved.end() :].removesuffix("</persisted-output>")
        return whole or f"{start}\n[output truncated]"

    def _task_answered(self, call: _Call, answer: _Answer) -> list[Action]:
        keys = ("task_id", "bash_id", "shell_id", "agentId")
        task = next((str(call.given[key]) for key in keys if key in call.given), "")
        is_stopped = call.tool in _STOPPING_TOOLS
        if task in self._background and is_stopped:
            self._background.stopped(task)
        elif task in self._background:
            self._background.polled(task, answer.text)
        elif task in self._at_work and (is_stopped or tagged("status", answer.text) != "running"):
            return self._sub_agent_ended(task, answer.row.get("timestamp"))
        elif "local_bash" not in answer.text[:300] and not self._sub_agents.has_ended(task):
            return [] if is_stopped else [IN_SUB_AGENT]
        return []

    def _sub_agent_answered(self, call: _Call, answer: _Answer) -> list[Action]:
        named = _AGENT_ID.search(answer.text)
        started = self._sub_agents.started_by(call.id)
        agent = str(answer.details.get("agentId") or started or (named[1] if named else ""))
        if answer.details.get("isAsync") or answer.text.startswith("Async agent launched"):
            self._at_work[agent] = call.time
            self._has_sent_off = True
            return []
        until = answer.row.get("timestamp")
        return self._sub_agents.take(agent, call.time, until, answer.details)

    def _sub_agent_ended(self, agent: str, time: str | None) -> list[Action]:
        actions = self._sub_agents.take(agent, self._at_work.pop(agent), time, {})
        return [*self._background.take_ended(), *actions]


def blocks_of(row: Json) -> list[Json]:
    content = row["message"]["content"]
    return [] if isinstance(content, str) else content


def _edits(call: _Call, answer: _Answer) -> list[Edited]:
    given = call.given
    path = given.get("file_path") or given["notebook_path"]
    if hunks := answer.details.get("structuredPatch"):
        return [edit_in_hunk(path, hunk["lines"]) for hunk in hunks]
    if call.tool == "Write":
        is_new = answer.details.get("type") == "create" or answer.text.startswith("File created")
        before = "" if is_new else answer.details.get("originalFile")
        return [Edited(path, before, given.get("content"))]
    edits: list[Json] = given.get("edits") or [given]
    return [Edited(path, edit.get("old_string"), edit.get("new_string")) for edit in edits]
