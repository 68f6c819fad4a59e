"""What a JavaScript or TypeScript module imports and exports."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from ...syntax import trees
from .grammar import GRAMMAR

_NAMES = ("identifier", "shorthand_property_identifier_pattern")
_WHOLE = {"import_clause": "default", "namespace_import": "*"}
_MEMBER_OF_EXPORTS = re.compile(r"(?:module\.)?exports\.([\w$]+)")


@dataclass(frozen=True)
class Import:
    module: str
    node: Node
    names: dict[str, str]  # each local name, and its name there: "*" for the module itself

    @property
    def is_call(self) -> bool:
        """Whether it is `require(...)` or `import(...)`, and not a statement."""
        return self.node.type in GRAMMAR.calls


@dataclass
class Exports:
    names: set[str] = field(default_factory=set[str])
    passed_on: list[str] = field(default_factory=list[str])  # modules under `export *`


def imports_of(root: Node) -> Iterator[Import]:
    for node in trees.find(root, ("import_statement", "export_statement", "call_expression")):
        if node.type != "call_expression":
            if source := node.child_by_field_name("source"):
                yield Import(GRAMMAR.literals(source)[0], node, dict(_clause_names(node)))
        elif GRAMMAR.callee(node) in ("require", "import"):
            given = GRAMMAR.arguments(node)
            if given and given[0].type == "string":
                yield Import(GRAMMAR.literals(given[0])[0], node, dict(_assigned_names(node)))


def exports_of(path: str, text: str) -> Exports | None:
    """None where they cannot be listed."""
    root = GRAMMAR.parse(path, text)
    if root is None or root.has_error:
        return None
    statements = [each for each in root.named_children if each.type == "export_statement"]
    if not statements:
        return _commonjs_exports(root)
    if re.search(r"\bmodule\.exports\b", text):
        return None
    exports = Exports()
    for statement in statements:
        parts = {child.type for child in statement.children}
        if "=" in parts:  # TypeScript's `export = value`
            return None
        if "default" in parts:
            exports.names.add("default")
        elif "*" in parts:
            exports.passed_on.append(_name(statement, "source"))
        else:
            exports.names.update(_exported_by(statement))
    return exports


def _exported_by(statement: Node) -> Iterator[str]:
    if declaration := statement.child_by_field_name("declaration"):
        yield from _declared(declaration)
    elif any(child.type == "export_clause" for child in statement.children):
        for specifier in trees.find(statement, ("export_specifier",)):
            yield _name(specifier, "alias", "name")
    else:
        yield from map(trees.text_of, trees.find(statement, _NAMES))


def _commonjs_exports(root: Node) -> Exports | None:
    """Only where every mention of `exports` assigns a member, or an object written out."""
    identifiers = trees.find(root, ("identifier", "property_identifier"))
    mentions = [node for node in identifiers if node.text == b"exports"]
    if not mentions:
        return None
    exports = Exports({"default"})
    for mention in mentions:
        names = _assigned_to_exports(mention)
        if names is None:
            return None
        exports.names.update(names)
    return exports


def _assigned_to_exports(mention: Node) -> list[str] | None:
    assignment = next((n for n in trees.ancestors(mention) if "assignment" in n.type), None)
    if assignment is None:
        return None
    target = assignment.child_by_field_name("left")
    if target is None or mention.end_byte > target.end_byte:
        return None
    if member := _MEMBER_OF_EXPORTS.fullmatch(trees.text_of(target)):
        return [member[1]]
    value = assignment.child_by_field_name("right")
    if trees.text_of(target) != "module.exports" or value is None:
        return None
    return _keys_of(value)


def _keys_of(value: Node) -> list[str] | None:
    """None for anything but an object whose keys are all written out."""
    if value.type != "object":
        return None
    keys = [_name(each, "key", "name") or trees.text_of(each) for each in GRAMMAR.parts(value)]
    return None if any(key.startswith(("...", "[")) for key in keys) else keys


def _declared(declaration: Node) -> Iterator[str]:
    if name := trees.field(declaration, "name"):
        yield name.partition(".")[0]
    elif declaration.type in GRAMMAR.declarations:
        for each in declaration.named_children:
            if pattern := each.child_by_field_name("name"):
                yield from map(trees.text_of, trees.find(pattern, _NAMES))
    else:  # `declare ...`, or `import A = B`
        for each in declaration.named_children:
            if each.type in _NAMES:
                yield trees.text_of(each)
            else:
                yield from _declared(each)


def _clause_names(statement: Node) -> Iterator[tuple[str, str]]:
    for node in trees.walk(statement):
        if node.type in ("import_specifier", "export_specifier"):
            yield _name(node, "alias", "name"), _name(node, "name")
        elif node.type == "identifier" and node.parent and node.parent.type in _WHOLE:
            yield trees.text_of(node), _WHOLE[node.parent.type]


def _assigned_names(call: Node) -> Iterator[tuple[str, str]]:
    pattern = _assigned_pattern(call)
    if pattern is None:
        return
    if pattern.type == "identifier":
        yield trees.text_of(pattern), "*"
    for each in pattern.named_children:
        if each.type == "shorthand_property_identifier_pattern":
            yield trees.text_of(each), trees.text_of(each)
        elif each.type == "pair_pattern" and trees.field(each, "value").isidentifier():
            yield trees.field(each, "value"), _name(each, "key")


def _assigned_pattern(call: Node) -> Node | None:
    """The PATTERN of `const PATTERN = require(...)` or `const PATTERN = await import(...)`."""
    holder = call.parent
    if GRAMMAR.callee(call) == "import":
        if holder is None or holder.type != "await_expression":
            return None
        holder = holder.parent
    if holder is None or holder.type != "variable_declarator":
        return None
    return holder.child_by_field_name("name")


def _name(node: Node, *fields: str) -> str:
    return trees.field(node, *fields).strip("'\"")
