"""How Ruby writes a method that does no work."""

from tree_sitter import Node

from ...syntax.bodies import Bodies
from ...syntax.grammar import types
from ...syntax.patterns import either
from .grammar import GRAMMAR


class RubyBodies(Bodies):
    grammar = GRAMMAR
    owners = types("class module")
    needs_a_body = False

    nothing = either(r"nil|return(?: nil)?")
    idle = either(nothing, r"(?:puts|warn|logger\.\w+)\b.*")
    refusal = either(r"(?:raise|fail)[ (]+(?:::)?NotImplementedError")
    failure = either(r"(?:raise|fail)\b")
    empty_values = either(Bodies.empty_values, r"nil")
    parents = either(r"(?m)(?:\bclass [\w:]+ *< *|^ *(?:include|prepend) )([\w:]+)")

    def is_function(self, node: Node) -> bool:
        return node.type in ("method", "singleton_method")

    def statements(self, body: Node | None) -> list[Node]:
        if body and body.type != "body_statement":  # as in `def total = 0`
            return [body]
        return super().statements(body)


BODIES = RubyBodies()
