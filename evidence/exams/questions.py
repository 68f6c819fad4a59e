"""The tests in an exam's files."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Question:
    """One test function, or one call with a title, whatever parameters it has."""

    path: str
    line: int
    name: str  # tells it from the others in its file
    code: str  # as written, for a person
    tokens: tuple[str, ...]  # the same whatever its layout and comments
    sentence: str  # its docstring's or comment's first paragraph, its title, or its name in words
    texts: tuple[str, ...]  # its whole docstring, comment and title, then those of its groups
    hollow: str = ""  # why it cannot fail
