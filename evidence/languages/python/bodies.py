"""How Python writes a function that does no work."""

from tree_sitter import Node

from ...syntax.bodies import Bodies
from ...syntax.grammar import types
from ...syntax.patterns import either
from .grammar import GRAMMAR


class PythonBodies(Bodies):
    grammar = GRAMMAR
    owners = types("class_definition")
    decorated = types("decorated_definition")

    nothing = either(r"pass|\.\.\.|return(?: None)?")
    idle = either(nothing, r"(?:print|warnings\.warn|_?log\w*\.\w+)\(.*|del [\w, ]+|_ = [\w, ]+")
    refusal = either(r"raise NotImplemented(?:Error)?\b")
    failure = either(r"raise\b|assert False\b")
    empty_values = either(r"None|True|False|NotImplemented|list|dict|set|tuple|str|bytes|b")
    abstract = either(
        r"\b(?:Protocol|ABC|ABCMeta|Interface)\b|@[\w.]*(?:abstract|overload|dispatch|hookspec)",
        r"@[\w.]*\.(?:group|callback|setter)\b|-> *(?:\w+\.)?(?:NoReturn|Never)\b",
    )
    parents = either(r"\bclass \w+(?:\[.*?\])?\(([^:]*)")

    def is_documentation(self, statement: Node) -> bool:
        first = statement.named_children[:1]
        return statement.type == "expression_statement" and first[0].type in GRAMMAR.strings


BODIES = PythonBodies()
