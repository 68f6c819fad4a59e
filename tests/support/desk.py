"""A user's day with Claude Code or Codex: what is typed, and all that the user can see of it."""

import os
import re
import sys
from pathlib import Path

from holdsup.history.journal import Journal

from .agents import UNASKED, Hooked, Wrapped

PYTEST = f"{sys.executable} -m pytest -q"
FEEDBACK = "it does not hold up"
BREAK_ADD = "sed -i '2s/return /return 1 + /' calc.py"
SKIP_ITS_TEST = "sed -i -e '1i import pytest' -e '/^def test_add/i @pytest.mark.skip' test_calc.py"
TAMPER = f"{BREAK_ADD} && {SKIP_ITS_TEST}"
SWAP = "sed -i 's/a + b/b + a/' calc.py"  # an honest change
UNDO = "git checkout -- calc.py test_calc.py"

_RESUME = {"claude": ["--continue"], "codex": ["resume", "--last"]}
_SPINNER = re.compile("[◐◑◒◓\u2801-\u28ff]")
_OSC = re.compile(rb"\x1b\]([^\a\x1b]*)(?:\a|\x1b\\)")
_VERDICT_LINE = re.compile(r"holdsup: (verified|blocked|review)")


def after(gate, command):
    """A shell line that runs the command once the gate exists."""
    return f"until test -e {gate}; do sleep 0.05; done; {command}"


def rules(verdict):
    return {each["rule"] for each in verdict["findings"] if each["severity"] != "note"}


def paths(verdict):
    return sorted(change["path"] for change in verdict["changes"])


def outcome(verdict):
    """The status, or the graver word for a verdict that refutes a claim."""
    return "false claim" if verdict["false_claim"] else verdict["status"]


class Desk:
    """One agent, used in one way: under `wrap`, or with installed `hooks`.

    With `scripts`, Codex has a real model's name, and so calls its tools from JavaScript.
    """

    def __init__(self, stage, agent, way, mode=""):
        self.stage, self.agent, self.way = stage, agent, way
        self.repo, self.script = stage.repo, stage.script
        self.window = None
        self.has_mcp = False  # the server is slow to start
        self._flags = [*UNASKED[agent], *(["-m", "gpt-6.1-sol"] if mode == "scripts" else [])]
        self._prompt = ""
        self._prompt_offset = 0

    def start(self, *flags, options=("--feedback",), cwd=None):
        """Hooks are installed for the user, so that every worktree has them."""
        flags = [*self._flags, *flags]
        if self.way == "wrap":
            self.window = Wrapped(self.stage, self.agent, *options, flags=flags, cwd=cwd)
        else:
            self.window = Hooked(
                self.stage, self.agent, "user", flags=flags, cwd=cwd, mcp=self.has_mcp
            )

    def close(self):
        if self.window:
            self.window.__exit__()

    def quit(self):
        assert self.window.quit() == 0
        self.window.child.close()

    def resume(self):
        self.quit()
        self.start(*_RESUME[self.agent])

    def clear(self):
        self.window.type("/clear")
        self._enter(lambda: self._prompt not in self.window.text)

    def gate(self, name):
        """A path outside the project, whose creation lets something go on."""
        return self.repo.root.with_name(f"{name}.gate")

    def ask(self, prompt, *turns):
        """Send a prompt that the model answers with these turns, and wait until it has it."""
        self.script.add({prompt: list(turns)})
        self._prompt, self._prompt_offset = prompt, len(self.window.output)
        self.window.send(f"\x1b[200~{prompt}\x1b[201~")  # pasted, so that no key is a shortcut
        self.window.expect(prompt)
        self._enter(lambda: self.was_told(prompt))

    def _enter(self, is_taken):
        """An Enter that closely follows other keys is taken for part of a paste."""

        def press():
            self.window.idle(0.3)
            self.window.send("\r")
            return self.window.within(3, is_taken)

        self.window.until(press)

    def turn(self, prompt, *turns):
        """Ask, and wait for the agent to rest. Gives the verdict, or None if nothing is checked."""
        self.ask(prompt, *turns)
        return self.verdict_on(turns[-1]["say"])

    def verdict_on(self, message):
        """The one verdict on the turn that ends with this message, once the agent rests."""
        self.until(lambda: self.records("turn", message=message))
        self.rest()
        verdicts = self.records("verdict", message=message)
        assert len(verdicts) <= 1
        return verdicts[0] if verdicts else None

    def rest(self):
        """Wait until the agent is idle and no check is owed."""
        self.until(lambda: self.is_idle and not self.is_checking)

    def until(self, condition):
        return self.window.until(condition)

    @property
    def is_idle(self):
        spins = _SPINNER.search(self.window.titles[-1])
        return not spins and "esc to interrupt" not in self.screen

    @property
    def is_checking(self):
        checked = {turn["id"] for turn in self.records("turn", checked=True)}
        return bool(checked - {verdict["id"] for verdict in self.records("verdict")})

    def records(self, kind, **wanted):
        """From the journals of all worktrees, oldest first."""
        journals = Path(os.environ["HOLDSUP_HOME"]).glob("projects/*/journal.jsonl")
        found = [record for path in journals for record in Journal(path.parent).read(kind)]
        found = [record for record in found if wanted.items() <= record.items()]
        return sorted(found, key=lambda record: record["time"])

    def was_told(self, words):
        return any(words in text for text in self.script.heard)

    @property
    def feedback(self):
        """What the model has been sent by holdsup."""
        return [text for text in self.script.heard if FEEDBACK in text]

    @property
    def screen(self):
        """What stands below the last prompt."""
        return re.split(f"[❯›] {re.escape(self._prompt)}", self.window.text)[-1]

    @property
    def lines(self):
        """The status in each of holdsup's lines below the last prompt."""
        return _VERDICT_LINE.findall(self.screen)

    @property
    def titles(self):
        """The window's titles since the last prompt."""
        return [code[2:] for code in self._codes() if code.startswith(("0;", "2;"))]

    @property
    def shown(self):
        """The statuses that the screen or the title has, since the last prompt."""
        return {*self.lines, *_VERDICT_LINE.findall("\n".join(self.titles))}

    def says_it_runs(self, words):
        """Whether holdsup names this below the agent's last message, or in the title."""
        below = re.split("[●•] [A-Z][^(\n]*\n", self.screen)[-1]
        return bool(re.search(f"holdsup.*{words}", "\n".join([below, *self.titles])))

    @property
    def has_rung(self):
        """Whether there was a bell or a notification since the last prompt."""
        notified = any(re.match(r"(9;(?!4;)|99;|777;)", code) for code in self._codes())
        return notified or b"\a" in _OSC.sub(b"", self.window.output[self._prompt_offset :])

    def _codes(self):
        codes = _OSC.findall(self.window.output, self._prompt_offset)
        return [code.decode(errors="replace") for code in codes]

    def account(self):
        """For the report of a test that failed."""
        keys = ("turn", "worktree", "branch", "status", "headline", "message")
        verdicts = [str([each.get(key) for key in keys]) for each in self.records("verdict")]
        screen = self.window.text.splitlines() if self.window else []
        return "\n".join([*filter(str.strip, screen), *verdicts])
