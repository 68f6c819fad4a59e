"""An agent's command line, split where its own arguments begin."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from ..core.commands import find_program
from ..core.launchers import SHELLS, bare_name


@dataclass(frozen=True)
class Command:
    start: tuple[str, ...]  # the program, and any launcher before it
    arguments: tuple[str, ...]

    @classmethod
    def of(cls, argv: Sequence[str], known: Container[str] = ()) -> "Command":
        """`known` has the bare names of programs that a package manager may be asked to run."""
        at = find_program(argv, known)
        if bare_name(argv[at]) in SHELLS and at + 1 < len(argv):
            at += 1 + find_program(argv[at + 1 :], known)  # the script that the shell runs
        if "-c" in argv[1:at]:  # inline code, which has no arguments that we could add to
            at = 0
        end = at + 1
        if at > 0 and "--" in argv[end : end + 1]:  # this one is the launcher's
            end += 1
        return cls(tuple(argv[:end]), tuple(argv[end:]))

    @property
    def program(self) -> str:
        return next(word for word in reversed(self.start) if word != "--")

    @property
    def argv(self) -> list[str]:
        return [*self.start, *self.arguments]

    def adding(self, *words: str, at: int = 0) -> list[str]:
        return [*self.start, *self.arguments[:at], *words, *self.arguments[at:]]

    def has(self, *flags: str) -> bool:
        return bool(self.positions(*flags))

    def positions(self, *flags: str) -> list[int]:
        """Where these flags are, as `--flag value`, `--flag=value` or `-fvalue`."""
        words = self.arguments
        options = words[: words.index("--")] if "--" in words else words
        joined = tuple(f"{flag}=" if flag.startswith("--") else flag for flag in flags)
        return [at for at, word in enumerate(options) if word in flags or word.startswith(joined)]

    def value_position(self, *flags: str) -> int | None:
        """Which argument holds the last of these flags' values."""
        positions = self.positions(*flags)
        if not positions:
            return None
        at = positions[-1]
        return at + 1 if self.arguments[at] in flags else at

    def values(self, *flags: str) -> list[str]:
        found: list[str] = []
        for at in self.positions(*flags):
            word = self.arguments[at]
            if word in flags:
                found += self.arguments[at + 1 : at + 2]
            elif word.startswith("--"):
                found.append(word.partition("=")[2])
            else:
                found.append(word[2:].lstrip("="))
        return found

    def value(self, *flags: str) -> str | None:
        return next(reversed(self.values(*flags)), None)
