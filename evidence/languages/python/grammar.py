"""The syntax tree of Python. Unlike `ast`, it reads syntax that is newer than our interpreter."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ...syntax import trees
from ...syntax.grammar import Grammar, Imported, types


class PythonGrammar(Grammar):
    parsers = {".py": "tree_sitter_python:language"}  # noqa: RUF012

    functions = types("function_definition")
    calls = types("call")
    strings = types("string")
    numbers = types("integer float")
    comments = types("comment")
    ifs = types("if_statement")
    returns = types("return_statement")
    lambdas = types("lambda")
    implicit_returns = lambdas
    else_branches = types("else_clause")
    continues = types("continue_statement")
    variables = types("assignment")
    definitions = types("class_definition assignment")
    passes_names_on = r"(?:from \S+ )?import\b[^;]*|__all__\b[^;]*"
    makes_names = r"\bsetattr\(|\bimport \*"
    calls_by_reflection = r"\b(?:getattr|globals|getmembers|__subclasses__|import_module|eval)\("
    called_implicitly = r"__\w+__|(?:visit|do)_\w+|main"
    registers = r"^\s*(?:@(?!staticmethod|classmethod)|\)$|class \w+\(\w)"

    empty_block = "pass"
    folder_marks = ("__init__.py",)

    blocks = types("block")
    empty_statements = types("global_statement nonlocal_statement try_statement")
    run_on_loading = types(
        "import_statement import_from_statement future_import_statement function_definition "
        "class_definition decorator"
    )
    never_run = re.compile(r"if (?:\w+\.)?TYPE_CHECKING|if __name__")

    def does_something(self, statement: Node) -> bool:
        if statement.type != "expression_statement" or not statement.named_children:
            return super().does_something(statement)
        inner = statement.named_children[0]
        is_docstring = inner.type in ("string", "concatenated_string")
        is_annotation = inner.type == "assignment" and not inner.child_by_field_name("right")
        return not (is_docstring or is_annotation or trees.text_of(inner) == "...")

    def imported(self, root: Node) -> Iterator[Imported]:
        for statement in root.children:
            if statement.type in ("import_statement", "import_from_statement"):
                for item in statement.children_by_field_name("name"):
                    name = trees.field(item, "alias") or trees.text_of(item).partition(".")[0]
                    yield Imported(name, item, statement)


GRAMMAR = PythonGrammar()
