"""The names that the top level of a Python file defines."""

import ast
import re
from dataclasses import dataclass, field

from ..parsing import Function, parse

_DYNAMIC = re.compile(
    r"\b(?:globals|locals|vars)\(\)(?:\.(?:update|setdefault)|\[[^\n]*\] *=[^=])|[(,=] *globals\(\)"
    r"|(?<![\w.])exec\(|sys\.modules\[|\bglobal_enum\b|\._convert_\(|\b__path__ *="
    r"|declare_namespace"
)


@dataclass
class Namespace:
    names: set[str] = field(default_factory=set[str])
    starred: list[ast.ImportFrom] = field(default_factory=list[ast.ImportFrom])
    is_open: bool = False  # it makes names as it runs


def makes_names(text: str) -> bool:
    return bool(_DYNAMIC.search(text))


def namespace_of(text: str) -> Namespace:
    tree = parse(text)
    if tree is None:
        return Namespace(is_open=True)
    found = Namespace()
    for declared in re.findall(r"(?m)^\s+global (.*)", text):
        found.names.update(re.findall(r"\w+", declared))
    waiting: list[ast.AST] = list(tree.body)
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            found.starred.append(node)
        elif name := bound_by(node):
            found.names.add(name)
        if not isinstance(node, Function | ast.ClassDef):
            waiting += ast.iter_child_nodes(node)
    found.is_open = makes_names(text) or "__getattr__" in found.names
    return found


def bound_by(node: ast.AST) -> str | None:
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
            return name
        case ast.alias(name=name, asname=other):
            return other or name.partition(".")[0]
        case _:
            name = getattr(node, "name", None)  # of a function, class, handler or pattern
            return name if isinstance(name, str) else None


def module_parts(module: str | None) -> tuple[str, ...]:
    return tuple(module.split(".")) if module else ()
