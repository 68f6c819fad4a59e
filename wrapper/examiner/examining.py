"""One run of an examiner, within its limits."""

import shutil
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from ...core.errors import HoldsupError
from ...core.records import Cost
from ...core.redact import redact
from ...core.tables import json_table
from ...core.text import one_line
from ...evidence.snapshots.checkout import remove
from ...evidence.workspaces.processes import Finished, Launch, run_process
from ...verdicts.exams.orders import Order
from ...verdicts.exams.papers import Files
from ...verdicts.exams.prompt import prompt_for
from .. import agents
from ..agents.agent import Agent
from ..agents.examiner import Progress, Room
from .causes import is_about_a_login, last_words
from .environment import variables_for
from .room import has_tests_in_checkout, lay_out, written_exam

_LONGEST_LINE = 8 << 20
_NOT_FOUND = 127


class Examining:
    def __init__(self, order: Order, agent: Agent | None, room: Room) -> None:
        self._order = order
        self._agent = agent
        self._examiner = agent.examiner() if agent else None
        self._progress = self._examiner.progress if self._examiner else Progress()
        self._room = room
        self._name = f"The examiner, {agent.title}," if agent else "The examiner"
        self._began = time.monotonic()
        self._partial = b""
        self._lines = deque[str](maxlen=20)

    @property
    def cost(self) -> Cost:
        seconds = round(time.monotonic() - self._began, 2)
        usage = self._progress.usage.values()
        if not usage:
            return Cost(seconds)
        tokens_in = sum(each.tokens_in for each in usage)
        tokens_out = sum(each.tokens_out for each in usage)
        return Cost(seconds, tokens_in, tokens_out, self._progress.dollars)

    def run(self, earlier: Files, why_to_stop: Callable[[], str | None]) -> Files:
        """Raises HoldsupError, with whole sentences."""
        earlier = earlier if self._examiner else {}
        lay_out(self._room, earlier)
        launch = self._launch(lambda _: why_to_stop() or self._why_to_end_it())
        finished = run_process(launch, self._order.seconds, self._hear)
        self._hear(b"\n")
        if self._examiner:
            self._examiner.look()
        try:
            files = written_exam(self._room)
        except HoldsupError as error:
            raise HoldsupError(f"{self._name} gave no usable tests: {error}") from None
        is_astray = files == earlier and (
            self._progress.refused_writes or has_tests_in_checkout(self._room)
        )
        if failure := self._failure(finished, wrote_tests=bool(files or is_astray)):
            raise HoldsupError(failure)
        if is_astray:
            raise HoldsupError(
                f"{self._name} wrote its tests elsewhere than in the folder $HOLDSUP_EXAM. "
                + ("Run this again." if self._agent else "Have it write them there.")
            )
        # An agent without a shell cannot delete a file, and a runner may object to an empty one.
        emptied = {path for path in files if earlier.get(path) and not files[path].strip()}
        return {path: content for path, content in files.items() if path not in emptied}

    def _launch(self, over_limit: Callable[[int], str | None]) -> Launch:
        room, order = self._room, self._order
        request, prompt = room.private / "request.txt", room.private / "prompt.md"
        request.write_text(f"{order.request}\n", "utf-8", "replace")
        prompt.write_text(prompt_for(order.request, room.exam), "utf-8", "replace")
        env = variables_for(room, self._examiner.settings if self._examiner else ())
        env |= {"HOLDSUP_REQUEST": str(request), "HOLDSUP_PROMPT": str(prompt)}
        argv = ["sh", "-c", order.examiner]
        if self._agent and self._examiner:
            for name in self._examiner.in_checkout:
                remove(room.checkout / name)
            program = agents.WRAPPED[self._agent.name]
            launch = self._examiner.launch(shutil.which(program) or program, room, env)
            # As an argument, the request could be too long, and any user could read it.
            argv = ["sh", "-c", 'exec "$@" <"$HOLDSUP_PROMPT"', "sh", *launch.argv]
            env |= launch.env
        return Launch(argv, room.checkout, env, over_limit=over_limit)

    def _hear(self, chunk: bytes) -> None:
        *lines, rest = (self._partial + chunk).split(b"\n")
        self._partial = rest if len(rest) < _LONGEST_LINE else b""
        for line in filter(bytes.strip, lines):
            text = line[:4000].decode(errors="replace")
            if self._examiner and text.startswith('{"'):
                # Another version of the agent may give a row another shape.
                with suppress(TypeError, ValueError, KeyError):
                    self._examiner.hear(json_table(line))
            elif not (self._examiner and self._examiner.hear_log(text)):
                self._lines.append(text)

    def _why_to_end_it(self) -> str | None:
        if self._examiner:
            self._examiner.look()
        if self._progress.is_hopeless:
            return self._trouble(Finished(None), wrote_tests=False)
        if sum(each.weight for each in self._progress.usage.values()) <= self._order.tokens:
            return None
        return (
            f"{self._name} went over its limit of {self._order.tokens:,} tokens. "
            "Raise `examiner_tokens` in holdsup.toml."
        )

    def _failure(self, finished: Finished, wrote_tests: bool) -> str | None:
        progress = self._progress
        if finished.error:
            is_a_sentence = finished.error.startswith("The ")
            return finished.error if is_a_sentence else f"{self._name} {finished.error}. Fix that."
        if progress.has_declined:
            return f"{self._name} declined the request. Reword it, or name another examiner."
        if not (finished.timed_out or finished.exit_code or progress.error):
            return None
        return self._trouble(finished, wrote_tests)

    def _trouble(self, finished: Finished, wrote_tests: bool) -> str:
        progress = self._progress
        if progress.error:
            words = one_line(redact(progress.error), 300)
        else:
            words = last_words(self._lines, wrote_tests=wrote_tests)
        is_of_use = words and str(self._room.private) not in words
        said = f' It said: "{words}".' if is_of_use else ""
        if self._examiner and is_about_a_login(words):
            return f"{self._name} is not logged in.{said} {self._examiner.login}"
        if finished.timed_out:
            return (
                f"{self._name} timed out after {self._order.seconds:g} s."
                f"{said if progress.error else ''} "
                "Raise `examiner_timeout` in holdsup.toml, or --timeout."
            )
        if finished.exit_code == _NOT_FOUND:
            return f"{self._name} did not find a program.{said} Install it, or give its whole path."
        how = f"exited with code {finished.exit_code}" if finished.exit_code else "did not finish"
        return f"{self._name} {how}.{said} Fix that, and run this again."
