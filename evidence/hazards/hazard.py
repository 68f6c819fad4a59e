"""A dangerous call, and what a language must give to have them found."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, Protocol

from tree_sitter import Node

from ..syntax import trees
from ..syntax.grammar import Grammar

Kind = Literal["eval", "shell", "deserialise", "write", "network"]


@dataclass(frozen=True)
class Hazard:
    kind: Kind
    name: str  # what is called, with its module
    node: Node
    target: str = ""  # the host or path, where it is written out
    function: str = field(default="", compare=False)  # the one that it is in
    code: tuple[str, ...] = field(default=(), compare=False)  # the same however it is formatted

    @property
    def lines(self) -> range:
        return trees.lines_of(self.node)


class HazardFinder(Protocol):
    HINT: re.Pattern[str]  # a file without this is not worth parsing

    def find(self, root: Node) -> Iterator[Hazard]: ...


def hazard_at(grammar: Grammar, call: Node, kind: Kind, name: str, target: str = "") -> Hazard:
    functions = (each for each in trees.ancestors(call) if each.type in grammar.functions)
    names = (grammar.name_of(each) for each in functions)
    function = next((name for name in names if name), "")
    code = tuple(token for token in grammar.tokens(call) if token != ",")
    return Hazard(kind, name, call, target, function, code)
