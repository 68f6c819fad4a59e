"""The syntax tree of Go."""

from tree_sitter import Node

from ...syntax.grammar import Grammar, types


class GoGrammar(Grammar):
    parsers = {".go": "tree_sitter_go:language"}  # noqa: RUF012

    functions = types("function_declaration method_declaration")
    calls = types("call_expression")
    strings = types("interpreted_string_literal raw_string_literal rune_literal")
    numbers = types("int_literal float_literal")
    comments = types("comment")
    ifs = types("if_statement")
    returns = types("return_statement")
    detached_methods = types("method_declaration")
    continues = types("continue_statement")
    variables = types("var_spec const_spec")
    definitions = types("type_spec const_spec var_spec field_declaration")
    makes_names = r"go:generate"
    calls_by_reflection = r"\bMethodByName\("
    called_implicitly = r"String|Error|Unwrap|ServeHTTP|(?:Unm|M)arshal\w+|Len|Less|Swap|init|main"

    blocks = types("block")
    declarations = types("short_var_declaration var_declaration")
    empty_statements = types("empty_statement labeled_statement")

    def parts(self, node: Node | None) -> list[Node]:
        parts = super().parts(node)
        if len(parts) == 1 and parts[0].type == "statement_list":
            return self.parts(parts[0])
        return parts


GRAMMAR = GoGrammar()
