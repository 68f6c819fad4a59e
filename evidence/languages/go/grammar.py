"""The syntax tree of Go."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ...syntax import trees
from ...syntax.grammar import Grammar, Imported, types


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

    shares_names_in_a_folder = True

    blocks = types("block")
    declarations = types("short_var_declaration var_declaration")
    empty_statements = types("empty_statement labeled_statement")

    def parts(self, node: Node | None) -> list[Node]:
        parts = super().parts(node)
        if len(parts) == 1 and parts[0].type == "statement_list":
            return self.parts(parts[0])
        return parts

    def top_names(self, root: Node) -> set[str]:
        kinds = types("function_declaration type_spec type_alias const_spec var_spec")
        declared = (node for node in trees.walk(root, self.functions) if node.type in kinds)
        return {trees.field(node, "name") for node in declared} - {"_", "init"}

    def imported(self, root: Node) -> Iterator[Imported]:
        for item in trees.find(root, types("import_spec")):
            name = trees.field(item, "name") or _package_name(trees.field(item, "path"))
            is_alone = item.parent is not None and item.parent.type == "import_declaration"
            yield Imported(name, item, (is_alone and item.parent) or item)

    def used_names(self, root: Node) -> set[str]:
        """An import that is not used is an error, so a field of the same name must not count."""
        qualified = trees.find(root, types("selector_expression qualified_type"))
        return {trees.field(node, "operand", "package") for node in qualified}


def _package_name(path: str) -> str:
    """By custom: `gopkg.in/yaml.v3`, `go-yaml` and `yaml/v2` are all `yaml`."""
    last = re.sub(r"[/.]v\d+$", "", path.strip('"`')).rpartition("/")[2]
    return last.removeprefix("go-").removesuffix("-go")


GRAMMAR = GoGrammar()
