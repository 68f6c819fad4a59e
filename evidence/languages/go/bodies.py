"""How Go writes a function that does no work."""

import re

from tree_sitter import Node

from ...syntax import trees
from ...syntax.bodies import Bodies
from ...syntax.patterns import either
from .grammar import GRAMMAR


class GoBodies(Bodies):
    grammar = GRAMMAR

    nothing = either(r"return")
    idle = either(nothing, r"(?:fmt|log)\.Print\w*\(.*|_(?:, _)* = [\w, ]+")
    refusal = either(
        r"(?:panic\(|return (?:\S+, )*)(?:\w+\.)?[eE]rr(?:NotImplemented|Unimplemented)"
    )
    failure = either(r"panic\(|log\.Fatal|return (?:\S+, )*(?:errors\.New|fmt\.Errorf)\(")
    empty_values = either(Bodies.empty_values, r"nil|string|byte|int|map|any|[A-Z]\w*")
    often_empty = either(r"^func \(\*?\w+\)")  # it only marks a type as one of an interface
    stand_in_file = either(r"(?m)^//go:build ")

    def owner_name(self, function: Node, owner: Node | None) -> str:
        receiver = re.search(r"(\w+)(?:\[.*\])?\)", trees.field(function, "receiver"))
        return receiver[1] if receiver else ""


BODIES = GoBodies()
