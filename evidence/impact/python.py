"""A Python file by symbol. It is parsed, and never imported."""

import ast
import posixpath
import re
import warnings
import zlib
from collections.abc import Iterable, Iterator
from functools import cached_property

from ...core.tables import as_table
from ..layout import belongs_to_tests
from ..source import Source
from .outline import DYNAMIC, WHOLE, Outline

STAR = "*"  # the symbol of `from module import *`
IMPORTED = "import "  # starts the hash of a name that an import binds
_SCRIPT = "__main__"
_DOTTED = re.compile(r"[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+")
_IMPORT_LINE = re.compile(r"(?m)^\s*(?:from|import)\s+(\w[\w.]*)")
_LOADERS = ("import_module", "__import__", "spec_from_file_location", "iter_modules")
Function = ast.FunctionDef | ast.AsyncFunctionDef


def parsed(text: str) -> ast.Module | None:
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(text)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None


def dotted(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def outline(path: str, text: str) -> Outline:
    if tree := parsed(text):
        return _Reader(path, text, tree).read()
    unread = Outline({WHOLE: _hash(text)}, readable=False)
    for module in _IMPORT_LINE.findall(text):
        unread.use(f"{module}.*")
    return unread


class Names:
    """The names by which a source's modules can be imported."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._known: dict[str, list[str]] = {}

    def of(self, path: str) -> list[str]:
        """The last is the likeliest."""
        if path not in self._known:
            steps = path.split("/")
            starts = (n for n in range(len(steps)) if not n or not self._is_package(steps[:n]))
            names = [dotted("/".join(steps[start:])) for start in starts]
            for package, folder in self._mapped.items():
                if package and path.startswith(prefix := f"{posixpath.normpath(str(folder))}/"):
                    names.append(dotted(f"{package}/{path.removeprefix(prefix)}"))
            self._known[path] = [name for name in names if name != "__init__"] or names
        return self._known[path]

    def keys(self, path: str, symbol: str) -> Iterator[str]:
        for module in self.of(path):
            yield from (f"{module}.{symbol}", f"{module}.*")
        if belongs_to_tests(path):
            yield f"fixture:{symbol}"

    def _is_package(self, steps: list[str]) -> bool:
        return any(
            f"{'/'.join(steps[:n])}/__init__.py" in self._source for n in range(1, len(steps) + 1)
        )

    @cached_property
    def _mapped(self) -> dict[str, object]:
        return as_table(self._source.table("pyproject.toml"), "tool", "setuptools", "package-dir")


class _Reader:
    def __init__(self, path: str, text: str, tree: ast.Module) -> None:
        self.path, self.tree, self.module = path, tree, dotted(path)
        self.lines = text.split("\n")
        self.is_test_side = belongs_to_tests(path)
        self.found = Outline()
        self.imports: dict[str, str] = {}
        self.stars: list[str] = []
        self.pieces: list[tuple[str, list[ast.AST]]] = []

    def read(self) -> Outline:
        self._split(self.tree.body)
        for symbol, nodes in self.pieces:
            self._read_uses(symbol, [each for node in nodes for each in ast.walk(node)])
        if not self.found.public and self.path.endswith("__init__.py") and not self.is_test_side:
            self.found.public = [name for name in self.found.symbols if name.isidentifier()]
        self.found.public = [name for name in self.found.public if not name.startswith("_")]
        return self.found

    def _split(self, body: Iterable[ast.stmt]) -> None:
        for node in body:
            match node:
                case ast.Import() | ast.ImportFrom():
                    self._bind(node)
                case ast.FunctionDef() | ast.AsyncFunctionDef():
                    self._define(node.name, [node])
                case ast.ClassDef():
                    rest = [each for each in node.body if not isinstance(each, Function)]
                    self._define(
                        node.name, [*node.decorator_list, *node.bases, *node.keywords, *rest]
                    )
                    for method in (each for each in node.body if isinstance(each, Function)):
                        self._define(f"{node.name}.{method.name}", [method])
                case ast.Assign(
                    targets=[ast.Name("__all__")], value=ast.List(names) | ast.Tuple(names)
                ):
                    self.found.public = [str(n.value) for n in names if isinstance(n, ast.Constant)]
                case ast.Assign(targets=[ast.Name(name)]) | ast.AnnAssign(target=ast.Name(name)):
                    self._define(name, [node])
                case ast.If(test=ast.Compare(left=ast.Name("__name__"))):
                    self._define(_SCRIPT, [node])
                case ast.If():
                    self._define(WHOLE, [node.test])
                    self._split([*node.body, *node.orelse])
                case ast.Try():
                    handled = (each for handler in node.handlers for each in handler.body)
                    self._split([*node.body, *handled, *node.orelse, *node.finalbody])
                case ast.Expr(value=ast.Constant()) | ast.Pass():
                    pass
                case _:
                    self._define(WHOLE, [node])

    def _define(self, symbol: str, nodes: list[ast.AST]) -> None:
        code = "".join(map(self._code, nodes))
        self.found.symbols[symbol] = _hash(self.found.symbols.get(symbol, "") + code)
        self.pieces.append((symbol, nodes))

    def _code(self, node: ast.AST) -> str:
        """Its lines, without those that hold only a comment."""
        decorators: list[ast.expr] = getattr(node, "decorator_list", [])
        first: int = decorators[0].lineno if decorators else vars(node)["lineno"]
        lines = self.lines[first - 1 : getattr(node, "end_lineno", first)]
        return "\n".join(line for line in lines if line.strip()[:1] not in ("", "#"))

    def _bind(self, node: ast.Import | ast.ImportFrom) -> None:
        for name, target in self._bindings(node):
            if name == STAR:
                self.stars.append(target.removesuffix(".*"))
            else:
                self.imports[name] = target
            self.found.symbols[name] = IMPORTED + _hash(target)
            self.found.use(target, name)

    def _bindings(self, node: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, str]]:
        for alias in node.names:
            if isinstance(node, ast.Import):
                head = alias.name.partition(".")[0]
                yield (alias.asname, alias.name) if alias.asname else (head, head)
            else:
                above = self.path.split("/")[: -node.level] if node.level else []
                steps = filter(None, [*above, node.module, alias.name])
                yield alias.asname or alias.name, ".".join(steps)

    def _read_uses(self, symbol: str, nodes: list[ast.AST]) -> None:
        local = (node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom))
        imports = self.imports | {name: to for node in local for name, to in self._bindings(node)}
        inner = {id(n.value) for n in nodes if isinstance(n, ast.Attribute)}
        called = {id(n.func) for n in nodes if isinstance(n, ast.Call)}
        keys: set[str] = set()
        for node in nodes:
            if isinstance(node, ast.Attribute):
                keys.add(f".{node.attr}")
                if (chain := _chain(node)) and chain[0] in imports:
                    keys.add(".".join([imports[chain[0]], *chain[1:]]))
            elif isinstance(node, ast.Name):
                if node.id in self.found.symbols:
                    keys.add(f"{self.module}.{node.id}")
                else:
                    keys.update(f"{module}.{node.id}" for module in self.stars)
                if target := imports.get(node.id):
                    is_handed_on = id(node) not in inner and id(node) not in called
                    keys.update((target, f"{target}.*") if is_handed_on else (target,))
            elif isinstance(node, ast.Constant):
                if isinstance(node.value, str) and _DOTTED.fullmatch(node.value):
                    keys.update((node.value, f"{node.value}.*"))
            elif isinstance(node, ast.arg) and self.is_test_side:
                keys.add(f"fixture:{node.arg}")
            elif isinstance(node, ast.Call) and _chain(node.func)[-1:] in ([n] for n in _LOADERS):
                first = node.args[0] if node.args else None
                keys.add(f"{first.value}.*" if isinstance(first, ast.Constant) else DYNAMIC)
        for key in keys:
            self.found.use(key, symbol)


def _chain(node: ast.expr) -> list[str]:
    """`a.b.c` as its steps; empty where it does not start at a name."""
    steps: list[str] = []
    while isinstance(node, ast.Attribute):
        steps.append(node.attr)
        node = node.value
    return [node.id, *reversed(steps)] if isinstance(node, ast.Name) else []


def _hash(code: str) -> str:
    return f"{zlib.crc32(code.encode(errors='replace')):x}"
