"""The commands that Claude Code runs in the background.

The exit code comes in a notice, and the model then often reads the output from a file. So a command
that has ended is held until the agent does something else.
"""

import html
import re
from dataclasses import dataclass
from pathlib import Path

from ....core.actions import Action
from ....core.shell import simple_commands
from ...pending import Task
from ...transcripts.files import end_of
from ...transcripts.reader import OUTPUT_KEPT
from ...transcripts.running import Running

NOTICE = "<task-notification>"

_OUTPUT_FILE = re.compile(r"/tasks/([\w-]+)\.output\b")
_WRITTEN_TO = re.compile(r"Output is being written to: (.+?\.output)\b")
_EXIT_CODE = re.compile(r"exit code (\d+)\)?$")
_LAST_LINE = re.compile(r"\n*\[exited with code (\d+)\]\s*\Z")
_LINE_NUMBER = re.compile(r"^ *\d+[→\t]", re.MULTILINE)
ENDINGS = ("completed", "failed", "killed", "stopped")


@dataclass
class _Task:
    run: Running
    file: Path | None
    has_ended: bool = False
    exit_code: int | None = None


class Background:
    def __init__(self) -> None:
        self._tasks: dict[str, _Task] = {}

    def __contains__(self, task: str) -> bool:
        return task in self._tasks

    def began(self, task: str, run: Running, answer: str) -> None:
        file = _WRITTEN_TO.search(answer)
        is_its_own = file and file[1].endswith(f"/tasks/{task}.output")
        self._tasks[task] = _Task(run, Path(file[1]) if file and is_its_own else None)

    def heard(self, task: str, notice: str) -> None:
        if event := tagged("event", notice):  # a line that a monitor has printed
            self._tasks[task].run.printed(f"{html.unescape(event)}\n")
        code = _EXIT_CODE.search(tagged("summary", notice))
        self._reached(task, tagged("status", notice), code[1] if code else "")

    def polled(self, task: str, answer: str) -> None:
        if "<output>" in answer:
            self._shown(task, tagged("output", answer).strip("\n"))
        else:  # older versions give only what is new
            self._tasks[task].run.printed(tagged("stdout", answer) + tagged("stderr", answer))
        head = re.split(r"<output>|<stdout>", answer, maxsplit=1)[0]
        self._reached(task, tagged("status", head), tagged("exit_code", head))

    def stopped(self, task: str) -> None:
        self._reached(task, "killed", "")

    def file_read(self, path: str, answer: str) -> None:
        if (task := self._named_in(path)) and _LINE_NUMBER.match(answer):
            self._shown(task, _LINE_NUMBER.sub("", answer.partition("<system-reminder>")[0]))

    def is_looked_at_by(self, command: str) -> bool:
        return self._named_in(command) is not None

    def shown_by(self, command: str, output: str) -> bool:
        """Takes the output of a `cat` or `tail` of a task's file. Returns whether it was one."""
        task = self._named_in(command)
        steps = [step.words for step in simple_commands(command) if step.words]
        shows = any(w[0] in ("cat", "tail") and self._named_in(" ".join(w)) for w in steps)
        if task and shows:
            self._shown(task, output)
        return bool(task and shows)

    def run_again(self, command: str) -> None:
        """The run in the background has no say after this one, unless its end is heard of."""
        for task in self._tasks.values():
            task.run.is_reported |= task.run.command == command

    def take_ended(self) -> list[Action]:
        ended = [name for name, task in self._tasks.items() if task.has_ended]
        actions: list[Action] = []
        for name in ended:
            file = self._tasks[name].file
            if file and (output := end_of(file, OUTPUT_KEPT)):
                self._shown(name, output)
            task = self._tasks.pop(name)
            ran = task.run.ended(task.exit_code)
            actions.append(ran._replace(is_whole=bool(ran.output) and ran.exit_code is not None))
        return actions

    def end_turn(self) -> list[Action]:
        ended = self.take_ended()
        return [*ended, *(ran for task in self._tasks.values() for ran in task.run.unfinished())]

    def still_running(self) -> list[Task]:
        running = {name: task for name, task in self._tasks.items() if not task.has_ended}
        return [Task(name, task.run.command) for name, task in running.items()]

    def _reached(self, task: str, status: str, code: str) -> None:
        if status in ENDINGS:
            self._tasks[task].has_ended = True
        if status in ("completed", "failed") and code.isdecimal():
            self._tasks[task].exit_code = int(code)

    def _shown(self, task: str, output: str) -> None:
        if last_line := _LAST_LINE.search(output[-100:]):
            self._reached(task, "completed", last_line[1])
            output = output.removesuffix(last_line[0])
        run = self._tasks[task].run
        if output.strip() and output not in run.output:
            run.output = ""
            run.printed(output)

    def _named_in(self, text: str) -> str | None:
        named = set(_OUTPUT_FILE.findall(text))
        return named.pop() if len(named) == 1 and named <= self._tasks.keys() else None


def tagged(tag: str, text: str) -> str:
    """What stands between `<tag>` and `</tag>`."""
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]
