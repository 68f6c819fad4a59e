"""The syntax tree of Rust. Nearly all in it is an expression, so lines that run go by text."""

from ...syntax.grammar import Grammar, types


class RustGrammar(Grammar):
    parsers = {".rs": "tree_sitter_rust:language"}  # noqa: RUF012

    functions = types("function_item")
    calls = types("call_expression macro_invocation")
    strings = types("string_literal raw_string_literal char_literal")
    numbers = types("integer_literal float_literal")
    comments = types("line_comment block_comment")
    ifs = types("if_expression")
    returns = types("return_expression")
    implicit_returns = functions
    macros = types("macro_invocation")
    else_branches = types("else_clause")
    definitions = types(
        "struct_item enum_item trait_item const_item field_declaration enum_variant "
        "assignment_expression"
    )
    callee_fields = ("function", "macro")
    passes_names_on = r"(?:pub\S* )?use [^;]*;"
    makes_names = r"\bpaste!|\bpub use [^;]*\*;|\bderive\([^)]*(?:Builder|Getters|Setters)"
    called_implicitly = r"fmt|drop|(?:try_)?from|from_str|deref|next|eq|cmp|default|main"
    registers = r"^\s*#\[(?!inline|must_use|allow|derive)"


GRAMMAR = RustGrammar()
