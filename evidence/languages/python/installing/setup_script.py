"""What a setup.py passes to `setup`, as far as that can be told without running it."""

import ast
from typing import Any

from ..parsing import parse


def arguments_of_setup(text: str) -> dict[str, object] | None:
    """A value is None where it is computed. All is None where even the keywords are."""
    tree = parse(text)
    if tree is None:
        return None
    nodes = list(ast.walk(tree))
    calls = (node for node in nodes if isinstance(node, ast.Call))
    call = next((each for each in calls if ast.unparse(each.func).endswith("setup")), None)
    if call is None or any(keyword.arg is None for keyword in call.keywords):
        return None
    # A constant counts only if nothing else could change it.
    changed = [each.id for each in nodes if isinstance(each, ast.Name) and _is_stored(each)]
    changed += [ast.unparse(n.value) for n in nodes if isinstance(n, ast.Attribute | ast.Subscript)]
    constants = {
        ast.unparse(node.targets[0]): node.value
        for node in tree.body
        if isinstance(node, ast.Assign) and changed.count(ast.unparse(node.targets[0])) == 1
    }

    def value_of(node: ast.expr) -> object:
        if isinstance(node, ast.Name) and node.id in constants:
            node = constants[node.id]
        if isinstance(node, ast.Dict):
            pairs = zip(node.keys, node.values, strict=True)
            return {
                k.value: _literal(v, constants) for k, v in pairs if isinstance(k, ast.Constant)
            }
        return _literal(node, constants)

    return {keyword.arg or "": value_of(keyword.value) for keyword in call.keywords}


def _is_stored(name: ast.Name) -> bool:
    return isinstance(name.ctx, ast.Store)


def _literal(node: ast.expr, constants: dict[str, ast.expr]) -> Any:
    try:
        value = ast.literal_eval(constants.get(ast.unparse(node), node))
    except (ValueError, TypeError):
        return None
    return list[Any](value) if isinstance(value, tuple | set) else value  # pyright: ignore
