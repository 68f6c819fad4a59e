"""Calls to try on a function. A proposal is only a call: what it should give, the base decides."""

import ast
import re
from collections.abc import Iterable, Iterator

from ....evidence.bulk import files_with, read_texts
from ....evidence.languages.python.parsing import parse
from ....evidence.source import Source
from .targets import Target, definitions
from .values import Values

_CALLS = 400
_MOST_CALLERS = 20
_DATA = (
    ast.Constant, ast.List, ast.Tuple, ast.Set, ast.Dict, ast.UnaryOp, ast.USub, ast.Load,
    ast.keyword,
)  # fmt: skip
_OPERATORS = {"__len__": "len", "__str__": "str", "__repr__": "repr", "__bool__": "bool"}


def propose(target: Target, base: Source, suggested: Iterable[str]) -> list[str]:
    """`suggested` holds lines from a model, of which only calls with plain data are taken."""
    texts = [*suggested, *_callers(base, target.own_name)]
    written = [arguments for text in texts for arguments in _written_calls(text, target.own_name)]
    values = Values(target, written)
    is_bound = bool(target.owner) and "staticmethod" not in target.decorators
    made = (values.arguments(target.node, is_bound) for _ in range(_CALLS))
    return list(dict.fromkeys(_call(target, each, values) for each in (*written, *made)))


def _callers(base: Source, name: str) -> list[str]:
    """Code that may call it: the examples in documentation, and then whole files."""
    files = read_texts(base, files_with(base, [name])[:_MOST_CALLERS])
    examples: list[str] = []
    for text in files.values():
        joined = re.sub(r"\n *\.\.\. ", " ", text)
        examples += re.findall(r">>> (.*)", joined)
    return [*examples, *(text for path, text in files.items() if path.endswith(".py"))]


def _call(target: Target, arguments: str, values: Values) -> str:
    owner = target.owner
    name = target.own_name
    if not owner or target.decorators & {"staticmethod", "classmethod"}:
        return f"{target.name}({arguments})"
    if name == "__init__":
        return f"{owner.name}({arguments})"
    instance = values.instance(owner)
    if name in _OPERATORS:
        return f"{_OPERATORS[name]}({instance})"
    if target.decorators & {"property", "cached_property"}:
        return f"{instance}.{name}"
    return f"{instance}.{name}({arguments})"


def _written_calls(text: str, name: str) -> Iterator[str]:
    tree = parse(text)
    if tree is None:
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] == name:
            given = [*node.args, *node.keywords]
            if all(isinstance(each, _DATA) for part in given for each in ast.walk(part)):
                yield ", ".join(map(ast.unparse, given))


def names_in(call: str, target: Target) -> set[str]:
    """Those of the module's own that a call needs."""
    nodes = ast.walk(ast.parse(call))
    return {n.id for n in nodes if isinstance(n, ast.Name)} & definitions(target.trees[0]).keys()
