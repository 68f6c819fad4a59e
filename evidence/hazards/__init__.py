"""Calls that deserve a second look, found in the syntax tree. One module for each language."""

from ..syntax import trees
from . import javascript, python
from .hazard import Hazard

__all__ = ["Hazard", "find_hazards"]


def find_hazards(path: str, text: str) -> list[Hazard]:
    language = python if path.endswith(".py") else javascript
    if not language.HINT.search(text):
        return []
    root = trees.parse(path, text)
    return list(language.hazards(root)) if root else []
