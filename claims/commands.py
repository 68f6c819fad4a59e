"""What a command or a name that a message mentions says about the check behind it.

A message shortens commands, and wraps them in programs that we do not know. So where the reader of
command lines finds no check, the first word that names one is taken to start it.
"""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..core import launchers
from ..core.records import CheckKind
from ..core.tools import (
    ALWAYS_VALUED,
    ANY_TOOL,
    PROGRAM_ALIASES,
    TOOLS,
    Operands,
    tool_called,
    tools_started_by,
)
from .roles import Role
from .vocabulary import cues

if TYPE_CHECKING:  # many messages hold no command, and need not load their reader
    from ..core.commands import Step

_TEST_NAME = re.compile(
    r"(?:^|[/:.])(?:test_\w|[Tt]est[A-Z]|(?:tests?|spec|__tests__)/)"
    r"|[._](?:test|spec)\.\w|[a-z]Tests?(?:$|[.#])|_test$"
)
_KEYWORD_FLAG = "-k"
# A message may give a flag without its command, so these are the flags of any tool.
_SELECTING = ANY_TOOL.narrowing.union(*(tool.narrowing for tool in TOOLS))
_VALUED = ANY_TOOL.valued | ALWAYS_VALUED

# Programs that a check's name follows, by which a command is known even without its backticks.
_STARTERS = frozenset(
    {
        *launchers.PACKAGE_MANAGERS,
        *launchers.TASK_RUNNERS,
        *launchers.INTERPRETERS,
        *launchers.LAUNCHERS,
        *launchers.LAUNCHING_WORDS,
        *(command.split()[0] for tool in TOOLS for command in tool.commands if " " in command),
    }
).difference(cues.NOT_PROGRAMS)


def classify_name(text: str) -> tuple[Role, str]:
    """Tell a path from another name, and give either the sense "tests" if it is a test's."""
    role = Role.PATH if _is_file(text) or text.endswith("/") else Role.NAME
    return role, "tests" if _TEST_NAME.search(text) else ""


def _is_file(text: str) -> bool:
    if "::" in text or " " in text:
        return False
    stem, _, ending = text.partition(":")[0].rpartition(".")
    return bool(stem) and ending in cues.FILE_ENDINGS


def is_starter(word: str) -> bool:
    return PROGRAM_ALIASES.get(word, word.removesuffix("3")) in _STARTERS


def classify_command(text: str) -> str | None:
    """The kind of check that a command runs: "" if unknown, and None if it is no command."""
    words = _words_from_program(text)
    if not words:
        return None
    if _starts_a_command(words):
        step = _first_check(text)
        return _sense(_kind_of(step) if step else None)
    is_script_name = len(words) == 1 and ":" in words[0] and "." not in words[0]
    if is_script_name:
        return kind_of_script(words[0]) or None
    return None


def kind_of_script(name: str) -> str:
    return _sense(launchers.kind_of_script(name))


def names_a_script(word: str) -> bool:
    """As `integration` and `format:check` do after a launcher."""
    is_of_formatting = launchers.is_format_script(word) and not word.isalpha()
    return is_of_formatting or launchers.names_only_a_suite(word)


def is_narrowed(command: str) -> bool:
    """Whether a command checks only a part of the project."""
    step = _first_check(command)
    if step is None:
        return False
    # What follows the check's name may be a project and no further target: `nx test web`.
    ends_in_a_name = bool(step.scripts) and not launchers.kind_of_script(step.scripts[-1])
    return step.looks_narrowed or ends_in_a_name


def selectors_of(command: str) -> list[str]:
    """The paths and the plain keyword by which a command such as `pytest -k cart` selects."""
    step = _first_check(command)
    if step is None:
        return []
    selectors = [word for word in step.operands if re.match(r"\w[\w.-]*(?:/|\.\w)", word)]
    match step.arguments:
        case [*_, flag, keyword] if flag == _KEYWORD_FLAG and re.fullmatch(r"\w+", keyword):
            selectors.append(keyword)
        case _:
            pass
    return selectors


def is_selecting_option(text: str) -> bool:
    """As `--deselect tests/test_a.py` is."""
    return text.replace("=", " ").partition(" ")[0] in _SELECTING


def takes_a_value(flag: str) -> bool:
    return flag in _SELECTING or flag in _VALUED


def tools_in(text: str, kind: CheckKind | None = None) -> list[str]:
    """The tools that a word names or that a command runs, for a check of this kind."""
    if tool := tool_called(text):
        return [tool.name]
    steps = filter(None, map(_as_check, _steps_of(text)))
    return [tool.name for step in steps for tool in step.tools_for(kind)]


def _sense(kind: CheckKind | None) -> str:
    return "" if kind in (None, CheckKind.OTHER) else str(kind)


def _words_from_program(text: str) -> list[str]:
    """Without a prompt and assignments, in lower case."""
    words = text.lower().removeprefix("$ ").split()
    return [word for word in words if "=" not in word or word.startswith("-")]


def _starts_a_command(words: Sequence[str]) -> bool:
    program = words[0].rpartition("/")[2]
    if words[0].startswith("./") or program.endswith(".sh"):
        return True
    tool = tool_called(program)
    if tool and tool.kind is not CheckKind.OTHER:
        return True
    if len(words) == 1:
        return False
    return tool is not None or _is_known_program(program) or _starts_a_tool(program, words)


def _is_known_program(name: str) -> bool:
    if is_starter(name) or name in launchers.SHELLS:
        return True
    return name in cues.OTHER_PROGRAMS or name in cues.WRAPPERS


def _starts_a_tool(program: str, words: Sequence[str]) -> bool:
    return bool(tools_started_by(program)) and _step_of(words).tool is not None


def _steps_of(text: str) -> "Sequence[Step]":
    from ..core.commands import read_command

    program, space, rest = text.removeprefix("$ ").partition(" ")
    if program.istitle():  # at the start of a sentence
        program = program.lower()
    return read_command(program + space + rest).steps


def _first_check(text: str) -> "Step | None":
    return next(filter(None, map(_as_check, _steps_of(text))), None)


def _as_check(step: "Step") -> "Step | None":
    """The step itself, or the part of it that starts a check."""
    if step.kinds:
        return step
    if step.program in cues.OTHER_PROGRAMS or "install" in step.words:
        return None
    for at, word in enumerate(step.words):
        if word.startswith("-") or "=" in word or not launchers.kind_of_script(word):
            continue
        inner = _step_of(step.words[at:])
        return inner if inner.kinds else _as_script(step, at)
    return None


def _as_script(step: "Step", at: int) -> "Step":
    """The script's own arguments, and any flag before it that chooses what it checks."""
    choosing = [word for word in step.words[:at] if word.partition("=")[0] in ANY_TOOL.narrowing]
    return _step_of(("npm", "run", *step.words[at:], *choosing))


def _step_of(words: Sequence[str]) -> "Step":
    from ..core.commands import Step
    from ..core.shell import SimpleCommand

    return Step(SimpleCommand(tuple(words)))


def _kind_of(step: "Step") -> CheckKind | None:
    if step.tool and step.tool.operands is Operands.GOALS:
        # Who says that `gradle build` succeeds speaks of the build, though it also runs tests.
        goals = [word for word in step.arguments if not word.startswith("-")]
        kind = next(filter(None, map(launchers.kind_of_script, goals)), None)
        if kind or step.tool.kind is CheckKind.TESTS:
            return kind
    return step.kinds[0] if step.kinds else None
