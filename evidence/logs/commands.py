"""The known tools that a shell command really invokes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...core.records import CheckKind


class Runner(NamedTuple):
    name: str
    kind: CheckKind
    silent_when_clean: bool


def _tests(name: str) -> Runner:
    return Runner(name, CheckKind.TESTS, False)


# Programs that always check, by the name that they are called by.
PROGRAMS = {
    **{
        name: _tests(name)
        for name in ("pytest", "unittest", "jest", "vitest", "mocha", "ctest", "rspec", "phpunit")
    },
    **{name: _tests(name) for name in ("prove", "bats")},
    "py.test": _tests("pytest"),
    "_mocha": _tests("mocha"),
    "junit-platform-console": _tests("junit"),
    # What tox runs is not on its command line, and may be a tool that prints nothing.
    "tox": Runner("tox", CheckKind.TESTS, True),
    "flake8": Runner("flake8", CheckKind.LINT, True),
    "eslint": Runner("eslint", CheckKind.LINT, True),
    "mypy": Runner("mypy", CheckKind.TYPES, False),
    "pyright": Runner("pyright", CheckKind.TYPES, False),
    "basedpyright": Runner("pyright", CheckKind.TYPES, False),
    "tsc": Runner("tsc", CheckKind.TYPES, True),
    "vue-tsc": Runner("tsc", CheckKind.TYPES, True),
}
# Programs that check only when given one of these arguments.
SUBCOMMANDS = {
    "go": {"test": _tests("go")},
    "cargo": {"nextest": _tests("nextest"), "test": _tests("cargo"), "t": _tests("cargo")},
    "bun": {"test": _tests("bun")},
    "dotnet": {"test": _tests("dotnet")},
    "react-scripts": {"test": _tests("jest")},
    "rails": {"test": _tests("minitest")},
    "ruff": {"check": Runner("ruff", CheckKind.LINT, False)},
}
GOALS: dict[str, dict[str, Runner]] = {
    "mvn": dict.fromkeys(("test", "verify", "package", "install"), _tests("maven")),
    "gradle": dict.fromkeys(("test", "check", "build"), _tests("gradle")),
    "node": {"--test": _tests("node:test")},
    "manage": {"test": _tests("unittest")},
}
_ALIASES = {"mvnw": "mvn", "gradlew": "gradle", "tsx": "node", "nodejs": "node"}

# Words after which a command follows.
_LAUNCHERS = {
    *("if", "then", "else", "elif", "do", "while", "until", "!", "{", "time", "exec", "command"),
    *("env", "sudo", "nice", "nohup", "timeout", "stdbuf", "xvfb-run", "xargs", "cross-env"),
    *("npx", "pnpx", "bunx", "uvx", "c8", "nyc", "dotenv", "node", "php", "python", "py", "pypy"),
    *("yarn", "pnpm", "bun"),
}
_TWO_WORD_LAUNCHERS = {
    **dict.fromkeys(("uv", "poetry", "pdm", "pipenv", "hatch", "rye", "pixi", "pipx"), "run"),
    **dict.fromkeys(("conda", "micromamba", "coverage"), "run"),
    **dict.fromkeys(("npm", "bundle", "composer"), "exec"),
}
_TAKES_VALUE = {
    *(
        "--with",
        "--from",
        "--python",
        "--extra",
        "--group",
        "--project",
        "--directory",
        "--package",
    ),
    *(
        "--source",
        "--rcfile",
        "--filter",
        "--dir",
        "--cwd",
        "--require",
        "--import",
        "--loader",
        "--test-reporter",
        "--reporter",
    ),
    *("--name", "--env", "-W", "-X", "-C", "-u", "-n", "-r", "-d", "-e"),
}
_ONLY_ASKS = {"--version", "--help", "-h", "--init", "--showConfig", "--listTests", "--no-run"}
_QUIET = {
    "-q",
    "--quiet",
    "-s",
    "--silent",
    "--no-error-summary",
    "--output-format",
    "-O",
    "--output",
}
_TOKEN = r"""(?>[^\s;&|()`'"\\]|\\.|'[^']*+'|"(?>[^"\\]|\\.)*+")++|[;&|()`\n]"""


def runners_named(command_text: str) -> list[Runner]:
    """The known tools that a command line or a script runs, not those that it merely mentions."""
    return list(dict.fromkeys(r for words in _commands(command_text) for r in _invoked(words)))


def _commands(script: str) -> Iterator[list[str]]:
    words: list[str] = []
    for token in re.findall(rf"#[^\n]*+|{_TOKEN}", script.replace("\\\n", " ") + "\n"):
        if token in ";&|()`\n":
            yield words
            words = []
        elif not token.startswith("#"):
            words.append(re.sub(r"""'([^']*)'|"((?:[^"\\]|\\.)*)\"""", r"\1\2", token))


def _program(word: str) -> str:
    """The bare name: without its folder, its extension or a version."""
    name = re.sub(r"(@.*|\.(exe|cmd|bat|[cm]?js|py|phar))$", "", word.rpartition("/")[2])
    name = re.sub(r"^(python|pypy|php|pytest)-?[\d.]+$", r"\1", name)
    return _ALIASES.get(name, name)


def _invoked(words: list[str]) -> list[Runner]:
    at = 0
    while at < len(words):
        word, rest = words[at], words[at + 1 :]
        program = _program(word)
        at += 1
        if word.startswith("-"):
            if word in ("-v", "-V") and at > 1 and words[at - 2] == "command":
                return []
            at += word in _TAKES_VALUE and not (word == "-u" and "python" in words[0])
        elif re.match(r"\w+=|[\d.]+[smh]?$", word) or word in ("exec", "dlx", "x"):
            continue
        elif program in ("sh", "bash", "zsh", "dash"):
            flags = [i for i, flag in enumerate(rest[:-1]) if re.fullmatch(r"-[a-z]*c", flag)]
            return runners_named(rest[flags[0] + 1]) if flags else []
        elif runner := _runner(program, rest):
            return [] if _ONLY_ASKS.intersection(rest) else [_as_called(runner, rest)]
        elif rest and _TWO_WORD_LAUNCHERS.get(program) == rest[0]:
            at += 1
        elif program not in _LAUNCHERS and not re.fullmatch(r"\$[{]?PYTHON\w*[}]?", word):
            return []
    return []


def _runner(program: str, arguments: list[str]) -> Runner | None:
    plain = [
        word
        for before, word in zip(["", *arguments], arguments, strict=False)
        if not word.startswith(("-", "+")) and before not in _TAKES_VALUE
    ]
    if program in SUBCOMMANDS:
        return SUBCOMMANDS[program].get(plain[0]) if plain else None
    if program == "node" and plain:  # what follows a script is the script's
        arguments = arguments[: arguments.index(plain[0])]
    if program in GOALS:
        goals = [word.rpartition(":")[2] for word in arguments]
        skips = any(re.match(r"-DskipTests|-Dmaven.test.skip|-x$", word) for word in arguments)
        if skips and goals.count("test") <= ("-x" in arguments):
            return None  # a build
        return next((GOALS[program][goal] for goal in goals if goal in GOALS[program]), None)
    return PROGRAMS.get(program)


def _as_called(runner: Runner, arguments: list[str]) -> Runner:
    quiet = any(word.partition("=")[0] in _QUIET for word in arguments)
    if quiet and (runner.kind is not CheckKind.TESTS or runner.name in ("gradle", "maven")):
        return runner._replace(silent_when_clean=True)
    return runner
