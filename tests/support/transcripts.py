"""Transcripts in each agent's format, from steps: ask, run, edit and say."""

import json
from itertools import count

GREEN = "..\n2 passed in 0.01s\n"
RED = ".F\nFAILED test_calc.py::test_half - assert 4 == 4.5\n1 failed, 1 passed in 0.01s\n"

ASK = ("ask",)


def run(command="pytest -q", code=0, output=GREEN):
    return "run", command, code, output


def edit(path="calc.py"):
    return "edit", path


def say(text="All 2 tests pass."):
    return "say", text


def _time(number):
    return f"2026-03-01T10:{number // 60 % 60:02}:{number % 60:02}.{number // 3600:03}Z"


def claude_code(root, steps):
    numbers = count()

    def row(kind, content):
        number = next(numbers)
        usage = {"input_tokens": 10, "output_tokens": 1}
        message = {"id": f"m{number}", "model": "m1", "content": content, "usage": usage}
        return {"type": kind, "cwd": str(root), "timestamp": _time(number), "message": message}

    def tool(name, given, result="", failed=False):
        yield row("assistant", [{"type": "tool_use", "id": "t", "name": name, "input": given}])
        block = {"type": "tool_result", "tool_use_id": "t", "content": result, "is_error": failed}
        yield row("user", [block])

    for step in steps:
        match step:
            case ("ask",):
                yield row("user", "Go")
            case "say", text:
                yield row("assistant", [{"type": "text", "text": text}])
            case "edit", path:
                yield from tool("Edit", {"file_path": str(root / path)})
            case "run", command, code, output:
                result = f"Exit code {code}\n{output}" if code else output
                yield from tool("Bash", {"command": command}, result, bool(code))
            case "tool", name:
                yield from tool(name, {})


def codex(root, steps, older=False):
    def payloads(step):
        match step:
            case ("ask",):
                yield "event_msg", {"type": "user_message" if older else "task_started"}
            case "say", text:
                content = [{"type": "output_text", "text": text}]
                yield "response_item", {"type": "message", "role": "assistant", "content": content}
            case "edit", path if older:
                patch = f"*** Begin Patch\n*** Update File: {path}\n*** End Patch"
                call = {"type": "custom_tool_call", "name": "apply_patch", "input": patch}
                yield from called(call, 0, "")
            case "run", command, code, output if older:
                arguments = json.dumps({"command": ["bash", "-lc", command]})
                call = {"type": "function_call", "name": "shell", "arguments": arguments}
                yield from called(call, code, output)
            case "edit", path:
                yield item("FileChange", status="completed", changes={str(root / path): {}})
            case "run", command, code, output:
                argv = ["bash", "-lc", command]
                yield item(
                    "CommandExecution", command=argv, exit_code=code, aggregated_output=output
                )

    def item(kind, **fields):
        return "event_msg", {"type": "item_completed", "item": {"type": kind, **fields}}

    def called(call, code, output):
        yield "response_item", call | {"call_id": "c"}
        result = json.dumps({"output": output, "metadata": {"exit_code": code}})
        yield "response_item", {"type": f"{call['type']}_output", "call_id": "c", "output": result}

    yield {"type": "session_meta", "payload": {"cwd": str(root)}}
    yield {"type": "turn_context", "payload": {"model": "m1"}}
    for number, (kind, payload) in enumerate(each for step in steps for each in payloads(step)):
        yield {"timestamp": _time(number), "type": kind, "payload": payload}


def older_codex(root, steps):
    return codex(root, steps, older=True)


def gemini(root, steps):
    yield {"sessionId": "s", "projectHash": "h"}
    for number, step in enumerate(steps):
        row = {"id": f"m{number}", "timestamp": _time(number), "type": "gemini", "model": "m1"}
        call = {"id": f"c{number}", "status": "success"}
        match step:
            case ("ask",):
                yield row | {"type": "user", "content": [{"text": "Go"}]}
            case "say", text:
                yield row | {"content": text}
            case "edit", path:
                call |= {"name": "replace", "args": {"file_path": str(root / path)}}
                yield row | {"content": "", "toolCalls": [call]}
            case "run", command, code, output:
                ending = f"\nExit Code: {code}" if code else ""
                response = {"output": f"Output: {output}{ending}"}
                call |= {"name": "run_shell_command", "args": {"command": command}}
                call["result"] = [{"functionResponse": {"response": response}}]
                yield row | {"content": "", "toolCalls": [call]}


def write(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)
    return path
