"""The syntax tree of Ruby. All in it is an expression, so lines that run go by text."""

from tree_sitter import Node

from ...syntax import trees
from ...syntax.grammar import Grammar, types


class RubyGrammar(Grammar):
    parsers = {".rb": "tree_sitter_ruby:language"}  # noqa: RUF012

    functions = types("method singleton_method do_block block")
    calls = types("call")
    strings = types("string bare_string")
    numbers = types("integer float")
    comments = types("comment")
    ifs = types("if unless if_modifier unless_modifier")
    returns = types("return")
    implicit_returns = functions
    else_branches = types("else elsif")
    continues = types("next")
    variables = types("assignment")
    definitions = types("class module assignment")
    callee_fields = ("method",)
    makes_names = r"\bdefine_method\b|\bmethod_missing\b|^\s*enum\b"
    calls_by_reflection = r"\b(?:public_send|send|const_get|constantize)\b"
    called_implicitly = r"to_\w+|initialize|each|call|perform|inspect"

    def callee(self, call: Node) -> str:
        return ".".join(filter(None, [trees.field(call, "receiver"), super().callee(call)]))

    def called_names(self, node: Node) -> set[str]:
        """A call needs no brackets."""
        return {trees.field(call, "method") for call in trees.find(node, self.calls)} - {""}


GRAMMAR = RubyGrammar()
