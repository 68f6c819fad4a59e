"""The symbols of one Python file, and what each of them uses."""

import ast
import re
import zlib
from collections.abc import Iterable, Iterator

from ...impact.outline import ANY_MEMBER, DYNAMIC, IMPORTED, STAR, WHOLE, Outline, attribute_key
from ...layout import belongs_to_tests
from .parsing import Function, dotted, parse

_SCRIPT = "__main__"  # the symbol of `if __name__ == ...`
_DOTTED = re.compile(r"[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+")
_IMPORT_LINE = re.compile(r"(?m)^\s*(?:from|import)\s+(\w[\w.]*)")
_LOADERS = ("import_module", "__import__", "spec_from_file_location", "iter_modules")


def read_outline(path: str, text: str) -> Outline:
    if tree := parse(text):
        return _Reader(path, text).read(tree)
    unread = Outline({WHOLE: _hash(text)}, readable=False)
    for module in _IMPORT_LINE.findall(text):
        unread.use(module + ANY_MEMBER)
    return unread


def fixture_key(name: str) -> str:
    return f"fixture:{name}"


class _Reader:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.module = dotted(path)
        self.lines = text.split("\n")
        self.is_test_side = belongs_to_tests(path)
        self.found = Outline()
        self.imports: dict[str, str] = {}  # each name that the top level imports, in full
        self.stars: list[str] = []  # the modules of `from module import *`
        self.pieces: list[tuple[str, list[ast.AST]]] = []  # each symbol, with its code

    def read(self, tree: ast.Module) -> Outline:
        self._split(tree.body)
        for symbol, nodes in self.pieces:
            for key in self._keys_used([each for node in nodes for each in ast.walk(node)]):
                self.found.use(key, symbol)
        public = self.found.public
        if not public and self.path.endswith("__init__.py") and not self.is_test_side:
            public = [name for name in self.found.symbols if name.isidentifier()]
        self.found.public = [name for name in public if not name.startswith("_")]
        return self.found

    def _split(self, body: Iterable[ast.stmt]) -> None:
        """Give each top-level statement to a symbol."""
        for node in body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                self._bind(node)
            elif isinstance(node, ast.ClassDef):
                self._define_class(node)
            elif isinstance(node, ast.Try):
                handled = [each for handler in node.handlers for each in handler.body]
                self._split([*node.body, *handled, *node.orelse, *node.finalbody])
            else:
                self._split_statement(node)

    def _split_statement(self, node: ast.stmt) -> None:
        match node:
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
                self._define(name, [node])
            case ast.Assign([ast.Name("__all__")], ast.List(names) | ast.Tuple(names)):
                self.found.public = [str(n.value) for n in names if isinstance(n, ast.Constant)]
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
                self._define(name, [node])
            case ast.If(test=ast.Compare(left=ast.Name("__name__"))):
                self._define(_SCRIPT, [node])
            case ast.If():
                self._define(WHOLE, [node.test])
                self._split([*node.body, *node.orelse])
            case ast.Expr(value=ast.Constant()) | ast.Pass():
                pass
            case _:
                self._define(WHOLE, [node])

    def _define_class(self, node: ast.ClassDef) -> None:
        rest = [each for each in node.body if not isinstance(each, Function)]
        self._define(node.name, [*node.decorator_list, *node.bases, *node.keywords, *rest])
        for each in node.body:
            if isinstance(each, Function):
                self._define(f"{node.name}.{each.name}", [each])

    def _define(self, symbol: str, nodes: list[ast.stmt | ast.expr | ast.keyword]) -> None:
        code = "".join(map(self._code, nodes))
        self.found.symbols[symbol] = _hash(self.found.symbols.get(symbol, "") + code)
        self.pieces.append((symbol, [*nodes]))

    def _code(self, node: ast.stmt | ast.expr | ast.keyword) -> str:
        """Its lines, without those that are blank or hold only a comment."""
        first = node.lineno
        if isinstance(node, Function | ast.ClassDef) and node.decorator_list:
            first = node.decorator_list[0].lineno
        lines = self.lines[first - 1 : node.end_lineno]
        return "\n".join(line for line in lines if line.strip()[:1] not in ("", "#"))

    def _bind(self, node: ast.Import | ast.ImportFrom) -> None:
        for name, target in self._bindings(node):
            if name == STAR:
                self.stars.append(target.removesuffix(ANY_MEMBER))
            else:
                self.imports[name] = target
            self.found.symbols[name] = IMPORTED + _hash(target)
            self.found.use(target, name)

    def _bindings(self, node: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, str]]:
        """Each name that an import binds, with the full name of what it stands for."""
        for alias in node.names:
            if isinstance(node, ast.ImportFrom):
                above = self.path.split("/")[: -node.level] if node.level else []
                steps = filter(None, [*above, node.module, alias.name])
                yield alias.asname or alias.name, ".".join(steps)
            elif alias.asname:
                yield alias.asname, alias.name
            else:
                package = alias.name.partition(".")[0]
                yield package, package

    def _keys_used(self, nodes: list[ast.AST]) -> set[str]:
        imports = self._imports_within(nodes)
        keys: set[str] = set()
        # The names before a dot or a bracket. Each comes after its parent among the nodes.
        not_handed_on: set[ast.AST] = set()
        for node in nodes:
            if isinstance(node, ast.Name):
                keys.update(self._keys_of_name(node.id, imports, node not in not_handed_on))
            elif isinstance(node, ast.Attribute):
                not_handed_on.add(node.value)
                keys.update(_keys_of_attribute(node, imports))
            elif isinstance(node, ast.Call):
                not_handed_on.add(node.func)
                keys.update(_keys_of_call(node))
            elif isinstance(node, ast.Constant):
                keys.update(_keys_of_constant(node))
            elif isinstance(node, ast.arg) and self.is_test_side:
                keys.add(fixture_key(node.arg))
        return keys

    def _imports_within(self, nodes: list[ast.AST]) -> dict[str, str]:
        imports = dict(self.imports)
        kinds = (ast.Import, ast.ImportFrom)
        for node in nodes:
            if isinstance(node, kinds):
                imports.update(self._bindings(node))
        return imports

    def _keys_of_name(self, name: str, imports: dict[str, str], is_handed_on: bool) -> list[str]:
        if name in self.found.symbols:
            keys = [f"{self.module}.{name}"]
        else:
            keys = [f"{module}.{name}" for module in self.stars]
        if target := imports.get(name):
            keys.append(target)
            if is_handed_on:  # whoever gets a module may use any of its names
                keys.append(target + ANY_MEMBER)
        return keys


def _keys_of_attribute(node: ast.Attribute, imports: dict[str, str]) -> list[str]:
    keys = [attribute_key(node.attr)]
    chain = _chain(node)
    if chain and chain[0] in imports:
        keys.append(".".join([imports[chain[0]], *chain[1:]]))
    return keys


def _keys_of_call(node: ast.Call) -> list[str]:
    chain = _chain(node.func)
    if not chain or chain[-1] not in _LOADERS:
        return []
    if node.args and isinstance(node.args[0], ast.Constant):
        return [f"{node.args[0].value}{ANY_MEMBER}"]
    return [DYNAMIC]


def _keys_of_constant(node: ast.Constant) -> list[str]:
    """A string may name a symbol or a module, as in `patch("shop.rates.VAT")`."""
    if isinstance(node.value, str) and _DOTTED.fullmatch(node.value):
        return [node.value, node.value + ANY_MEMBER]
    return []


def _chain(node: ast.expr) -> list[str]:
    """`a.b.c` as its steps; empty where it does not start at a name."""
    steps: list[str] = []
    while isinstance(node, ast.Attribute):
        steps.append(node.attr)
        node = node.value
    return [node.id, *reversed(steps)] if isinstance(node, ast.Name) else []


def _hash(code: str) -> str:
    return f"{zlib.crc32(code.encode(errors='replace')):x}"
