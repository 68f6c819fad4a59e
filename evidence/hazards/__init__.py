"""Calls that deserve a second look, found in the syntax tree by each language's own module."""

from ..languages import language_to_read
from ..syntax.grammar import grammar_of
from .hazard import Hazard

__all__ = ["Hazard", "find_hazards"]


def find_hazards(path: str, text: str) -> list[Hazard]:
    language = language_to_read(path)
    finder = language.hazards() if language else None
    if finder is None or not finder.HINT.search(text):
        return []
    grammar = grammar_of(path)
    root = grammar.parse(path, text) if grammar else None
    return list(finder.find(root)) if root else []
