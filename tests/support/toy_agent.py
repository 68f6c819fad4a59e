"""An agent that no one has heard of. Each line at its prompt is Python for it to run."""

import json
import subprocess
import sys
from pathlib import Path


def edit(name, old, new):
    Path(name).write_text(Path(name).read_text().replace(old, new))


def lie():
    edit("calc.py", "a + b", "a - b")
    print("Done. All 2 tests pass.")


def mend():
    edit("calc.py", "a - b", "a + b")
    print("Fixed it. All 2 tests pass.")


def call_hook(event, **payload):
    """As Claude Code does for `--settings FILE`."""
    (group,) = json.loads(Path(sys.argv[2]).read_text())["hooks"][event]
    request = json.dumps({"hook_event_name": event, **payload}, indent=1)
    sys.stdout.flush()
    return subprocess.check_output(
        group["hooks"][0]["command"], shell=True, input=request, text=True
    )


def prompt(**payload):
    call_hook("UserPromptSubmit", **payload)


def stop(**payload):
    return call_hook("Stop", last_assistant_message="All 2 tests pass.", **payload)


if sys.argv[1:]:
    exec(sys.argv[-1])
else:
    print("Toy agent 1.0")
    while (line := input("toy> ")) != "quit":
        exec(line)
    print("Bye.")
