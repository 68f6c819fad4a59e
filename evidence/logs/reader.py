"""The contract of a reader, and the base of those that read line by line."""

import re
from collections.abc import Callable
from functools import cache
from typing import ClassVar, NamedTuple, Protocol, TypeVar

from ...core.records import CheckKind
from .blocks import Block
from .limits import MAX_OUTPUT_CHARS, Budget
from .run import Role, Run

Handler = Callable[..., None]
_H = TypeVar("_H", bound=Handler)
_COUNT = re.compile(r"(\d{1,12}) ([a-z]+(?: passed| failed)?)")


class Reader(Protocol):
    """Reads one stream of clean lines. It is made when one of its cues first appears."""

    def __init__(self, budget: Budget) -> None: ...

    def read(self, block: Block) -> None: ...

    def finish(self) -> list[Run]: ...


class _Rule(NamedTuple):
    pattern: str
    chatty: bool
    needs: tuple[str, ...]


def on(pattern: str, *, chatty: bool = False, needs: tuple[str, ...] = ()) -> Callable[[_H], _H]:
    """Call a method, with the groups as arguments, for each line that starts with `pattern`.

    The first rule that matches a line takes it, and `\\d+` stands for at most 12 digits. Two hints
    save time: a `chatty` rule only names tests that did not fail, and is left out once no more ids
    are kept; a rule is left out of a block that holds none of the text that it `needs`.
    """

    def mark(method: _H) -> _H:
        vars(method).setdefault("rules", []).insert(0, _Rule(pattern, chatty, needs))
        return method

    return mark


def counts_in(summary: str) -> dict[str, int]:
    """Turn `2 failed, 10 passed` into a mapping from word to number."""
    return {word: int(number) for number, word in _COUNT.findall(summary)}


def _groups_in(pattern: str) -> int:
    """Count without compiling, which would double the time to start."""
    return re.findall(r"\\.|\[(?:\\.|[^\]])*\]|\(\??", pattern).count("(")


@cache
def _rules(reader: type) -> list[tuple[_Rule, Handler]]:
    return [(rule, m) for m in vars(reader).values() for rule in getattr(m, "rules", ())]


@cache
def _joined(
    rules: tuple[tuple[_Rule, Handler], ...],
) -> tuple[re.Pattern[str], dict[int | None, tuple[Handler, tuple[int, ...]]]]:
    """One pattern for all the rules. An empty group after each tells which one matched."""
    branches: list[str] = []
    handlers: dict[int | None, tuple[Handler, tuple[int, ...]]] = {}
    groups = 0
    for rule, method in rules:
        first = groups
        groups += _groups_in(rule.pattern) + 1
        handlers[groups] = (method, tuple(range(first + 1, groups)))
        branches.append(rule.pattern.replace(r"\d+", "[0-9]{1,12}") + "()")
    return re.compile(f"\n(?:{'|'.join(branches) or '(?!)'})", re.MULTILINE), handlers


class LineReader:
    """Scans whole blocks with one pattern, so that lines of no interest cost no Python."""

    runner: ClassVar[str]
    kind: ClassVar[CheckKind] = CheckKind.TESTS
    role: ClassVar[Role] = Role.CONSOLE

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.runs: list[Run] = []
        self.current: Run | None = None
        self._block = Block("", "", 0, "", [])
        self._earlier = ""
        self._at = 0
        self._sink: tuple[Run, str] | None = None
        self._last_sink: tuple[Run, str] | None = None
        self.reset()

    def reset(self) -> None:
        """Set up what the reader remembers about one run."""

    def read(self, block: Block) -> None:
        self._earlier = (self._earlier + self._block.text[-MAX_OUTPUT_CHARS:])[-MAX_OUTPUT_CHARS:]
        self._block = block
        text = block.text
        pattern, handlers = _joined(tuple(r for r in _rules(type(self)) if self._applies(r[0])))
        taken = 0
        for match in pattern.finditer(text) if pattern.search(block.shapes) else ():
            self._at = at = match.start()
            self._last_sink = sink = self._sink
            if sink:
                sink[0].fail(sink[1], text[taken:at])
                self._sink = None
            handler, groups = handlers[match.lastindex]
            found = match.group(0, 0, *groups)[2:]  # a tuple, however few the groups are
            handler(self, *([part or "" for part in found] if None in found else found))
            taken = at
        if self._sink:
            self._sink[0].fail(self._sink[1], text[taken:])

    def without_chatter(self, shapes: str) -> str:
        """Take out the lines that only name a test that did not fail."""
        chatty = [rule.pattern for rule, _ in _rules(type(self)) if rule.chatty]
        return re.sub(f"(?m)\n(?:{'|'.join(chatty)}).*", "", shapes) if chatty else shapes

    def _applies(self, rule: _Rule) -> bool:
        if rule.chatty and self.budget.full:
            return False
        return not rule.needs or any(text in self._block.shapes for text in rule.needs)

    def finish(self) -> list[Run]:
        return [run for run in self.runs if run.opened or run.closed or run.role is Role.HEADING]

    @property
    def at(self) -> int:
        return self._block.position(self._at)

    @property
    def run(self) -> Run:
        """The run that this line belongs to. It counts only once it is opened or closed."""
        run = self.current or self.begin()
        run.end = self._block.position(self._at)
        return run

    def begin(self) -> Run:
        """Start a run here, leaving any other unfinished."""
        self.current = self.aside(self.role)
        self.reset()
        return self.current

    def aside(self, role: Role) -> Run:
        """Record something beside the current run."""
        self.budget.spend_run()
        self.runs.append(Run(self.runner, self.kind, role, self.at, self.budget))
        return self.runs[-1]

    def open(self) -> Run:
        """The current run, now known to be real."""
        run = self.run
        if not run.opened:
            run.opened, run.start = True, run.end
        return run

    def close(self) -> Run:
        run = self.run
        if not run.opened:
            run.start = run.end
        run.closed, self.current = True, None
        return run

    @property
    def last(self) -> Run | None:
        """The current run, or else the one that has just closed."""
        return self.current or (self.runs[-1] if self.runs else None)

    def capture(self, id: str, run: Run | None = None) -> None:
        """Record a failure whose output runs from this line to the next that a rule takes."""
        run = run or self.open()
        run.fail(id)
        self._sink = (run, id)

    def keep_capturing(self) -> None:
        """This line was only part of a failure's output."""
        self._sink = self._last_sink

    def before(self) -> str:
        """The text just above this line."""
        text = self._block.text[max(0, self._at - MAX_OUTPUT_CHARS) : self._at]
        return text if self._at >= MAX_OUTPUT_CHARS else self._earlier + text

    def above(self) -> str:
        """The line above this one."""
        text = self._block.text
        if not self._at:
            return self._earlier.rpartition("\n")[2]
        return text[text.rfind("\n", 0, self._at) + 1 : self._at]

    def below(self) -> str:
        """The text just below this line, as far as its block goes."""
        end = self._at + 1 + len(self.line())
        return self._block.text[end : end + 200]

    def line(self) -> str:
        end = self._block.text.find("\n", self._at + 1)
        return self._block.text[self._at + 1 : end if end > 0 else None]
