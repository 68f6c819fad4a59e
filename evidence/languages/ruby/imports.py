"""Ruby's files depend on each other by `require`, and by constants that are loaded on first use."""

import posixpath
import re
from collections.abc import Iterator

from ...impact.imports import Imports
from ...impact.outline import Outline

_REQUIRED = re.compile(r"""\b(?:require(?:_relative)?|load)[ (]+["']([^"'\n]+)""")
_CONSTANT = re.compile(r"(?<!module )\b[A-Z]\w*")  # to reopen a module is not to use it
_CLASS = re.compile(r"(?m)^[ \t]*class (?:\w+::)*([A-Z]\w*)")


class RubyImports(Imports):
    @staticmethod
    def outline(path: str, text: str) -> Outline:
        found = Outline()
        for name in (*map(_stem, _REQUIRED.findall(text)), *_CONSTANT.findall(text)):
            found.use(_key(name))
        return found

    def keys(self, path: str, symbol: str) -> Iterator[str]:
        return map(_key, (_stem(path), *_CLASS.findall(self.source.text(path))))


def _stem(path: str) -> str:
    return posixpath.basename(path).removesuffix(".rb")


def _key(name: str) -> str:
    """The same for `line_item` and `LineItem`."""
    return f"ruby:{name.replace('_', '').lower()}"
