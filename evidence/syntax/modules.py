"""What a JavaScript or TypeScript module imports and exports."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from . import trees

_NAMES = ("identifier", "shorthand_property_identifier_pattern")
_WHOLE = {"import_clause": "default", "namespace_import": "*"}


@dataclass(frozen=True)
class Import:
    module: str
    node: Node
    names: dict[str, str]  # each local name, and its name there: "*" for the module itself


@dataclass
class Exports:
    names: set[str] = field(default_factory=set[str])
    passed_on: list[str] = field(default_factory=list[str])  # modules under `export *`


def imports_of(root: Node) -> Iterator[Import]:
    for node in trees.find(root, ("import_statement", "export_statement", "call_expression")):
        if node.type != "call_expression":
            if source := node.child_by_field_name("source"):
                yield Import(trees.literals(source)[0], node, dict(_clause_names(node)))
        elif trees.callee(node) in ("require", "import"):
            given = trees.statements(node.child_by_field_name("arguments"))
            if given and given[0].type == "string":
                yield Import(trees.literals(given[0])[0], node, dict(_assigned_names(node)))


def exports_of(root: Node) -> Exports | None:
    """None where they cannot be listed."""
    if root.has_error:
        return None
    statements = [each for each in root.named_children if each.type == "export_statement"]
    if not statements or re.search(r"\bmodule\.exports\b", trees.text_of(root)):
        return None if statements else _commonjs_exports(root)
    exports = Exports()
    for statement in statements:
        parts = {child.type: child for child in statement.children}
        if "=" in parts:
            return None
        if "default" in parts:
            exports.names.add("default")
        elif "*" in parts:
            exports.passed_on.append(trees.field(statement, "source").strip("'\""))
        elif declaration := statement.child_by_field_name("declaration"):
            exports.names.update(_declared(declaration))
        elif "export_clause" in parts:
            specifiers = trees.find(statement, ("export_specifier",))
            exports.names.update(_name(each, "alias") or _name(each, "name") for each in specifiers)
        else:
            exports.names.update(map(trees.text_of, trees.find(statement, _NAMES)))
    return exports


def _commonjs_exports(root: Node) -> Exports | None:
    """Only where every mention of `exports` assigns a member, or an object written out."""
    exports = Exports({"default"})
    mentions = [
        node
        for node in trees.find(root, ("identifier", "property_identifier"))
        if node.text == b"exports"
    ]
    for mention in mentions:
        assignment = next((n for n in trees.ancestors(mention) if "assignment" in n.type), None)
        target = assignment and assignment.child_by_field_name("left")
        if not assignment or not target or mention.end_byte > target.end_byte:
            return None
        value = assignment.child_by_field_name("right")
        if member := re.fullmatch(r"(?:module\.)?exports\.([\w$]+)", trees.text_of(target)):
            exports.names.add(member[1])
        elif trees.text_of(target) == "module.exports" and value and value.type == "object":
            for each in trees.statements(value):
                key = _name(each, "key") or _name(each, "name") or trees.text_of(each)
                if key.startswith(("...", "[")):
                    return None
                exports.names.add(key)
        else:
            return None
    return exports if mentions else None


def _declared(declaration: Node) -> Iterator[str]:
    if name := trees.field(declaration, "name"):
        yield name.partition(".")[0]
    elif declaration.type in ("lexical_declaration", "variable_declaration"):
        for each in declaration.named_children:
            if pattern := each.child_by_field_name("name"):
                yield from map(trees.text_of, trees.find(pattern, _NAMES))
    else:  # `declare ...`, or `import A = B`
        for each in declaration.named_children:
            yield from [trees.text_of(each)] if each.type in _NAMES else _declared(each)


def _clause_names(statement: Node) -> Iterator[tuple[str, str]]:
    for node in trees.walk(statement):
        if node.type in ("import_specifier", "export_specifier"):
            yield _name(node, "alias") or _name(node, "name"), _name(node, "name")
        elif node.type == "identifier" and node.parent and node.parent.type in _WHOLE:
            yield trees.text_of(node), _WHOLE[node.parent.type]


def _assigned_names(call: Node) -> Iterator[tuple[str, str]]:
    holder = call.parent
    if trees.callee(call) == "import":
        holder = holder.parent if holder and holder.type == "await_expression" else None
    if holder is None or holder.type != "variable_declarator":
        return
    pattern = holder.child_by_field_name("name")
    if pattern and pattern.type == "identifier":
        yield trees.text_of(pattern), "*"
    for each in pattern.named_children if pattern else ():
        if each.type == "shorthand_property_identifier_pattern":
            yield trees.text_of(each), trees.text_of(each)
        elif each.type == "pair_pattern" and trees.field(each, "value").isidentifier():
            yield trees.field(each, "value"), _name(each, "key")


def _name(node: Node, part: str) -> str:
    return trees.field(node, part).strip("'\"")
