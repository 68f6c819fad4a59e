"""A command line, split where the agent's own arguments begin."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from pathlib import PurePath

# Programs that start another, and the words that they take before it.
_LAUNCHERS = re.compile(
    r"npx|bunx|pnpx|npm|pnpm|yarn|bun|node|uvx|uv|pipx|poetry|python[\d.]*|env|nice|sh|bash"
)
_LAUNCHER_WORDS = ("exec", "x", "dlx", "run", "tool")
_OPTIONS_WITH_VALUE = (
    "--from",
    "--with",
    "--python",
    "--package",
    "--spec",
    "--prefix",
    "--project",
    "-p",
    "-n",
)


@dataclass(frozen=True)
class Command:
    start: tuple[str, ...]  # `codex`, or `npx -y @openai/codex`
    arguments: tuple[str, ...]

    @property
    def program(self) -> str:
        return next(word for word in reversed(self.start) if word != "--")

    @property
    def argv(self) -> list[str]:
        return [*self.start, *self.arguments]

    def adding(self, *words: str, at: int = 0) -> list[str]:
        return [*self.start, *self.arguments[:at], *words, *self.arguments[at:]]

    def positions(self, *flags: str) -> list[int]:
        """Where these flags are, as `--flag value`, `--flag=value` or `-fvalue`."""
        words = self.arguments
        options = words[: words.index("--")] if "--" in words else words
        joined = tuple(f"{flag}=" if flag.startswith("--") else flag for flag in flags)
        return [at for at, word in enumerate(options) if word in flags or word.startswith(joined)]

    def values(self, *flags: str) -> list[str]:
        found: list[str] = []
        for at in self.positions(*flags):
            word = self.arguments[at]
            if word in flags:
                found += self.arguments[at + 1 : at + 2]
            else:
                found.append(word.partition("=")[2] if word[1] == "-" else word[2:].lstrip("="))
        return found

    def value(self, *flags: str) -> str | None:
        return next(reversed(self.values(*flags)), None)


def find_program(argv: Sequence[str], known: Container[str]) -> tuple[str, Command]:
    """The bare name of what is really run, behind any launcher, path or version."""
    at = 0
    if _LAUNCHERS.fullmatch(PurePath(argv[0]).name):
        at = next((at for at in range(1, len(argv)) if _is_program(argv[at], argv[at - 1])), 0)
    package = re.sub(r"(?<=[^/])(?:@|==)[^/]*$", "", argv[at])
    name = (
        package if package in known else re.sub(r"\.(?:[cm]?js|exe)$", "", PurePath(package).name)
    )
    if at and "-c" in argv[1:at]:  # inline code, which has no arguments that we could add to
        return argv[0], Command((argv[0],), tuple(argv[1:]))
    end = at + 1 + (at > 0 and tuple(argv[at + 1 : at + 2]) == ("--",))
    return name, Command(tuple(argv[:end]), tuple(argv[end:]))


def _is_program(word: str, before: str) -> bool:
    return not (
        word.startswith("-")
        or before in _OPTIONS_WITH_VALUE
        or word in _LAUNCHER_WORDS
        or re.match(r"\w+=(?!=)", word)
        or _LAUNCHERS.fullmatch(PurePath(word).name)
    )
