"""How JavaScript writes a function that does no work."""

from tree_sitter import Node

from ...syntax.bodies import Bodies
from ...syntax.grammar import types
from ...syntax.patterns import either
from .grammar import GRAMMAR


class JavaScriptBodies(Bodies):
    grammar = GRAMMAR
    owners = types("class_declaration abstract_class_declaration class object")
    decorated = types("export_statement variable_declarator lexical_declaration")

    nothing = either(r"return(?: undefined)?;?")
    idle = either(nothing, r"(?:console|logger|log)\.\w+\(.*|void \w+;?")
    refusal = either(r"throw new (?:NotImplemented|Unimplemented)\w*")
    failure = either(r"throw\b|(?:return )?Promise\.reject\(")
    empty_values = either(
        Bodies.empty_values, r"null|undefined|Promise\.resolve|new|Map|Set|as|any"
    )
    abstract = either(r"\babstract class\b|\): never\b")
    often_empty = either(r"^\{|= \{")  # in an object that is handed to other code
    parents = either(r"\bextends ([\w.]+)")

    def statements(self, body: Node | None) -> list[Node]:
        if body and body.type != "statement_block":  # an arrow's one expression
            return [body]
        return super().statements(body)


BODIES = JavaScriptBodies()
