"""The syntax tree of JavaScript and TypeScript."""

from collections.abc import Iterator

from tree_sitter import Node

from ...syntax import trees
from ...syntax.grammar import Grammar, Imported, types

_JAVASCRIPT = "tree_sitter_javascript:language"
_TYPESCRIPT = "tree_sitter_typescript:language_typescript"
_PARSERS = {
    ".js": _JAVASCRIPT,
    ".jsx": _JAVASCRIPT,
    ".mjs": _JAVASCRIPT,
    ".cjs": _JAVASCRIPT,
    ".ts": _TYPESCRIPT,
    ".mts": _TYPESCRIPT,
    ".cts": _TYPESCRIPT,
    ".tsx": "tree_sitter_typescript:language_tsx",
}

_IMPORTED = types("identifier import_specifier namespace_import")


class JavaScriptGrammar(Grammar):
    parsers = _PARSERS

    functions = types(
        "function_declaration generator_function_declaration method_definition arrow_function "
        "function_expression"
    )
    calls = types("call_expression new_expression")
    strings = types("string template_string")
    numbers = types("number")
    comments = types("comment")
    ifs = types("if_statement")
    returns = types("return_statement")
    implicit_returns = types("arrow_function")
    else_branches = types("else_clause")
    continues = types("continue_statement")
    variables = types("variable_declarator")
    definitions = types("class_declaration variable_declarator assignment_expression")
    callee_fields = ("function", "constructor")
    passes_names_on = (
        r"(?:import|export(?: type)? ?[{*])[^(]*|(?:module\.)?exports(?:\.\w+)? = [^(\[]*"
        r"|(?:const|let|var) [^(=]*= require\([^()]*\)[.\w]*;?"
    )
    makes_names = r"\bexport \*|\bdefineProperty\("
    calls_by_reflection = r"\]\(|\bObject\.(?:values|entries)\(|\beval\("
    called_implicitly = r"toString|toJSON|valueOf|constructor|then|render"
    registers = r"^\s*(?:@|\}\)$)|\bexport default\b|\bmodule\.exports = (?:async )?function"

    blocks = types("statement_block class_body switch_body")
    declarations = types("lexical_declaration variable_declaration")
    empty_statements = types("try_statement empty_statement export_statement labeled_statement")
    run_on_loading = types("import_statement decorator")

    def does_something(self, statement: Node) -> bool:
        if not statement.named_children:
            return super().does_something(statement)
        first = statement.named_children[0]
        if statement.type == "expression_statement":
            return first.type != "string"  # as in "use strict"
        if statement.type in self.declarations:
            value = first.child_by_field_name("value")
            return value is None or value.type not in self.functions
        return super().does_something(statement)

    def imported(self, root: Node) -> Iterator[Imported]:
        for statement in root.children:
            if statement.type != "import_statement":
                continue
            for item in trees.walk(statement, _IMPORTED):
                if item.type in _IMPORTED:
                    yield Imported(trees.text_of(item).split()[-1], item, statement)


GRAMMAR = JavaScriptGrammar()
