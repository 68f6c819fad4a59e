"""Any other command: a turn ends when the output settles at a prompt, or at exit."""

import re
from collections import deque

from ..events import PromptSeen, TurnSeen
from ..transcripts.reader import AgentTurn
from ..turns import Turns
from ..view import CURSOR_SHOWN, View
from .follower import Follower

_SETTLE_SECONDS = 0.6
_SETTLE_AT_KNOWN_PROMPT = 0.15
_MAX_MESSAGE = 32_000  # characters, from the end

_BORDERS = "│┃║| "
_PROMPT = re.compile(r"(?:.{0,60}(?<![-=])[>❯›»▶➜λ] ?|(?:.{0,60}\D)?[$#%] |\w+(?: \[\d+\])?: )$")
_BOXED_PROMPT = re.compile(r"[│┃║ ]*([>❯›])(?: |$)")
_QUESTION = re.compile(
    r"[(\[]y(?:es)?[/|,]|\(y\)es|\[(?:yes|no)\]|^[│┃ ]*[>❯›●] *\d\. |password\b.*:$", re.IGNORECASE
)


class ScreenFollower(Follower):
    def __init__(self, turns: Turns, view: View, stands_in: bool = False) -> None:
        super().__init__(turns, view)
        self._stands_in = stands_in  # for the agent's own signals, until they are given up on
        self._entered = False
        self._prompts: deque[str] = deque(maxlen=4)
        self._old_lines: list[str] = []
        self._working = True  # a turn is under way; the first may come from the command line
        self._asked = False  # by a prompt that the user sent
        self._typing_at_prompt = False
        self._read_until = 0.0

    def on_keys(self) -> None:
        self._typing_at_prompt = self._end_turn_by_key()

    def on_enter(self, held: bool) -> None:
        at_prompt = self._typing_at_prompt or self._end_turn_by_key()
        self._typing_at_prompt = False
        self._entered = True
        if at_prompt or not self._working:
            self.turns.send(PromptSeen(in_time=held and not self._working))
            self._mark()
            self._working = True
            self._asked = True

    def on_tick(self) -> None:
        view = self.view
        shown = view.screen.before_cursor().strip()
        known = len(shown) > 1 and shown in self._prompts  # a lone `>` may start a quotation
        settle = _SETTLE_AT_KNOWN_PROMPT if known else _SETTLE_SECONDS
        if view.interactive and view.quiet_seconds > settle:
            if not self._working and (view.drafting or view.output_time < view.resize_time + 1):
                self._mark()  # an echo, or a redraw
            elif view.output_time > self._read_until:
                self._end_turn_at_prompt()
                self._read_until = view.output_time

    def on_exit(self) -> None:
        if self._working or not self.view.drafting:
            self._end_turn(surely=not self.view.interactive)

    def _end_turn_by_key(self) -> bool:
        shown = self.view.screen.before_cursor().strip(_BORDERS)
        if shown and not (self._entered or self._prompt() or _QUESTION.search(shown)):
            self._prompts.append(shown)  # where a program first waits for the user is its prompt
        if not self._asked and self._prompt():
            self._working = False  # nothing was asked yet, so an edit just now is the user's
        return self._end_turn_at_prompt()

    def _end_turn_at_prompt(self) -> bool:
        prompt = self._prompt()
        if prompt is None:
            return False
        if prompt not in self._prompts:
            self._prompts.append(prompt)
        self._end_turn(surely=self._asked)
        return True

    def _prompt(self) -> str | None:
        screen = self.view.screen
        typed = screen.before_cursor().lstrip(_BORDERS)
        if _QUESTION.search(typed.rstrip()):
            return None
        if _PROMPT.match(typed):
            return typed.strip()
        for known in self._prompts:
            if f"{typed} ".startswith(f"{known} "):
                return known
        # A full-screen program draws its own cursor, in a box above its status lines.
        if screen.modes.get(CURSOR_SHOWN) is False:
            return _boxed_prompt([line for line in screen.visible() if line][-8:])
        return None

    def _end_turn(self, surely: bool) -> None:
        """A banner, a goodbye or a redraw is no turn, unless it comes with a claim or an edit."""
        message = self._new_text()
        is_turn = self._was_missed(message) if self._stands_in else surely or self._matters(message)
        if is_turn:
            self._take_over()
            self.turns.send(TurnSeen(AgentTurn(message, has_commands=False)))
        self._rest()

    def _take_over(self) -> None:
        if self._stands_in:
            silent = f"{self.turns.agent.name} did not signal the end of its turn"
            self.turns.tell_user(f"{silent}, so turns are read from the screen.")
            self._stands_in = False

    def _rest(self) -> None:
        self._working = False
        self._asked = False
        self._mark()

    def _matters(self, message: str) -> bool:
        return makes_a_claim(message) or (self._working and self.turns.session.changed())

    def _was_missed(self, message: str) -> bool:
        """An agent that we know has menus, and shows old chats: only an edit proves a turn."""
        if not self.view.interactive:
            return self._matters(message)
        plausible = self._entered or makes_a_claim(message)
        return self._working and plausible and self.turns.session.changed()

    def _new_text(self) -> str:
        """The lines that are new since the mark. Those at a prompt are the user's."""
        from rapidfuzz.distance import Indel

        lines = self._above_the_prompt(self.view.screen.lines())
        changes = Indel.opcodes(self._old_lines, lines)
        new = (
            line.strip("│┃║").rstrip()
            for change in changes
            if change.tag == "insert"
            for line in lines[change.dest_start : change.dest_end]
        )
        prompts = tuple(self._prompts)
        text = "\n".join(line for line in new if not line.lstrip(_BORDERS).startswith(prompts))
        return text.strip()[-_MAX_MESSAGE:]

    def _above_the_prompt(self, lines: list[str]) -> list[str]:
        """Below it stand status lines, whose warnings are no words of the model's."""
        prompt = self._prompt() if self.view.interactive else None
        if prompt is None:
            return lines
        places = [at for at, line in enumerate(lines) if line.lstrip(_BORDERS).startswith(prompt)]
        return lines[: places[-1]] if places else lines

    def _mark(self) -> None:
        self.view.screen.forget_scrollback()
        self._old_lines = self.view.screen.visible()
        self._read_until = self.view.output_time


def _boxed_prompt(lines: list[str]) -> str | None:
    if any(map(_QUESTION.search, lines)):
        return None
    for line in reversed(lines):
        if prompt := _BOXED_PROMPT.match(line):
            return prompt[1]
    return None


def makes_a_claim(message: str) -> bool:
    if not message:
        return False
    from ...claims import extract_claims

    return bool(extract_claims(message))
