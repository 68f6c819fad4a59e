"""The syntax tree of Java."""

from tree_sitter import Node

from ...syntax import trees
from ...syntax.grammar import Grammar, types


class JavaGrammar(Grammar):
    parsers = {".java": "tree_sitter_java:language"}  # noqa: RUF012

    functions = types("method_declaration constructor_declaration")
    calls = types("method_invocation object_creation_expression")
    strings = types("string_literal character_literal")
    numbers = types("decimal_integer_literal hex_integer_literal decimal_floating_point_literal")
    comments = types("line_comment block_comment")
    ifs = types("if_statement")
    returns = types("return_statement")
    lambdas = types("lambda_expression")
    continues = types("continue_statement")
    variables = types("variable_declarator")
    definitions = types(
        "class_declaration interface_declaration enum_declaration record_declaration "
        "enum_constant variable_declarator"
    )
    callee_fields = ("name", "type")
    makes_names = r"@(?:Data|Getter|Setter|Value|Builder)\b"
    calls_by_reflection = r"\bget(?:Declared)?Methods?\("
    called_implicitly = r"toString|equals|hashCode|compareTo|close|run|main"
    registers = r"^\s*@"

    blocks = types("block constructor_body class_body switch_block")
    declarations = types("local_variable_declaration explicit_constructor_invocation")
    empty_statements = types("try_statement labeled_statement")

    def callee(self, call: Node) -> str:
        return ".".join(filter(None, [trees.field(call, "object"), super().callee(call)]))


GRAMMAR = JavaGrammar()
