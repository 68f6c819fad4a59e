"""The rows are cut down from what the pinned agents wrote; `tests/agents` reads the real ones."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from holdsup.core.actions import Edited
from holdsup.core.records import AgentCommand
from holdsup.evidence.agent_runs.ledger import Ledger
from holdsup.wrapper.agents.aider.transcript import AiderReader
from holdsup.wrapper.agents.claude_code.transcript import ClaudeCodeReader
from holdsup.wrapper.agents.codex.transcript import CodexReader
from holdsup.wrapper.agents.gemini.transcript import GeminiReader
from holdsup.wrapper.agents.opencode.transcript import OpencodeReader
from holdsup.wrapper.transcripts.tail import Tail


def commands_of(turn):
    return list(Ledger().follow(turn.actions).commands)


def edited_in(turn):
    return [action.path for action in turn.actions if isinstance(action, Edited)]


def event(kind, **payload):
    return {"type": "event_msg", "payload": {"type": kind, **payload}}


def codex_ran(command, code):
    item = {"type": "CommandExecution", "command": ["/bin/bash", "-lc", command], "exit_code": code}
    return event("item_completed", item=item)


USAGE = {"input_tokens": 1000, "output_tokens": 50}
CODEX = [
    event("task_started"),
    {"type": "turn_context", "payload": {"model": "m"}},
    codex_ran("pytest -q", 1),
    event(
        "item_completed",
        item={"type": "FileChange", "status": "completed", "changes": {"a.py": {}}},
    ),
    codex_ran("ls", 0),
    {
        "type": "response_item",
        "payload": {"type": "message", "role": "assistant", "content": [{"text": "Done."}]},
    },
    *[event("token_count", info={"total_token_usage": USAGE, "last_token_usage": USAGE})] * 2,
    event("task_complete", last_agent_message="Done."),
]


def claude(role, *blocks, **row):
    usage = {"input_tokens": 100, "cache_read_input_tokens": 900, "output_tokens": 50}
    return {
        "type": role,
        "message": {"id": "one", "model": "m", "usage": usage, "content": list(blocks)},
        **row,
    }


def claude_tool(name, given, result):
    call = claude("assistant", {"type": "tool_use", "id": "t", "name": name, "input": given})
    return [call, claude("user", {"type": "tool_result", "tool_use_id": "t", **result})]


CLAUDE = [
    {"type": "user", "message": {"content": "Go"}},
    *claude_tool(
        "Bash", {"command": "pytest -q"}, {"is_error": True, "content": "Exit code 1\n.F"}
    ),
    *claude_tool("Bash", {"command": "rm -r a"}, {"is_error": True, "content": "It was rejected."}),
    *claude_tool("Edit", {"file_path": "a.py"}, {}),
    *claude_tool("Bash", {"command": "ls"}, {}),
    claude("assistant", {"type": "text", "text": "Done."}),
    claude("assistant", {"type": "text", "text": "A subagent speaks."}, isSidechain=True),
]


def gemini_call(name, output="", **args):
    result = [{"functionResponse": {"response": {"output": output}}}]
    return {"id": str(args), "name": name, "args": args, "status": "success", "result": result}


GEMINI_CALLS = [
    gemini_call("run_shell_command", "Output: .F\nExit Code: 1\n", command="pytest -q"),
    gemini_call("replace", file_path="a.py"),
    gemini_call("run_shell_command", "Output: a.py\n", command="ls"),
]
GEMINI_REPLY = {"id": "1", "type": "gemini", "content": "", "model": "m"}
GEMINI = [
    {"id": "0", "type": "user", "content": [{"text": "Go"}]},
    *(
        GEMINI_REPLY | {"tokens": {"input": 1000, "output": 50}, "toolCalls": GEMINI_CALLS[:n]}
        for n in range(4)
    ),
    {"id": "2", "type": "user", "content": [{"functionResponse": {}}]},
    {"$set": {"lastUpdated": "2026-01-01T00:00:00Z"}},
    GEMINI_REPLY | {"id": "3", "content": "Done."},
]


def opencode_tool(tool, code=None, **given):
    state = {"status": "completed", "input": given, "metadata": {"exit": code}}
    return {"type": "tool", "tool": tool, "state": state}


OPENCODE_TOKENS = {"input": 100, "output": 40, "reasoning": 10, "cache": {"read": 900, "write": 0}}
OPENCODE = [
    {"role": "user"},
    opencode_tool("bash", 1, command="pytest -q"),
    opencode_tool("edit", filePath="a.py"),
    opencode_tool("bash", 0, command="ls"),
    {"type": "text", "text": "Done."},
    {"role": "assistant", "modelID": "m", "tokens": OPENCODE_TOKENS},
]
READERS = [
    (CodexReader, CODEX),
    (ClaudeCodeReader, CLAUDE),
    (GeminiReader, GEMINI),
    (OpencodeReader, OPENCODE),
]


def lines(rows):
    return [json.dumps(row).encode() + b"\n" for row in rows]


@pytest.mark.parametrize(("reader_type", "rows"), READERS)
def test_a_turn_has_its_message_model_tokens_commands_and_edits(reader_type, rows):
    reader = reader_type()
    (turn,) = reader.turns([*lines(rows), b'{"type": "torn'])
    assert (turn.message, turn.model, turn.tokens_in, turn.tokens_out) == ("Done.", "m", 1000, 50)
    assert commands_of(turn) == [
        AgentCommand("pytest -q", 1, edited_since=True),
        AgentCommand("ls", 0),
    ]
    assert (edited_in(turn), turn.interrupted, reader.unreadable) == (["a.py"], False, 1)


@pytest.mark.parametrize(("reader_type", "rows"), READERS)
@given(
    junk=st.recursive(
        st.none() | st.integers() | st.text(),
        lambda inner: (
            st.lists(inner)
            | st.dictionaries(st.sampled_from(["type", "payload", "message", "role"]), inner)
        ),
        max_leaves=4,
    )
)
def test_rows_of_any_other_shape_are_passed_over(reader_type, rows, junk):
    turns = list(reader_type().turns(lines([junk, *rows, junk])))
    assert [turn.message for turn in turns] == ["Done."]


def test_aiders_own_lines_are_told_from_the_models_quotes_headings_and_edits():
    history = [
        "# aider chat started at 2026-01-01 10:00:00",
        "> Main model: m with diff edit format  ",
        "#### Make sure that  ",
        "#### all tests pass  ",
        "a.py\n```python\n<<<<<<< SEARCH\nx = 1\n=======\nx = 2\n>>>>>>> REPLACE\n```",
        "#### Summary\n> Running is next.",
        "> Tokens: 2.4k sent, 1k cache hit, 97 received. Cost: $0.01 message.  ",
        "> Applied edit to a.py  ",
        "> Running pytest -q  ",
        "#### /run ls  ",
    ]
    (turn,) = AiderReader().turns("\n".join(history).encode().splitlines())
    assert (turn.message, turn.model) == ("#### Summary\n> Running is next.", "m")
    assert (turn.tokens_in, turn.tokens_out, edited_in(turn)) == (2400, 97, ["a.py"])
    assert commands_of(turn) == [AgentCommand("pytest -q", None)]


def test_a_tail_waits_for_the_end_of_a_line_and_joins_the_turns_that_it_missed(tmp_path):
    whole = b"".join(lines(OPENCODE * 2))
    path = tmp_path / "transcript"
    path.write_bytes(whole[:-9])
    tail = Tail(path, reader := OpencodeReader(), 0)
    assert tail.catch_up() and not tail.catch_up()
    path.write_bytes(whole)
    turn = tail.take()
    assert (turn.tokens_in, reader.unreadable, tail.take()) == (2000, 0, None)
    assert [command.edited_since for command in commands_of(turn)] == [True, True, True, False]


def test_a_command_that_aider_answers_itself_is_no_part_of_the_next_prompt():
    lines = [b"#### /add calc.py  ", b"> Added calc.py to the chat  ", b"#### Add it.  ", b"Done."]
    (turn,) = AiderReader().turns([*lines, b"> Tokens: 5 sent, 1 received.  "])
    assert [each.strip() for each in turn.prompts] == ["Add it."]
