"""Which names a JavaScript or TypeScript file binds, and where it reads one."""

import re
from collections import Counter
from collections.abc import Collection

from tree_sitter import Node

from ....syntax import trees

_NAMES = ("identifier", "shorthand_property_identifier")
_ALWAYS_BOUND = ("shorthand_property_identifier_pattern", "type_identifier")
_BIND_ON_THE_LEFT = (
    "variable_declarator",
    "arrow_function",
    "for_in_statement",
    "assignment_expression",
)
_DECLARING = re.compile(
    r".*(?:pattern|parameters?|_declaration|_specifier|_clause|_signature)|namespace_(?:im|ex)port"
    r"|(?:internal_)?module|import_alias|class|function_expression|generator_function|type_predicate"
    r"|asserts|labeled_statement|jsx_namespace_name"
)
_EXPECTS_NOTHING = re.compile(
    r"\btypeof\b|[uU]ndefined|[tT]hrows?\(|ThrowError|[rR]ejects|\.catch\("
)


class Bindings:
    """Scopes are ignored: a name that is bound anywhere in the file counts as bound."""

    def __init__(self, root: Node) -> None:
        self.bound = Counter[str]()
        self.reads: list[Node] = []
        waiting = [root]
        while waiting:
            node = waiting.pop()
            for index, child in enumerate(node.children):
                if child.type in _ALWAYS_BOUND:
                    self.bound[trees.text_of(child)] += 1
                elif child.type not in _NAMES:
                    waiting.append(child)
                elif _binds(node, node.field_name_for_child(index)):
                    self.bound[trees.text_of(child)] += 1
                elif not _is_html_tag(node, child):
                    self.reads.append(child)

    def unbound_reads(self) -> list[Node]:
        return [node for node in self.reads if trees.text_of(node) not in self.bound]

    def member_reads(self, objects: Collection[str]) -> list[Node]:
        """The reads of these objects' members. None at all if one is ever written to."""
        holders = (node.parent for node in self.reads if trees.text_of(node) in objects)
        members = [each for each in holders if each and each.type == "member_expression"]
        return [] if any(map(_is_assigned_to, members)) else members


def is_guarded(node: Node) -> bool:
    """Whether the code is prepared to find nothing."""
    is_an_import = node.type not in (*_NAMES, "member_expression")
    if is_an_import and trees.enclosing(node, ["try_statement"]):
        return True
    statements = (
        n for n in trees.ancestors(node) if n.type.endswith(("_statement", "_declaration"))
    )
    before_any_block = trees.text_of(next(statements, node)).partition("{")[0]
    return bool(_EXPECTS_NOTHING.search(before_any_block))


def _binds(parent: Node, field: str | None) -> bool:
    if parent.type in _BIND_ON_THE_LEFT:
        return field in ("name", "parameter", "left")
    if field == "right" or (field == "value" and parent.type != "pair_pattern"):
        return False
    return parent.type != "extends_clause" and bool(_DECLARING.fullmatch(parent.type))


def _is_html_tag(parent: Node, name: Node) -> bool:
    is_tag = parent.type.startswith("jsx_") and parent.type.endswith("element")
    return is_tag and trees.text_of(name)[0].islower()


def _is_assigned_to(node: Node) -> bool:
    parent = node.parent
    if parent is None or "assignment" not in parent.type:
        return False
    return parent.child_by_field_name("left") == node
