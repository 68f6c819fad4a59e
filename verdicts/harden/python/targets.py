"""The functions that a change touches, and that the base has too."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ....evidence.change import Change
from ....evidence.impact import changed_symbols
from ....evidence.impact.graph import Graph
from ....evidence.impact.outlines import outline_of
from ....evidence.languages.python.imports import PythonImports
from ....evidence.languages.python.parsing import parse


@dataclass(frozen=True)
class Target:
    path: str
    module: str
    name: str  # "function" or "Class.method"
    node: ast.FunctionDef  # as the base has it
    trees: tuple[ast.Module, ...]  # the file in the base, and in the change
    line: int | None  # in the change

    @property
    def own_name(self) -> str:
        """Without its class."""
        return self.node.name

    @property
    def code(self) -> str:
        return ast.unparse(self.node)

    @property
    def owner(self) -> ast.ClassDef | None:
        found = definitions(self.trees[0]).get(self.name.partition(".")[0])
        return found if isinstance(found, ast.ClassDef) else None

    @cached_property
    def decorators(self) -> set[str]:
        return {ast.unparse(each).rpartition(".")[2] for each in self.node.decorator_list}

    @cached_property
    def relevant_code(self) -> list[ast.AST]:
        """Its own code, then what that names in the same file; both before and after."""
        found: list[ast.AST] = []
        for known in map(definitions, self.trees):
            names = [self.name]
            for name in names:
                if node := known.get(name):
                    found.append(node)
                    used = (each.id for each in ast.walk(node) if isinstance(each, ast.Name))
                    names += (each for each in dict.fromkeys(used) if each not in names)
        return found


def definitions(tree: ast.Module) -> dict[str, ast.AST]:
    found: dict[str, ast.AST] = {}
    for node in tree.body:
        match node:
            case ast.FunctionDef(name):
                found[name] = node
            case ast.ClassDef(name):
                found[name] = node
                methods = (each for each in node.body if isinstance(each, ast.FunctionDef))
                found |= {f"{name}.{each.name}": each for each in methods}
            case ast.Assign(targets=[ast.Name(name)]) | ast.AnnAssign(target=ast.Name(name)):
                found[name] = node
            case _:
                pass
    return found


def touched_functions(change: Change) -> Iterator[Target]:
    """With those in the same file that depend on them, the nearest first."""
    changed, _ = changed_symbols(change)
    for path in change.code_paths:
        if path.endswith(".py") and path in change.base and path in change.new:
            symbols = [each.symbol for each in changed if each.path == path]
            yield from _touched_in(change, path, symbols)


def _touched_in(change: Change, path: str, symbols: list[str]) -> Iterator[Target]:
    old = parse(change.base.text(path))
    new = parse(change.new.text(path))
    if old is None or new is None:
        return
    before = definitions(old)
    after = definitions(new)
    graph = Graph(change.base, {path: outline_of(path, change.base.text(path))})
    reached = [name for _, name in graph.reach((path, symbol) for symbol in symbols)]
    methods = [name for name in before if name.partition(".")[0] in reached]
    for name in dict.fromkeys([*reached, *methods]):
        node = before.get(name)
        now = after.get(name)
        if isinstance(node, ast.FunctionDef) and _is_promised(node, now):
            module = PythonImports(change.base).module_names(path)[-1]
            yield Target(path, module, name, node, (old, new), getattr(now, "lineno", None))


def _is_promised(node: ast.FunctionDef, now: ast.AST | None) -> bool:
    """A private helper may go, or take other arguments."""
    if not node.name.startswith("_") or node.name.endswith("__"):
        return True
    return isinstance(now, ast.FunctionDef) and ast.dump(now.args) == ast.dump(node.args)
