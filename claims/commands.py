"""What a command or a name that a message mentions says about the check behind it."""

import re
from itertools import pairwise

from .roles import Role
from .vocabulary import lexicon_of, tools

LAUNCHERS = frozenset(tools.LAUNCHERS.split())
RELAYS = frozenset(tools.RELAYS.split())
SELECTORS = frozenset(tools.SELECTORS.split())
VALUED = frozenset(tools.VALUED.split())
_SELECTING_SWITCHES = frozenset(tools.SELECTING_SWITCHES.split())
_PART_SCRIPTS = frozenset(tools.PART_SCRIPTS.split())
_PROGRAMS = frozenset(tools.PROGRAMS.split())
_EVERYTHING = frozenset(tools.EVERYTHING.split())
_FILE_ENDINGS = frozenset(tools.FILE_ENDINGS.split())
_SCRIPT_KINDS = {kind: frozenset(names.split()) for kind, names in tools.SCRIPT_KINDS.items()}
_PIECES = re.compile(r"[:_./-]")
_TEST_NAME = re.compile(
    r"(?:^|[/:.])(?:test_\w|[Tt]est[A-Z]|(?:tests?|spec|__tests__)/)"
    r"|[._](?:test|spec)\.\w|[a-z]Tests?(?:$|[.#])|_test$"
)


def classify_name(text: str) -> tuple[Role, str]:
    """Tell a path from another name, and give either the sense "tests" if it is a test's."""
    stem, _, ending = text.partition(":")[0].rpartition(".")
    is_file = bool(stem) and ending in _FILE_ENDINGS and "::" not in text and " " not in text
    role = Role.PATH if is_file or text.endswith("/") else Role.NAME
    return role, "tests" if _TEST_NAME.search(text) else ""


def classify_command(text: str) -> str | None:
    """The kind of check that a command runs: "" if unknown, and None if it is no command."""
    words = [word for word in text.lower().split() if "=" not in word or word[0] == "-"]
    words = words[1:] if words[:1] == ["$"] else words
    if not words:
        return None
    program = words[0].rpartition("/")[2]
    role, _ = lexicon_of("en").meanings.get(program, (Role.WORD, ""))
    is_script = words[0].startswith("./") or program.endswith(".sh")
    if role is not Role.TOOL and not is_script:
        if len(words) == 1:
            return _kind_of(program) or None if ":" in program and "." not in program else None
        if program not in LAUNCHERS and program not in _PROGRAMS:
            return None
    if words[:2] == ["ruff", "format"] or program in ("git", "pip") or "install" in words:
        return ""
    if words[:2] == ["cargo", "check"]:
        return "build"
    return _find_check(words)[1]


def _find_check(words: list[str]) -> tuple[int, str]:
    """The place of the word that names the check, and its kind."""
    for index, word in enumerate(words):
        if index == 0 or not word.startswith("-") or word == "--test":
            name = word.rpartition("/")[2]
            if kind := _kind_of(name):
                return index, kind
    return len(words), ""


def _kind_of(word: str) -> str:
    role, sense = lexicon_of("en").meanings.get(word, (Role.WORD, ""))
    if role is Role.TOOL:
        return sense
    pieces = set(_PIECES.split(word))
    return next((kind for kind, names in _SCRIPT_KINDS.items() if pieces & names), "")


def is_selecting_option(text: str) -> bool:
    words = text.replace("=", " ").split()
    return bool(words) and words[0] in SELECTORS


def is_narrowed(command: str) -> bool:
    """Whether a command checks only a part of the project."""
    words = command.lower().split("|")[0].split()
    place, kind = _find_check(words)
    if not kind:
        return False
    before, check, after = words[:place], words[place].rpartition("/")[2], words[place + 1 :]
    if any(word.partition("=")[0] in SELECTORS - RELAYS for word in before):
        return True
    is_tool = lexicon_of("en").meanings.get(check, (Role.WORD, ""))[0] is Role.TOOL
    if not is_tool and set(_PIECES.split(check)) - _SCRIPT_KINDS[kind] - _EVERYTHING - {""}:
        return True  # a script such as "test:unit"
    if not is_tool and kind == "tests" and not _PART_SCRIPTS.isdisjoint(_PIECES.split(check)):
        return True
    for previous, word in pairwise(["", *after]):
        option = word.partition("=")[0]
        if option in _SELECTING_SWITCHES or option in SELECTORS:
            return True
        is_argument = not word.startswith(("-", "2>", ">")) and previous not in VALUED
        if is_argument and word not in _EVERYTHING:
            return True
    return False
