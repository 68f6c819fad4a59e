"""The one reader of command lines: what a line really runs, and what it asks of each tool."""

import re
import shlex
from collections.abc import Container, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

from . import launchers, tools, utilities
from .launchers import bare_name
from .records import CheckKind
from .shell import SimpleCommand, simple_commands
from .tools import KnownTool, Operands

_DEEPEST_SHELL = 4
# Operands that leave nothing out, in any project.
_EVERYTHING = frozenset(("", ".", "...", "test", "tests", "spec", "all"))
# As in `rake test TEST=a_test.rb`.
_CHOOSING_VARIABLES = frozenset(("TEST", "TESTS", "SPEC", "FILTER", "PATTERN"))
# Flags that cannot turn a red run green.
_HARMLESS_FLAGS = r"-[qv]+|--quiet|--verbose|--no-fail-fast|--tb=\w+"
_SCRIPT_ENDINGS = (".sh", ".bash")


class Step:
    """One program that a command line starts, behind any launcher."""

    def __init__(self, command: SimpleCommand) -> None:
        self.words = command.words
        self.writes = command.writes
        self.reads = command.reads
        self.then = command.then
        at = find_program(self.words)
        self.launcher = self.words[:at]  # as in `CI=1 uv run`
        self.path = self.words[at] if self.words else ""  # the program as it is written
        self.program = bare_name(self.path)
        self.arguments = self.words[at + 1 :]
        self.tool, self._tool_arguments = _find_tool(self.program, self.arguments)
        if tools.ONLY_ASKING.intersection(self.arguments):
            self.tool = None

    @cached_property
    def scripts(self) -> tuple[str, ...]:
        """The project's scripts or targets that it runs, by name or by path."""
        if self.tool or tools.ONLY_ASKING.intersection(self.arguments):
            return ()
        if self.launcher and self.launcher[-1] == launchers.RUNS_A_SCRIPT:
            return (self.path,)
        named = _operands(self.arguments, launchers.LAUNCHER_VALUED - {"-r", "-e", "-n"})
        named = [word for word in named if "=" not in word]
        if named and named[0] in launchers.BEFORE_A_SCRIPT:
            named = named[1:]
        if self.program in launchers.TASK_RUNNERS:
            return tuple(named)
        if self.program in launchers.PACKAGE_MANAGERS:
            return _package_script(named)
        if self.program in launchers.SHELLS:
            return tuple(named[:1])
        if self.is_interpreted or self.path.startswith(("/bin/", "/usr/")):
            return ()
        if "/" in self.path or self.path.endswith(_SCRIPT_ENDINGS) or "run" in self.launcher:
            return (self.path,)
        return ()

    @cached_property
    def kinds(self) -> tuple[CheckKind, ...]:
        """What it checks: by its tool, else by the names of its scripts."""
        if self.tool:
            return (self.tool.kind,)
        kinds = map(launchers.kind_of_script, self.scripts)
        return tuple(dict.fromkeys(kind for kind in kinds if kind))

    def tools_for(self, kind: CheckKind | None) -> list[KnownTool]:
        """Its tool in a check of this kind, or those that its scripts are named after."""
        if self.tool is None:
            return [tool for script in self.scripts for tool in launchers.tools_in_name(script)]
        if kind is CheckKind.BUILD and self.tool.kind is CheckKind.TESTS:
            # A program that both tests and builds has a row for each.
            for tool, _ in tools.tools_started_by(self.program):
                if tool.kind is kind:
                    return [tool]
        return [self.tool]

    @property
    def work(self) -> tuple[str, ...]:
        """Its words, less how the program is found and how much it prints."""
        variables = [word for word in self.launcher if re.match(r"\w+=", word)]
        arguments = [word for word in self.arguments if not re.fullmatch(_HARMLESS_FLAGS, word)]
        if self.scripts and arguments and arguments[0] in launchers.BEFORE_A_SCRIPT:
            del arguments[0]
        return (*variables, self.program, *arguments)

    @cached_property
    def flags(self) -> frozenset[str]:
        """Without their values. A flag inside a value counts too, as in `ARGS="-k cart"`."""
        words = list(self._tool_arguments)
        for word in self.words:
            if re.match(r"\w+=-", word):
                words += word.partition("=")[2].split()
        return frozenset(flag for word in words for flag in _flags_in(word, self._rules))

    @cached_property
    def operands(self) -> tuple[str, ...]:
        """The arguments that are neither flags, nor their values, nor what names the tool."""
        rules = self._rules
        valued = rules.valued | rules.narrowing | tools.ALWAYS_VALUED
        words = _operands(self._tool_arguments, valued)
        unwanted = {*self.scripts, *launchers.BEFORE_A_SCRIPT} if self.scripts else set[str]()
        return tuple(w for w in words if w not in unwanted and not re.match(r"\$|\w+=", w))

    def values_of(self, *flags: str) -> list[str]:
        """What follows each of these flags, or their `=`, among all its words."""
        words = [part for word in self.words for part in word.split("=", 1)]
        return [value for flag, value in pairwise(words) if flag in flags]

    @property
    def chooses_tests(self) -> bool:
        """Whether it leaves some tests out, whatever files the project has."""
        rules = self._rules
        if self.flags & (rules.narrowing | rules.narrowing_switches):
            return True
        if any(word.partition("=")[0] in _CHOOSING_VARIABLES for word in self.words if "=" in word):
            return True
        if "--filter" in self.launcher or "--workspace" in self.launcher:
            return True
        if rules.operands is Operands.NAMES:
            return bool(self.operands) and "discover" not in self.arguments
        if rules.operands is Operands.GOALS:
            return any(re.fullmatch(r":?[\w:-]+:(?:test|check|build)", w) for w in self.arguments)
        return any(re.search(r"::|\.\w+(?::\d+|\[[\d:,]+\])$", word) for word in self.operands)

    @property
    def looks_narrowed(self) -> bool:
        """Whether it checks only a part, as far as its words alone can tell."""
        if not self.kinds:
            return False
        if self.chooses_tests or any(map(launchers.is_part_script, self.scripts)):
            return True
        if self._rules.operands is Operands.GOALS:
            return False
        return any(word.removeprefix("./").strip("/") not in _EVERYTHING for word in self.operands)

    @property
    def stops_at_first_failure(self) -> bool:
        rules = self._rules
        if rules.keep_going:
            return rules.keep_going not in self.flags
        return bool(self.flags & rules.stopping)

    @property
    def is_silent_when_clean(self) -> bool:
        """Whether its tool may print nothing at all where it finds nothing wrong."""
        tool = self.tool
        if tool is None or tool.proves:
            return False
        if tool.silent_when_clean:
            return True
        # No flag takes away a test runner's summary, unless a build tool prints it.
        can_be_quieted = tool.kind is not CheckKind.TESTS or tool.operands is Operands.GOALS
        return can_be_quieted and bool(self.flags & tools.QUIETING)

    @cached_property
    def tasks(self) -> tuple[str, ...]:
        """Its scripts, or what a tool such as tox is asked to run by name."""
        naming = tools.NAMING_TASKS.get(self.tool.name, ()) if self.tool else ()
        pairs = zip(self.arguments, self.arguments[1:], strict=False)
        names = [name for flag, value in pairs if flag in naming for name in value.split(",")]
        return tuple(names) or self.scripts

    @cached_property
    def every_kind(self) -> tuple[CheckKind, ...]:
        """Beyond its tool's kind: `gradle build` also builds, and `tox -e lint` only lints."""
        if self.tool is None:
            return self.kinds
        if self.tasks:
            kinds = [launchers.kind_of_script(task) or self.tool.kind for task in self.tasks]
        else:
            rows = tools.tools_started_by(self.program)
            kinds = [tool.kind for tool, needed in rows if _starts(tool, needed, self.arguments)]
        return tuple(dict.fromkeys(kinds))

    @property
    def runs_no_check(self) -> bool:
        """True only where that is sure, as for `ls` and `npm install`."""
        # By the name as it is written, since `python tree.py` is not `tree`.
        if self.path.rpartition("/")[2] in utilities.PLAIN_PROGRAMS:
            return True
        return utilities.installs(self.program, self.arguments)

    @property
    def is_interpreted(self) -> bool:
        return any(bare_name(word) in launchers.INTERPRETERS for word in self.launcher)

    @property
    def _rules(self) -> KnownTool:
        return self.tool or tools.ANY_TOOL


class CommandLine:
    """A line for a shell, or a whole script. What `sh -c` is given stands in that shell's place."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self.steps = tuple(steps)

    @property
    def tools(self) -> list[KnownTool]:
        """Those that it runs, not those that it merely mentions."""
        return list(dict.fromkeys(step.tool for step in self.steps if step.tool))

    def tools_for(self, kind: CheckKind | None) -> list[KnownTool]:
        return list(dict.fromkeys(tool for step in self.steps for tool in step.tools_for(kind)))

    @property
    def kinds(self) -> list[CheckKind]:
        return list(dict.fromkeys(kind for step in self.steps for kind in step.kinds))

    @property
    def stops_at_first_failure(self) -> bool:
        return any(step.stops_at_first_failure for step in self.steps)


@lru_cache(maxsize=512)
def read_command(text: str) -> CommandLine:
    return CommandLine(_steps(text, _DEEPEST_SHELL))


def line_of(argv: Sequence[str]) -> str:
    """A program's arguments as a line. Of `bash -lc SCRIPT`, that is the script."""
    step = Step(SimpleCommand(tuple(argv)))
    script = _inline_script(step)
    if script is not None and not step.launcher and len(argv) == 3:
        return script
    return shlex.join(argv)


def find_program(words: Sequence[str], known: Container[str] = ()) -> int:
    """Where the program that really runs stands, behind any launchers.

    `known` has the bare names of more programs, which `yarn NAME` then runs in place of a script.
    """
    at = last_launcher = 0
    while at < len(words):
        word = words[at]
        if word in ("-v", "-V") and words[at - 1] == "command":
            break  # it only looks the program up
        if word.startswith("-"):
            at += 2 if _takes_value(word, bare_name(words[last_launcher])) else 1
        elif re.match(r"\w+=(?!=)|[\d.]+[smh]?$", word):
            at += 1
        elif length := _launcher_length(words[at:], known):
            last_launcher = at
            at += length
        else:
            return at
    return last_launcher


def _takes_value(flag: str, launcher: str) -> bool:
    if (launcher, flag) in (("python", "-u"), ("time", "-p"), ("pnpm", "-r"), ("alr", "-n")):
        return False
    return flag in launchers.LAUNCHER_VALUED


def _launcher_length(words: Sequence[str], known: Container[str]) -> int:
    """How many words it takes to launch what follows; 0 where the first is no launcher."""
    program, arguments = bare_name(words[0]), words[1:]
    if _find_tool(program, arguments)[0]:
        return 0
    if program in launchers.LAUNCHERS:
        return 2 if arguments and arguments[0] in launchers.LAUNCHING_WORDS.get(program, ()) else 1
    if program not in launchers.LAUNCHING_WORDS:
        return 0
    valued = {flag for flag in arguments if _takes_value(flag, program)}
    following = _operands(arguments, valued)
    if not following:
        return 0
    if following[0] in launchers.LAUNCHING_WORDS[program]:
        length = arguments.index(following[0]) + 2
        return length + 1 if following[:2] == ["tool", "run"] else length
    name = bare_name(following[0])
    is_program = name in known or name in launchers.LAUNCHERS or tools.tools_started_by(name)
    return 1 if program in launchers.RUN_PROGRAMS_TOO and is_program else 0


def _steps(text: str, depth: int) -> list[Step]:
    steps: list[Step] = []
    for command in simple_commands(text):
        step = Step(command)
        script = _inline_script(step) if depth else None
        inner = _steps(script, depth - 1) if script else []
        if inner:
            inner[-1].then = step.then or inner[-1].then
            inner[-1].writes += step.writes
            inner[0].reads += step.reads
        steps += inner or [step]
    return steps


def _inline_script(step: Step) -> str | None:
    if step.program in launchers.SHELLS:
        for flag, following in zip(step.arguments, step.arguments[1:], strict=False):
            if re.fullmatch(r"-[a-z]*c", flag):
                return following
    return None


def _find_tool(program: str, arguments: Sequence[str]) -> tuple[KnownTool | None, Sequence[str]]:
    """The tool, and its arguments without the words that name it."""
    for tool, needed in tools.tools_started_by(program):
        if _starts(tool, needed, arguments):
            rest = list(arguments)
            for word in needed:
                if word in rest:
                    rest.remove(word)
            return tool, rest
    return None, arguments


def _starts(tool: KnownTool, needed: Sequence[str], arguments: Sequence[str]) -> bool:
    if not needed:
        return True
    if tool.operands is Operands.GOALS:
        goals = [word.rpartition(":")[2] for word in arguments]
        is_skipped = tool.kind is CheckKind.TESTS and _skips_tests(arguments, goals)
        return needed[0] in goals and not is_skipped
    if list(arguments[: len(needed)]) == list(needed):
        return True
    operands = _operands(arguments, launchers.LAUNCHER_VALUED | tool.valued)
    if needed[0].startswith("--"):
        # What follows a script is the script's: `node build.js --test`.
        own = arguments[: arguments.index(operands[0])] if operands else arguments
        return needed[0] in own
    return operands[: len(needed)] == list(needed)


def _skips_tests(arguments: Sequence[str], goals: Sequence[str]) -> bool:
    if "-x" in arguments:
        return goals[arguments.index("-x") + 1 :][:1] == ["test"]
    skipping = [word for word in arguments if word.startswith(tools.SKIPPING_TESTS)]
    # Who asks for the goal `test` expects tests, so that running none is worth reporting.
    return any(not word.endswith("=false") for word in skipping) and "test" not in goals


def _package_script(named: Sequence[str]) -> tuple[str, ...]:
    if named and named[0] == "workspace":  # yarn workspace web test
        named = [word for word in named[2:] if word not in launchers.BEFORE_A_SCRIPT]
    if not named or named[0] in launchers.PACKAGE_VERBS:
        return ()
    return ("test",) if named[0] == "t" else (named[0],)


def _operands(arguments: Sequence[str], valued: Container[str]) -> list[str]:
    found: list[str] = []
    before = ""
    for word in arguments:
        if not word.startswith(("-", "+")) and before not in valued:
            found.append(word)
        before = word
    return found


def _flags_in(word: str, rules: KnownTool) -> list[str]:
    """`--grep=x` holds `--grep`, and `-qx` holds `-q` and `-x`."""
    if not word.startswith("-"):
        return []
    flag = re.split(r"[=:]", word)[0]
    if flag in rules.narrowing | rules.narrowing_switches | rules.valued | rules.stopping:
        return [flag]
    # Only switches that every tool has are taken off, since `-count` is one flag.
    if cluster := re.fullmatch(r"-([qvs]*)([a-zA-Z])([qvs]*)", flag):
        return [f"-{letter}" for letter in "".join(cluster.groups())]
    return [flag]
